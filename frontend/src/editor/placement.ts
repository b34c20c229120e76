import type { Draft, EditOp, Node, Point, Workflow } from "../api/generated";
import { type Size, zoomToFit } from "../canvas/camera";
import { centreOf } from "../canvas/curve";
import { around, type Box, type Direction, layOut, sizeOf, turned } from "../canvas/layout";
import { edgeKeys, nodeKeys } from "./values";

type Graph = Pick<Workflow, "nodes" | "edges">;
type Boxes = Map<string, Box>;

const grid = 4;
const gap = 56;

export const snap = ({ x, y }: Point): Point => ({ x: Math.round(x / grid) * grid, y: Math.round(y / grid) * grid });

/** Below this zoom, a graph is worth turning to fit. */
const comfortableZoom = 0.7;
/** More nodes than this fit neither way, so they are not laid out twice. */
const mostToTurn = 40;

const afresh = ({ nodes, edges }: Graph, direction: Direction) =>
  layOut({ nodes: nodes.map((node) => ({ ...node, position: null })), edges }, direction);

/** Across, unless the graph would be small in this room, and larger running down. */
export function directionFor(graph: Graph, room: Size): Direction {
  if (graph.nodes.length > mostToTurn) return "across";
  const zoom = (direction: Direction) => zoomToFit(afresh(graph, direction).bounds, room);
  return zoom("across") < Math.min(comfortableZoom, zoom("down")) ? "down" : "across";
}

/** Lays nodes out afresh. Each is snapped by its centre, so that those in a row stay in line. */
export function arrange(graph: Graph, direction: Direction): Map<string, Point> {
  const { boxes } = afresh(graph, direction);
  return new Map([...boxes].map(([id, box]) => [id, cornerFor(box, centreOf(box))]));
}

export function cornerFor({ width, height }: Omit<Box, keyof Point>, centre: Point): Point {
  const { x, y } = snap(centre);
  return { x: x - width / 2, y: y - height / 2 };
}

/** Finds places for the nodes that the file gives none, below those that it does. */
export function placeRest({ nodes, edges }: Graph, direction: Direction): Map<string, Point> {
  const rest = nodes.filter((node) => !node.position);
  if (rest.length === 0) return new Map();
  const arranged = arrange({ nodes: rest, edges }, direction);
  if (rest.length === nodes.length) return arranged;
  const placed = around(nodes.flatMap((node) => (node.position ? { ...node.position, ...sizeOf(node) } : [])));
  const below = placed.y + placed.height + 2 * gap;
  return new Map([...arranged].map(([id, { x, y }]) => [id, { x: x + placed.x, y: y + below }]));
}

export const moves = (places: Iterable<[string, Point]>): EditOp[] =>
  [...places].map(([node, { x, y }]) => ({ op: "move", node, at: { x, y } }));

/** Whether two boxes overlap, or nearly. */
export const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width + 12 && b.x < a.x + a.width + 12 && a.y < b.y + b.height + 12 && b.y < a.y + a.height + 12;

/** The first place at or below a box's own where it covers no node. */
export function freePlace(box: Box, boxes: Boxes): Point {
  const others = [...boxes.values()];
  const tried = { ...box };
  while (others.some((other) => overlap(tried, other))) tried.y += 20;
  return { x: tried.x, y: tried.y };
}

/**
 * Where a node goes that was dropped on the edge between two others, and which nodes move along to make room.
 * On an edge that does not run forward, it stays where it was dropped.
 */
export function makeRoom(box: Box, from: Box, to: Box, boxes: Boxes, direction: Direction = "across"): Room {
  const turn = <T extends Point>(shape: T) => turned(shape, direction);
  const across = new Map([...boxes].map(([id, other]) => [id, turn(other)]));
  const { at, shifted } = makeRoomAcross(turn(box), turn(from), turn(to), across);
  return { at: turn(at), shifted: shifted.map(([id, place]) => [id, turn(place)]) };
}

interface Room {
  at: Point;
  shifted: [string, Point][];
}

function makeRoomAcross(box: Box, from: Box, to: Box, boxes: Boxes): Room {
  if (to.x < from.x + from.width) return { at: { x: box.x, y: box.y }, shifted: [] };
  const level = Math.abs(centreOf(box).y - centreOf(from).y) < box.height / 2;
  const at = { x: Math.max(box.x, from.x + from.width + gap), y: level ? centreOf(from).y - box.height / 2 : box.y };
  const lack = at.x + box.width + gap - to.x;
  const after = lack > 0 ? [...boxes].filter(([, { x }]) => x >= to.x) : [];
  return { at, shifted: after.map(([id, { x, y }]) => [id, { x: x + lack, y }]) };
}

/** The node nearest to a box in a direction, with a preference for those in line with it. */
export function neighbour(box: Box, direction: Point, boxes: Boxes): string | undefined {
  const from = centreOf(box);
  let [best, least]: [string | undefined, number] = [undefined, Infinity];
  for (const [id, other] of boxes) {
    const [dx, dy] = [centreOf(other).x - from.x, centreOf(other).y - from.y];
    const ahead = dx * direction.x + dy * direction.y;
    const cost = ahead + 2 * Math.abs(dx * direction.y + dy * direction.x);
    if (ahead > 0 && cost < least) [best, least] = [id, cost];
  }
  return best;
}

/** Some nodes and the edges among them, as the text of a workflow file. */
export function fragment(draft: Draft, chosen: Node[], boxes: Boxes): string {
  const ids = new Set(chosen.map(({ id }) => id));
  const inner = draft.workflow.edges.flatMap((edge, index) =>
    ids.has(edge.from) && ids.has(edge.to) ? { edge, keys: edgeKeys(draft, index) } : [],
  );
  const layout = [
    ...chosen.map(({ id }) => [id, { x: boxes.get(id)?.x, y: boxes.get(id)?.y }]),
    ...inner.map(({ edge }) => [edge.name, edge.bends]),
  ];
  const nodes = Object.fromEntries(chosen.map(({ id }) => [id, nodeKeys(draft, id)]));
  return JSON.stringify({ nodes, edges: inner.map(({ keys }) => keys), layout: Object.fromEntries(layout) }, null, 2);
}
