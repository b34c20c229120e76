import clsx from "clsx";
import { type KeyboardEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useApi } from "../api/queries";
import { Input } from "../ui/Form";
import { composing } from "../ui/keys";
import { complete } from "./complete";
import type { TextControl } from "./fields";
import { useOpenDraft } from "./session";

interface Props extends TextControl {
  /** The node that the expression belongs to, and the key under which it stands. */
  node: string;
  path: string;
  placeholder: string;
}

/** An expression, with the names that it can read on offer. */
export function ExpressionInput({ node, path, value, onValue, ...rest }: Props) {
  const listId = useId();
  const input = useRef<HTMLInputElement>(null);
  const [focused, setFocused] = useState(false);
  const [caret, setCaret] = useState<number>();
  const [active, setActive] = useState(0);
  const names = useApi("Completions", [useOpenDraft().workflow.ref, node, path], { enabled: focused }).data ?? [];
  const { from, matches } = caret === undefined ? { from: 0, matches: [] } : complete(names, value, caret);

  function accept(name: string) {
    flushSync(() => {
      onValue(value.slice(0, from) + name + value.slice(caret));
      setCaret(undefined);
    });
    input.current?.setSelectionRange(from + name.length, from + name.length);
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    if (composing(event)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const match = matches[active];
    if (step && match) setActive((active + step + matches.length) % matches.length);
    else if (step) setCaret(event.currentTarget.selectionStart ?? 0);
    else if (match && event.key === "Enter") accept(match);
    else if (match && event.key === "Escape") setCaret(undefined);
    else return void (/^(Arrow|Home|End)/.test(event.key) && setCaret(undefined));
    event.preventDefault();
  }

  return (
    <>
      <Input
        {...rest}
        ref={input}
        className="mono"
        role="combobox"
        aria-expanded={matches.length > 0}
        aria-controls={listId}
        aria-activedescendant={matches[active] && listId + active}
        value={value}
        onValue={(text) => {
          onValue(text);
          setCaret(input.current?.selectionStart ?? 0);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
        onFocus={() => {
          setFocused(true);
          if (!value) setCaret(0);
        }}
        onBlur={() => {
          setFocused(false);
          setCaret(undefined);
        }}
      />
      <div id={listId} role="listbox" className="completions" aria-label={path} hidden={matches.length === 0}>
        {matches.map((name, index) => (
          <div
            key={name}
            id={listId + index}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            className={clsx("item mono", { active: index === active })}
            onMouseDown={(event) => {
              event.preventDefault();
              accept(name);
            }}
          >
            <span className="clip">{name}</span>
          </div>
        ))}
      </div>
    </>
  );
}
