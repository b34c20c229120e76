import type { KeyboardEvent as ReactKeyboardEvent } from "react";

/** WebKit ends a composition before it delivers the key, which it then marks only by this code. */
const imeKeyCode = 229;

/** Whether a key belongs to an input method, so that it must neither submit nor act as a shortcut. */
export function composing(event: KeyboardEvent | ReactKeyboardEvent): boolean {
  const key = "nativeEvent" in event ? event.nativeEvent : event;
  return key.isComposing || key.keyCode === imeKeyCode;
}

const apple = () => /Mac|iPhone|iPad/.test(navigator.platform);

/** Writes keys such as "Mod+Shift+Z" as this system does. */
export const keyLabel = (keys: string) =>
  apple() ? keys.replace("Mod+", "⌘").replace("Shift+", "⇧").replace("Alt+", "⌥") : keys.replace("Mod", "Ctrl");

/** Whether Command is down on a Mac, or Control elsewhere. */
export const modified = (event: { metaKey: boolean; ctrlKey: boolean }) => (apple() ? event.metaKey : event.ctrlKey);
