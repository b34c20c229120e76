import { X } from "lucide-react";
import { type ComponentProps, type ReactNode, useId, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { IconButton } from "../ui/Button";
import { Form, Input } from "../ui/Form";
import { newGesture } from "./session";

/** The props of a control that edits a text. */
export interface TextControl {
  id?: string;
  value: string;
  onValue(text: string): void;
}

interface LiveProps {
  id?: string;
  "aria-describedby"?: string;
  value: string;
  onCommit(text: string, gesture: string): Promise<unknown>;
  children(control: TextControl): ReactNode;
}

/**
 * Sends every keystroke to the draft, and one stay in the field is one step to undo. It shows what was
 * typed until the person has left and the draft has caught up, so that no answer moves their cursor.
 */
export function Live({ value, onCommit, children, ...labelling }: LiveProps) {
  const [typed, setTyped] = useState<string>();
  const stay = useRef({ gesture: newGesture(), sent: Promise.resolve<unknown>(undefined) });

  function onValue(text: string) {
    setTyped(text);
    stay.current.sent = onCommit(text, stay.current.gesture);
  }

  async function onBlur() {
    const { sent } = stay.current;
    stay.current.gesture = newGesture();
    // What the draft did not take stays in the field.
    if ((await sent) && sent === stay.current.sent) setTyped(undefined);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the control inside
    <div className="live" onBlur={onBlur}>
      {children({ ...labelling, value: typed ?? value, onValue })}
    </div>
  );
}

type NameProps = Omit<ComponentProps<"input">, "value"> & { value: string; onName(name: string): Promise<unknown> };

/** A name that takes effect on Enter or on leaving, since every half-typed one would be a rename. */
export function NameInput({ value, onName, ...rest }: NameProps) {
  const [typed, setTyped] = useState<string>();
  const sent = useRef<string>(undefined);
  async function commit() {
    const name = typed?.trim();
    if (name === sent.current) return;
    sent.current = name;
    if (!name || name === value || (await onName(name))) setTyped(undefined);
    sent.current = undefined;
  }
  return (
    <Form className="live grow" onSubmit={commit}>
      <Input className="mono" {...rest} value={typed ?? value} onValue={setTyped} onBlur={commit} />
    </Form>
  );
}

/** A line with suggestions. */
export function Suggesting({ options, ...rest }: ComponentProps<typeof Input> & { options: [string, string][] }) {
  const id = useId();
  return (
    <>
      <Input list={id} {...rest} />
      <datalist id={id}>
        {options.map(([value, label]) => (
          <option key={value} value={value} label={label} />
        ))}
      </datalist>
    </>
  );
}

export function RemoveButton({ name, onClick }: { name: string; onClick(): void }) {
  const { t } = useTranslation();
  return <IconButton icon={X} label={t("editor.remove", { name })} onClick={onClick} />;
}
