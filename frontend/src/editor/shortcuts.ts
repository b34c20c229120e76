import type { Command } from "../shell/commands";
import { composing, modified } from "../ui/keys";

/** A key press as a command names it, such as "Mod+Shift+Z". It is "" while an input method has the key. */
export function chordOf(event: KeyboardEvent): string {
  if (composing(event) || event.altKey) return "";
  const key = { Backspace: "Delete", "=": "+" }[event.key] ?? event.key;
  const name = key.length === 1 ? key.toUpperCase() : key;
  return [modified(event) && "Mod", event.shiftKey && name !== "+" && "Shift", name].filter(Boolean).join("+");
}

/** Runs the command that has these keys, if there is one. */
export function dispatch(event: KeyboardEvent, commands: (Pick<Command, "keys" | "run"> | false | undefined)[]) {
  const chord = chordOf(event);
  const command = commands.find((command) => command && command.keys === chord);
  if (!command || event.defaultPrevented) return;
  event.preventDefault();
  command.run();
}

export const isTyping = (target: EventTarget | null) =>
  !!(target as Element | null)?.closest?.("textarea, [contenteditable], input:not([type=checkbox], [type=radio])");
