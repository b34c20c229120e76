import { CallError, type Transport } from "./transport";

/** What Wails adds to the global object. */
export interface Wails {
  go: { api: { API: Record<string, (...args: unknown[]) => Promise<unknown>> } };
  runtime: { EventsOn(name: string, listener: (data: string) => void): () => void };
}

export function windowTransport({ go, runtime }: Wails): Transport {
  return {
    async call(method, args) {
      try {
        return await go.api.API[method]?.(...args);
      } catch (error) {
        // The API's errors are JSON; those of Wails itself are not.
        const { message } = error as Error;
        throw message.startsWith("{") ? new CallError(JSON.parse(message)) : error;
      }
    },
    onMenu: (choose) => runtime.EventsOn("command", choose),
    listen(onChange) {
      runtime.EventsOn("changed", onChange);
      runtime.EventsOn("navigate", (hash) => {
        location.hash = hash;
      });
    },
  };
}
