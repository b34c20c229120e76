import type { Attempt, Execution, Review } from "../api/generated";
import { isLive } from "./attempt";

/** What a person has picked on the timeline. */
export type Focus = "overview" | { attempt: number } | { review: string } | { node: string };

/** What the timeline shows: one of these, or else the overview. A bare node is one without attempts. */
export interface Shown {
  attempt?: Attempt;
  review?: Review;
  node?: string;
}

/** The node on the canvas that holds a path such as `files[a.go]` or `inner/coder`. */
export const topNode = (path: string) => path.replace(/[[/].*/s, "");

/** Follows the work, with what waits for a person first, until something is picked. */
export function resolveFocus({ attempts, waiting, decided }: Execution, picked?: Focus): Shown {
  if (picked === "overview") return {};
  if (picked && "attempt" in picked) return { attempt: attempts.find(({ number }) => number === picked.attempt) };
  if (picked && "node" in picked) {
    const within = ({ node }: { node: string }) => topNode(node) === picked.node;
    const review = waiting.find(within);
    const attempt = attempts.findLast(within);
    return review ? { review } : attempt ? { attempt } : picked;
  }
  const review = [...waiting, ...decided].find(({ id }) => id === picked?.review) ?? waiting[0];
  return review ? { review } : { attempt: attempts.find(isLive) };
}
