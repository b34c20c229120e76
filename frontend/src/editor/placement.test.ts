import { expect, test } from "vitest";
import { freePlace, makeRoom, neighbour } from "./placement";

const box = (x: number, y: number) => ({ x, y, width: 176, height: 52 });
const [a, b, c] = [box(0, 0), box(220, 0), box(440, 100)];
const boxes = new Map(Object.entries({ a, b, c }));

test("a node dropped into a short edge lines up, and moves what follows out of its way", () => {
  const { at, shifted } = makeRoom(box(110, 8), a, b, boxes);
  expect(at).toEqual({ x: 232, y: 0 });
  expect(Object.fromEntries(shifted)).toEqual({ b: { x: 464, y: 0 }, c: { x: 684, y: 100 } });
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
