import { useReactFlow } from "@xyflow/react";
import type { EditOp, Point } from "../api/generated";
import { useCamera } from "../canvas/camera";
import { around, type Box, isTerminal, sizeOf } from "../canvas/layout";
import { arrange, cornerFor, directionFor, fragment, freePlace, makeRoom, moves, neighbour } from "./placement";
import { useSession } from "./session";
import type { DrawnGraph, Moved } from "./useGraph";
import { borrowedKeys, nodeKeys } from "./values";

export const paletteHeight = 40;

/** A kind of node to add. */
export type Stock = { type: string } | { preset: string };

/** Where a node is added: at a point, on an edge there, or at the end of a new edge from a node. */
export interface Spot {
  at?: Point;
  edge?: string;
  after?: string;
}

/** What was last copied here. A menu pastes this, as a page may read the clipboard only on the paste key. */
let copied = "";

export type Actions = ReturnType<typeof useActions>;

/** What a person can do on the canvas, as operations on the draft. */
export function useActions(graph: DrawnGraph) {
  const session = useSession();
  const camera = useCamera(paletteHeight);
  const { zoomIn, zoomOut } = useReactFlow();
  const { draft, boxes, unpinned, setMoved } = graph;

  const chosen = () => {
    const ids = new Set(session.selection.get().nodes);
    return graph.nodes.filter(({ id }) => ids.has(id));
  };
  const boxOf = (id: string) => boxes.get(id) as Box;

  /** Once anything has a place in the file, so must everything, or the rest would jump. */
  const place = (ops: EditOp[]) => session.edit([...moves(unpinned), ...ops]);

  /** Shows a change at once, and until Go has answered. */
  async function show(moved: Moved, ops: EditOp[]) {
    setMoved(moved);
    await place(ops);
    setMoved((now) => (now === moved ? {} : now));
  }

  function room(box: Box, name: string) {
    const edge = graph.edges.find((edge) => edge.name === name);
    return edge ? makeRoom(box, boxOf(edge.from), boxOf(edge.to), boxes, graph.direction) : { at: box, shifted: [] };
  }

  async function add(stock: Stock, { at, edge, after }: Spot) {
    const size = sizeOf({ type: "type" in stock ? stock.type : "" });
    const from = after && boxOf(after);
    const beside =
      from &&
      (graph.direction === "down"
        ? { x: from.x + from.width / 2, y: from.y + from.height + 40 + size.height / 2 }
        : { x: from.x + from.width + 64 + size.width / 2, y: from.y + from.height / 2 });
    const wire = graph.wires.find((wire) => wire.edge.name === edge);
    const box = { ...cornerFor(size, at ?? (beside || wire?.label) ?? camera.centre()), ...size };
    const { at: corner, shifted } = edge ? room(box, edge) : { at: at ? box : freePlace(box, boxes), shifted: [] };
    const kind = "type" in stock ? { value: { type: stock.type } } : stock;
    await place([...moves(shifted), { op: "add_node", ...kind, at: { x: corner.x, y: corner.y }, edge, from: after }]);
    if (!at) camera.reveal({ ...corner, ...size });
  }

  function select(id: string | undefined) {
    if (!id) return;
    session.selection.set({ nodes: [id] });
    camera.reveal(boxOf(id));
  }

  function copy() {
    if (chosen().length === 0) return;
    copied = fragment(draft, chosen(), boxes);
    navigator.clipboard?.writeText(copied).catch(console.warn);
  }

  function remove() {
    const { edge } = session.selection.get();
    return session.edit(
      edge ? [{ op: "remove_edge", edge }] : chosen().map(({ id }) => ({ op: "remove_node", node: id })),
    );
  }

  function paste(text: string, at?: Point) {
    const size = sizeOf({ type: "" });
    const corner = freePlace({ ...cornerFor(size, at ?? camera.centre()), ...size }, boxes);
    return place([{ op: "paste", text, at: corner }]);
  }

  return {
    chosen,
    add,
    select,
    copy,
    remove,
    paste,
    zoomIn: () => zoomIn(),
    zoomOut: () => zoomOut(),
    fit: () => camera.fit(graph.bounds),
    copied: () => copied,
    selectAll: () => session.selection.set({ nodes: graph.nodes.map(({ id }) => id) }),

    cut() {
      copy();
      return remove();
    },

    duplicate() {
      if (chosen().length === 0) return;
      const all = around(chosen().map(({ id }) => boxOf(id)));
      return place([{ op: "paste", text: fragment(draft, chosen(), boxes), at: freePlace(all, boxes) }]);
    },

    async connect(from: string, to: string) {
      const [edge] = (await session.edit([{ op: "add_edge", from, to }]))?.new_edges ?? [];
      if (edge) session.selection.set({ nodes: [], edge });
    },

    /** Disables the chosen nodes, or enables them if all are disabled. */
    toggle() {
      const nodes = chosen().filter((node) => !isTerminal(node));
      const value = nodes.every(({ disabled }) => disabled);
      const byDefault = (id: string) => value && !("enabled" in borrowedKeys(draft, nodeKeys(draft, id)));
      return session.edit(
        nodes.map(({ id: node }) => ({
          node,
          key: "enabled",
          ...(byDefault(node) ? { op: "unset" } : { op: "set", value }),
        })),
      );
    },

    /** Ends a drag. One node that is dropped on an edge goes into it. */
    drop(places: Map<string, Point>, edge?: string) {
      const [[node, corner] = []] = places;
      if (!edge || !node) return show({ nodes: places }, moves(places));
      const { at, shifted } = room({ ...boxOf(node), ...corner }, edge);
      const nodes = new Map([...shifted, [node, at]]);
      return show({ nodes }, [...moves(nodes), { op: "insert_node", node, edge }]);
    },

    nudge({ x, y }: Point) {
      const nodes = new Map(chosen().map(({ id }) => [id, { x: boxOf(id).x + 16 * x, y: boxOf(id).y + 16 * y }]));
      if (nodes.size > 0) return show({ nodes }, moves(nodes));
    },

    step(direction: Point) {
      const from = chosen().at(-1);
      select(from ? neighbour(boxOf(from.id), direction, boxes) : graph.nodes[0]?.id);
    },

    bend: (edge: string, points: Point[]) => show({ bends: [edge, points] }, [{ op: "bend", edge, points }]),

    async tidy() {
      const nodes = arrange(graph, directionFor(graph, camera.room));
      const straightened = graph.edges.flatMap(({ name, bends }) => (bends ? { op: "bend", edge: name } : []));
      await session.edit([...moves(nodes), ...straightened]);
      const placed = graph.nodes.map((node) => ({ x: 0, y: 0, ...nodes.get(node.id), ...sizeOf(node) }));
      camera.open(around(placed), placed[0] ?? graph.bounds);
    },
  };
}
