import dagre from "@dagrejs/dagre";
import type { Edge, Node, Point, Workflow } from "../api/generated";
import { curveThrough, detour } from "./curve";

export type Direction = "across" | "down";

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Wire {
  /** Its place among the workflow's edges. */
  index: number;
  edge: Edge;
  path: string;
  label: Point;
}

export interface Layout {
  boxes: Map<string, Box>;
  wires: Wire[];
  bounds: Box;
  direction: Direction;
}

/** dagre recurses along a chain, and overflows the stack on much longer ones. */
export const maxNodes = 1500;

const loopGap = 28;
const corner = 10;
const labelHeight = 20;
const maxLabelWidth = 160;

export const isTerminal = (node: Pick<Node, "type">) => node.type === "start" || node.type === "end";

export const sizeOf = (node: Pick<Node, "type">) =>
  isTerminal(node) ? { width: 76, height: 30 } : { width: 176, height: 52 };

function labelSize({ when, route, review, max_iterations }: Edge) {
  const width = (when.length + route.length) * 6.7 + (review ? 18 : 0) + (max_iterations > 0 ? 40 : 0);
  return width > 0 ? { width: Math.min(width + 16, maxLabelWidth), height: labelHeight } : { width: 0, height: 0 };
}

/** Swaps the axes of a point, or of a box, if the flow runs down. Doing it again undoes it. */
export function turned<T extends Point | Box>(shape: T, direction: Direction): T {
  if (direction === "across") return shape;
  const size = "width" in shape && { width: shape.height, height: shape.width };
  return { ...shape, ...size, x: shape.y, y: shape.x };
}

/** Placed nodes run down if End is further below Start than beside it. */
function directionOf(nodes: Node[]): Direction {
  const [start, end] = ["start", "end"].map((type) => nodes.find((node) => node.type === type)?.position);
  return start && end && end.y - start.y > Math.abs(end.x - start.x) ? "down" : "across";
}

/**
 * Places the nodes and routes the edges. Positions in the file are kept if every node has one.
 * All of it is worked out as if the flow ran across, and turned on the way in and out if it runs down.
 */
export function layOut({ nodes, edges }: Pick<Workflow, "nodes" | "edges">, preferred: Direction): Layout {
  const placed = nodes.every((node) => node.position);
  const direction = placed ? directionOf(nodes) : preferred;
  const turn = <T extends Point>(shape: T) => turned(shape, direction);
  const at = (x: number, y: number) => (direction === "down" ? `${y} ${x}` : `${x} ${y}`);

  const boxes = new Map(nodes.map((node) => [node.id, turn({ x: 0, y: 0, ...node.position, ...sizeOf(node) })]));
  const links = edges.flatMap((edge, index) => {
    const [from, to] = [boxes.get(edge.from), boxes.get(edge.to)];
    const { width, height } = turn({ x: 0, y: 0, ...labelSize(edge) });
    const via = placed ? (edge.bends ?? []).map(turn) : [];
    return from && to ? [{ index, edge, from, to, size: { width, height }, via }] : [];
  });
  const closes = ({ edge }: Link) => edge.max_iterations > 0 || edge.from === edge.to;
  if (!placed)
    arrange(
      boxes,
      links.filter((link) => !closes(link)),
    );

  const bent = (link: Link) => placed && link.via.length > 0;
  const goesBack = (link: Link) => !bent(link) && closes(link);
  const obstacles = [...boxes.values()];
  const taken = [...obstacles];
  const routes = [
    ...links
      .filter((link) => !goesBack(link))
      .map((link) => (placed ? routePlaced(link, at, obstacles, taken) : routeForward(link, at, taken))),
    // The shortest loop gets the nearest lane, so nested loops do not cross.
    ...links
      .filter(goesBack)
      .sort((a, b) => a.from.x - a.to.x - (b.from.x - b.to.x))
      .map((link) => routeBack(link, at, taken)),
  ];

  return {
    boxes: new Map([...boxes].map(([id, box]) => [id, turn(box)])),
    wires: routes.map((wire) => ({ ...wire, label: turn(wire.label) })),
    bounds: turn(around(taken)),
    direction,
  };
}

interface Link {
  index: number;
  edge: Edge;
  from: Box;
  to: Box;
  size: { width: number; height: number };
  /** Points to pass through, clear of the nodes in between. The middle one is for the label. */
  via: Point[];
}

/** Writes a point of a path. */
export type At = (x: number, y: number) => string;

function arrange(boxes: Map<string, Box>, links: Link[]) {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", ranksep: 40, nodesep: 24, edgesep: 20 });
  for (const [id, { width, height }] of boxes) graph.setNode(`n${id}`, { width, height });
  const ends = ({ edge, index }: Link) => ({ v: `n${edge.from}`, w: `n${edge.to}`, name: `${index}` });
  // dagre stacks branches in the opposite order to that in which it gets them.
  for (const link of links.toReversed()) graph.setEdge(ends(link), { ...link.size, labelpos: "c" });
  dagre.layout(graph);
  for (const [id, box] of boxes) {
    const { x, y } = graph.node(`n${id}`);
    Object.assign(box, { x: x - box.width / 2, y: y - box.height / 2 });
  }
  for (const link of links) link.via = graph.edge(ends(link)).points.slice(1, -1);
}

function routeForward({ index, edge, from, to, via, size }: Link, at: At, taken: Box[]): Wire {
  const start = { x: from.x + from.width, y: from.y + from.height / 2 };
  const end = { x: to.x, y: to.y + to.height / 2 };
  const label = via[via.length >> 1] ?? { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
  taken.push({ x: label.x - size.width / 2, y: label.y - size.height / 2, ...size });

  let path = `M${at(start.x, start.y)}`;
  let last = start;
  for (const point of [...(via.length > 1 || size.width > 0 ? via : []), end]) {
    const middle = (last.x + point.x) / 2;
    path += `C${at(middle, last.y)} ${at(middle, point.y)} ${at(point.x, point.y)}`;
    last = point;
  }
  return { index, edge, path, label };
}

/** How many earlier edges join the same two nodes, which its name tells. */
const twinsBefore = ({ name }: Edge) => Number(name.split("#")[1] ?? 1) - 1;

/** Leads an edge between nodes that a person placed: through its bends, or else round what is in its way. */
function routePlaced({ index, edge, from, to, size, via: bends }: Link, at: At, obstacles: Box[], taken: Box[]): Wire {
  const via = bends.length > 0 ? bends : detour(from, to, obstacles, twinsBefore(edge));
  const { path, label } = curveThrough(from, via, to, bends.length > 0, at);
  if (size.width > 0) taken.push({ x: label.x - size.width / 2, y: label.y - size.height / 2, ...size });
  for (const point of via) taken.push({ ...point, width: 0, height: 0 });
  return { index, edge, path, label };
}

/** Leads an edge back along the nearest lane that is clear of everything between its ends. */
function routeBack({ index, edge, from, to, size }: Link, at: At, taken: Box[]): Wire {
  const out = from.x + from.width * 0.7;
  const into = to.x + to.width * 0.3;
  const [left, right, turn] = [Math.min(out, into), Math.max(out, into), corner * Math.sign(out - into)];
  const gap = Math.max(loopGap, size.height / 2 + 8);
  let lane = Math.max(from.y + from.height, to.y + to.height) + gap;
  for (const box of taken.filter((box) => box.x <= right && box.x + box.width >= left).sort((a, b) => a.y - b.y)) {
    if (box.y < lane + gap) lane = Math.max(lane, box.y + box.height + gap);
  }
  taken.push({ x: left, y: lane - size.height / 2, width: right - left, height: size.height });
  const path =
    `M${at(out, from.y + from.height)}L${at(out, lane - corner)}Q${at(out, lane)} ${at(out - turn, lane)}` +
    `L${at(into + turn, lane)}Q${at(into, lane)} ${at(into, lane - corner)}L${at(into, to.y + to.height)}`;
  return { index, edge, path, label: { x: (out + into) / 2, y: lane } };
}

export function around([first = { x: 0, y: 0, width: 0, height: 0 }, ...rest]: Box[]): Box {
  return rest.reduce((a, b) => {
    const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
    return {
      x,
      y,
      width: Math.max(a.x + a.width, b.x + b.width) - x,
      height: Math.max(a.y + a.height, b.y + b.height) - y,
    };
  }, first);
}
