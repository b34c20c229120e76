import { X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { links, navigate } from "../shell/route";
import { IconButton } from "../ui/Button";
import { composing } from "../ui/keys";
import { askedTab } from "./move";

interface Props {
  /** The id of the card that gets the focus back. */
  card?: string;
  label: string;
  title?: string;
  tools?: ReactNode;
  children: ReactNode;
}

/** The panel beside the board, which Escape closes. */
export function DrawerFrame({ card = "", label, title, tools, children }: Props) {
  const { t } = useTranslation();
  const drawer = useRef<HTMLElement>(null);
  useEffect(() => drawer.current?.focus(), []);

  function close() {
    askedTab.set(undefined);
    navigate(links.board);
    document.querySelector<HTMLElement>(`[data-task="${CSS.escape(card)}"]`)?.focus();
  }
  function onKeyDown(event: KeyboardEvent) {
    const taken = event.defaultPrevented || (event.target as Element).closest("dialog, input, textarea");
    if (event.key === "Escape" && !taken && !composing(event)) close();
  }

  return (
    <aside ref={drawer} className="drawer" aria-label={label} tabIndex={-1} onKeyDown={onKeyDown} data-testid="drawer">
      <header className="row">
        <h2 className="grow task-title">{title}</h2>
        {tools}
        <IconButton icon={X} label={t("common.close")} onClick={close} />
      </header>
      {children}
    </aside>
  );
}

export function DrawerPart({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
    <section className="scroll padded stack" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
