import { createContext } from "react";
import type { NodeState } from "../api/generated";

/** What is drawn over a graph. It travels apart from the nodes, so that a new status lays nothing out again. */
export interface Marks {
  /** Set for an execution. */
  states?: Record<string, NodeState>;
  selected?: string;
  onSelect: (node: string) => void;
}

export const MarksContext = createContext<Marks>({ onSelect: () => {} });
