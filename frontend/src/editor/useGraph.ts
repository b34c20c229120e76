import { useMemo, useRef, useState } from "react";
import type { Draft, Point } from "../api/generated";
import { layOut } from "../canvas/layout";
import { placeRest } from "./placement";

/** What a drag has changed and Go has not yet confirmed. */
export interface Moved {
  nodes?: Map<string, Point>;
  bends?: [edge: string, points: Point[]];
}

export type DrawnGraph = ReturnType<typeof useGraph>;

/** A draft's graph as it is drawn. While its text cannot be parsed, that is the last graph that could. */
export function useGraph(current: Draft) {
  const readable = useRef(current);
  if (current.values !== null) readable.current = current;
  const draft = readable.current;
  const { nodes, edges } = draft.workflow;
  const [moved, setMoved] = useState<Moved>({});

  const shape = useMemo(
    () => JSON.stringify([nodes.map(({ id, position }) => [id, position]), edges.map(({ name }) => name)]),
    [nodes, edges],
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: typing a name or a condition must move nothing
  const unpinned = useMemo(() => placeRest({ nodes, edges }), [shape]);

  const layout = useMemo(() => {
    const placed = nodes.map((node) => {
      const position = moved.nodes?.get(node.id) ?? unpinned.get(node.id);
      return position ? { ...node, position } : node;
    });
    const bent = edges.map((edge) => (edge.name === moved.bends?.[0] ? { ...edge, bends: moved.bends[1] } : edge));
    return layOut({ nodes: placed, edges: bent }, "across");
  }, [nodes, edges, unpinned, moved]);

  return { draft, nodes, edges, unpinned, setMoved, ...layout };
}
