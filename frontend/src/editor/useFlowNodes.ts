import { useMemo, useRef } from "react";
import type { Box } from "../canvas/layout";
import { useBuiltin } from "../i18n/builtin";
import type { EditableNodeType } from "./EditableNode";
import { overlap } from "./placement";
import type { DrawnGraph } from "./useGraph";

/** The nodes in sight, and the selected ones, as the canvas library wants them. One that has not changed stays the same object. */
export function useFlowNodes(
  { nodes, boxes, direction }: DrawnGraph,
  sight: Box,
  selection: string[],
  problems: Map<string, string>,
) {
  const made = useRef(new Map<string, EditableNodeType>());
  return useMemo(() => {
    const chosen = new Set(selection);
    const shown = nodes.filter(({ id }) => chosen.has(id) || overlap(boxes.get(id) as Box, sight));
    const flow = shown.map((node): EditableNodeType => {
      const { x, y, ...size } = boxes.get(node.id) as Box;
      const [old, selected, problem] = [made.current.get(node.id), chosen.has(node.id), problems.get(node.id)];
      const same = old?.data.node === node && old.data.problem === problem && old.selected === selected;
      if (same && old.data.direction === direction && old.position.x === x && old.position.y === y) return old;
      const data = { node, problem, direction };
      return { id: node.id, type: "editable", position: { x, y }, ...size, measured: size, selected, data };
    });
    made.current = new Map(flow.map((node) => [node.id, node]));
    return flow;
  }, [nodes, boxes, direction, sight, selection, problems]);
}

/** The first problem of each node, and the edges that have any. A problem is an edge's if it is on its lines. */
export function useFaults({ draft }: DrawnGraph) {
  const say = useBuiltin();
  const { lines, places } = draft;
  const { problems, edges } = draft.workflow;
  return useMemo(() => {
    const [nodes, faulty] = [new Map<string, string>(), new Set<string>()];
    for (const { node, line, message } of problems) {
      const index = places.findLastIndex((place) => place.line <= line);
      const start = places[index]?.line ?? 0;
      const edge = edges[index];
      if (edge?.from === node && !lines.some((other) => start <= other && other <= line)) faulty.add(edge.name);
      if (!nodes.has(node)) nodes.set(node, say(message));
    }
    return { nodes, edges: faulty };
  }, [problems, edges, lines, places, say]);
}
