import type { Methods } from "./generated";
import { httpTransport } from "./http";
import { type Wails, windowTransport } from "./window";

/** Whether the page is in Baton's own window, with its native dialogs, rather than in a browser. */
export const inWindow = "go" in window && "runtime" in window;

export const transport = inWindow ? windowTransport(window as unknown as Wails) : httpTransport();

/** The methods of Go's api.API. */
export const api = new Proxy({} as Methods, {
  get:
    (_, method: string) =>
    (...args: unknown[]) =>
      transport.call(method, args),
});
