import clsx from "clsx";
import { Check, Copy, LoaderCircle, type LucideIcon } from "lucide-react";
import { type ComponentProps, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

interface Props extends ComponentProps<"button"> {
  variant?: "primary" | "quiet" | "armed";
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({ variant, icon: Icon, busy, disabled, className, children, ...rest }: Props) {
  return (
    <button type="button" className={clsx("button", variant, className)} disabled={disabled || busy} {...rest}>
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: Props & { icon: LucideIcon; label: string }) {
  return <Button variant="quiet" className="icon-only" aria-label={label} title={label} {...rest} />;
}

/** A flag that lowers itself. */
function useMoment(ms: number) {
  const [raised, setRaised] = useState(false);
  useEffect(() => {
    if (!raised) return;
    const timer = setTimeout(setRaised, ms, false);
    return () => clearTimeout(timer);
  }, [raised, ms]);
  return [raised, setRaised] as const;
}

/** A button for what cannot be undone: the first click arms it, and the second acts. */
export function ConfirmButton({ confirm, onConfirm, ...rest }: Props & { confirm: string; onConfirm: () => void }) {
  const [armed, setArmed] = useMoment(5000);
  return (
    <Button
      {...rest}
      variant={armed ? "armed" : rest.variant}
      onBlur={() => setArmed(false)}
      onClick={() => {
        setArmed(!armed);
        if (armed) onConfirm();
      }}
    >
      {armed ? confirm : rest.children}
    </Button>
  );
}

export function CopyButton({ text }: { text: string }) {
  const { t } = useTranslation();
  const [copied, setCopied] = useMoment(1500);
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={t(copied ? "common.copied" : "common.copy")}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
    />
  );
}
