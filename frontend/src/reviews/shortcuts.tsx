import { useEffect, useRef } from "react";
import { composing, keyLabel, modified } from "../ui/keys";

const typing = "textarea, select, input:not([type=radio], [type=checkbox]), [contenteditable]";

/**
 * Binds keys, such as "a" or "mod+enter", for the whole page. They are silent in a text field, under a dialog and while
 * an input method composes. A key that is held acts only once, unless it is one of `repeating`.
 */
export function useShortcuts(actions: Record<string, (() => unknown) | false | undefined>, repeating = "") {
  const latest = useRef(actions);
  useEffect(() => {
    latest.current = actions;
  });
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const held = modified(event) ? "mod+" : event.ctrlKey || event.metaKey || event.altKey ? "other+" : "";
      const key = `${held}${event.key}`.toLowerCase();
      const action = latest.current[key];
      if (!action || composing(event) || event.defaultPrevented) return;
      if ((event.target as Element).closest(typing) || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      if (!event.repeat || repeating.includes(key)) action();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [repeating]);
}

/** Shows a shortcut on a control, whose name it stays out of. */
export function Key({ keys }: { keys: string }) {
  return (
    <span aria-hidden="true" className="contents">
      <kbd>{keyLabel(keys)}</kbd>
    </span>
  );
}
