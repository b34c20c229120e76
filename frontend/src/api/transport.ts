import { createStore } from "../ui/store";
import type { ApiError, Problem } from "./generated";

/** How the page reaches Go: through the window's bindings, or over HTTP. */
export interface Transport {
  call(method: string, args: unknown[], abandon?: AbortSignal): Promise<unknown>;
  /** Calls back whenever stored state may have moved on, for as long as the page lives. */
  listen(onChange: () => void): void;
  /** Calls back with the id of each command chosen in the window's menu bar. It returns how to stop. */
  onMenu?(choose: (id: string) => void): () => void;
}

export const connection = createStore<"connected" | "lost" | "unauthorized">("connected");

/** A call that Go answered with an error. */
export class CallError extends Error {
  readonly problems: Problem[];

  constructor({ message, problems = [] }: ApiError) {
    super(message);
    this.problems = problems;
  }
}
