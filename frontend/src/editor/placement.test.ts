import { expect, test } from "vitest";
import type { Edge, Node } from "../api/generated";
import { directionFor, freePlace, makeRoom, neighbour } from "./placement";

const box = (x: number, y: number) => ({ x, y, width: 176, height: 52 });
const [a, b, c] = [box(0, 0), box(220, 0), box(440, 100)];
const boxes = new Map(Object.entries({ a, b, c }));

test("a node dropped into a short edge lines up, and moves what follows out of its way", () => {
  const { at, shifted } = makeRoom(box(110, 8), a, b, boxes);
  expect(at).toEqual({ x: 232, y: 0 });
  expect(Object.fromEntries(shifted)).toEqual({ b: { x: 464, y: 0 }, c: { x: 684, y: 100 } });
});

test("in a graph that runs down, what follows a dropped node moves down", () => {
  const below = box(0, 92);
  const { at, shifted } = makeRoom(box(8, 46), a, below, new Map(Object.entries({ a, below })), "down");
  expect(at).toEqual({ x: 0, y: 108 });
  expect(Object.fromEntries(shifted)).toEqual({ below: { x: 0, y: 216 } });
});

test("a long chain runs down only where it would be small across", () => {
  const nodes = [..."abcdef"].map((id) => ({ id, type: "agent" }) as Node);
  const edges = nodes.slice(1).map(({ id }, i) => ({ from: nodes[i]?.id, to: id, when: "", route: "" }) as Edge);
  expect(directionFor({ nodes, edges }, { width: 540, height: 610 })).toBe("down");
  expect(directionFor({ nodes, edges }, { width: 1280, height: 990 })).toBe("across");
});

test("a node dropped into a loop's edge moves nothing", () => {
  expect(makeRoom(box(110, 90), b, a, boxes)).toEqual({ at: { x: 110, y: 90 }, shifted: [] });
});

test("a new node goes below one that is in its place", () => {
  expect(freePlace(box(10, 0), boxes)).toEqual({ x: 10, y: 80 });
});

test("an arrow key goes to the nearest node that way", () => {
  expect(neighbour(a, { x: 1, y: 0 }, boxes)).toBe("b");
  expect(neighbour(a, { x: 0, y: 1 }, boxes)).toBe("c");
  expect(neighbour(a, { x: -1, y: 0 }, boxes)).toBeUndefined();
});
