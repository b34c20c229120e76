import { useMemo } from "react";
import type { Execution } from "../api/generated";
import { useApi } from "../api/queries";

type Bound = Pick<Execution, "workflow_id" | "revision">;

/** The revision that an execution is bound to. It never changes, so it is read once. */
export function useRevision(execution?: Bound) {
  return useApi("Workflow", [execution?.workflow_id ?? "", execution?.revision ?? 0], {
    enabled: !!execution,
    staleTime: Infinity,
  });
}

/** Gives a node the name that it has on the canvas. What lies inside a map or a subworkflow keeps its path. */
export function useNodeName(execution?: Bound): (path: string) => string {
  const nodes = useRevision(execution).data?.nodes;
  const names = useMemo(() => new Map(nodes?.map(({ id, name }) => [id, name])), [nodes]);
  return (path) => names.get(path) ?? path;
}
