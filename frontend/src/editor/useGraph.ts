import { useMemo, useRef, useState } from "react";
import type { Draft, Node, Point } from "../api/generated";
import type { Size } from "../canvas/camera";
import { type Direction, layOut } from "../canvas/layout";
import { directionFor, placeRest } from "./placement";

/** What a drag has changed and Go has not yet confirmed. */
export interface Moved {
  nodes?: Map<string, Point>;
  bends?: [edge: string, points: Point[]];
}

export type DrawnGraph = ReturnType<typeof useGraph>;

/** A draft's graph as it is drawn. While its text cannot be parsed, that is the last graph that could. */
export function useGraph(current: Draft, room?: Size) {
  const readable = useRef(current);
  if (current.values !== null) readable.current = current;
  const draft = readable.current;
  const { nodes, edges } = draft.workflow;
  const [moved, setMoved] = useState<Moved>({});

  // It is chosen once, when the canvas has a size, so that opening the text pane moves nothing.
  const chosen = useRef<Direction>(undefined);
  if (room) chosen.current ??= directionFor({ nodes, edges }, room);
  const direction = chosen.current ?? "across";

  const shape = useMemo(
    () => JSON.stringify([nodes.map(({ id, position }) => [id, position]), edges.map(({ name }) => name)]),
    [nodes, edges],
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: typing a name or a condition must move nothing
  const unpinned = useMemo(() => placeRest({ nodes, edges }, direction), [shape, direction]);

  const placed = useMemo(() => at(nodes, unpinned), [nodes, unpinned]);
  const settled = useMemo(() => layOut({ nodes: placed, edges }, "across"), [placed, edges]);

  // A frame of a drag routes only the edges that it moves.
  const moving = useMemo(() => {
    if (!moved.nodes && !moved.bends) return { boxes: settled.boxes, wires: [] };
    const touched = edges.flatMap((edge) => {
      if (edge.name === moved.bends?.[0]) return { ...edge, bends: moved.bends[1] };
      return moved.nodes?.has(edge.from) || moved.nodes?.has(edge.to) ? edge : [];
    });
    return layOut({ nodes: at(placed, moved.nodes), edges: touched }, "across");
  }, [placed, edges, settled, moved]);

  return { draft, nodes, edges, unpinned, setMoved, settled, ...settled, boxes: moving.boxes, moving: moving.wires };
}

const at = (nodes: Node[], places?: Map<string, Point>) =>
  nodes.map((node) => (places?.has(node.id) ? { ...node, position: places.get(node.id) as Point } : node));
