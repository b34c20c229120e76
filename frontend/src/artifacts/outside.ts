import { api, inWindow } from "../api/client";
import type { ApiDownload, FileRef } from "../api/generated";

/** Asks where to save a version or one of its files. A browser downloads it, and a folder as a zip archive. */
export async function saveAs(title: string, file: FileRef) {
  if (inWindow) return void (await api.SaveAs(title, file));
  download(await api.Download(file));
}

export function download({ name, data }: ApiDownload) {
  const bytes = Uint8Array.from(atob(data), (char) => char.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
