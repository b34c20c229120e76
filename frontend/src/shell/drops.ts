import { inWindow } from "../api/client";

/** WebKitGTK offers files as a list of addresses. */
const carriesFiles = ({ dataTransfer }: DragEvent) =>
  !!dataTransfer?.types.some((type) => type === "Files" || (inWindow && type === "text/uri-list"));

/** Calls back at each step of a drag of files over the page, until the signal. */
export function onFileDrag(listener: (event: DragEvent) => void, signal?: AbortSignal) {
  for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => carriesFiles(event) && listener(event), { signal });
  }
}

/** Left alone, a dropped file takes the place of the page, and the window has no way back. */
export const keepPageOnDrop = () => onFileDrag((event) => event.preventDefault());
