import { useMemo } from "react";
import type { Execution } from "../api/generated";
import { useApi } from "../api/queries";
import { useBuiltinName } from "../i18n/builtin";

type Bound = Pick<Execution, "workflow_id" | "revision">;

/** The revision that an execution is bound to. It never changes, so it is read once. */
export function useRevision(execution?: Bound) {
  return useApi("Workflow", [execution?.workflow_id ?? "", execution?.revision ?? 0], {
    enabled: !!execution?.workflow_id,
    staleTime: Infinity,
  });
}

/** Gives a node the name that it has on the canvas. An item of a map keeps its key, and a node of a subworkflow its path. */
export function useNodeName(execution?: Bound): (path: string) => string {
  const nodes = useRevision(execution).data?.nodes;
  const say = useBuiltinName();
  const names = useMemo(() => new Map(nodes?.map(({ id, name }) => [id, say(name)])), [nodes, say]);
  return (path) => path.replace(/^[^[/]+(?!.*\/)/s, (id) => names.get(id) ?? id);
}
