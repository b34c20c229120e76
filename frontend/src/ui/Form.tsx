import { type ComponentProps, cloneElement, type KeyboardEvent, type ReactElement, useId } from "react";
import { composing } from "./keys";

function onKeyDown(event: KeyboardEvent<HTMLFormElement>) {
  if (event.key !== "Enter") return;
  if (composing(event)) {
    event.preventDefault();
  } else if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    event.currentTarget.querySelector<HTMLElement>("[type=submit]")?.click();
  }
}

/** A form that Ctrl+Enter submits, and that the Enter which picks an input method's candidate never does. */
export function Form({ onSubmit, ...rest }: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: () => void }) {
  return (
    <form
      {...rest}
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    />
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  children: ReactElement<{ id?: string; "aria-describedby"?: string }>;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, "aria-describedby": hint && `${id}hint` })}
      {hint && (
        <p className="hint" id={`${id}hint`}>
          {hint}
        </p>
      )}
    </div>
  );
}

export type TextProps<Tag extends "input" | "textarea" | "select"> = ComponentProps<Tag> & {
  onValue: (value: string) => void;
};

export function Input({ onValue, ...rest }: TextProps<"input">) {
  return <input spellCheck={false} autoComplete="off" {...rest} onChange={(event) => onValue(event.target.value)} />;
}

export function TextArea({ onValue, ...rest }: TextProps<"textarea">) {
  return <textarea {...rest} onChange={(event) => onValue(event.target.value)} />;
}

export function Select({
  onValue,
  options,
  ...rest
}: TextProps<"select"> & { options: (string | [string, string])[] }) {
  return (
    <select {...rest} onChange={(event) => onValue(event.target.value)}>
      {options.map((option) => {
        const [value, label] = typeof option === "string" ? [option, option] : option;
        return (
          <option key={value} value={value}>
            {label}
          </option>
        );
      })}
    </select>
  );
}

interface ChoiceProps extends ComponentProps<"input"> {
  label: string;
  hint?: string;
  onChecked: (checked: boolean) => void;
}

/** A checkbox, or a radio button. */
export function Choice({ label, hint, onChecked, ...rest }: ChoiceProps) {
  return (
    <label className="choice">
      <input type="checkbox" {...rest} onChange={(event) => onChecked(event.target.checked)} />
      <span>
        {label}
        {hint && <span className="hint">{hint}</span>}
      </span>
    </label>
  );
}
