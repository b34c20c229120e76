import { describe, expect, test } from "vitest";
import type { Edge, Node } from "../api/generated";
import { type Box, layOut } from "./layout";

const node = (id: string, position: Node["position"] = null) => ({ id, type: "agent", position }) as Node;
const edge = (from: string, to: string, max_iterations = 0): Edge => ({
  from,
  to,
  max_iterations,
  name: `${from}->${to}`,
  when: "",
  route: "",
  review: false,
});
const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const flow = {
  nodes: ["a", "b", "c", "d"].map((id) => node(id)),
  edges: [edge("a", "b"), edge("a", "c"), edge("b", "d"), edge("c", "d"), edge("d", "a", 3), edge("d", "d", 2)],
};

describe.each([
  ["across", "x", "y"],
  ["down", "y", "x"],
] as const)("running %s", (direction, along, aside) => {
  const { boxes, wires, bounds } = layOut(flow, direction);
  const [a, b, c, d] = [...boxes.values()] as [Box, Box, Box, Box];

  test("branches stand side by side between the fork and the join", () => {
    expect(a[along]).toBeLessThan(b[along]);
    expect(b[along]).toBe(c[along]);
    expect(c[along]).toBeLessThan(d[along]);
    expect(b[aside]).toBeLessThan(c[aside]);
    expect(overlap(b, c)).toBe(false);
  });

  test("a loop runs clear of the nodes and of the loop inside it, within the bounds", () => {
    const [outer, inner] = [4, 5].map((index) => ({
      ...wires.find((wire) => wire.index === index)?.label,
      width: 1,
      height: 1,
    })) as [Box, Box];
    expect([a, b, c, d].some((box) => overlap(box, outer) || overlap(box, inner))).toBe(false);
    expect(outer[aside]).toBeGreaterThan(inner[aside]);
    expect(overlap(bounds, outer)).toBe(true);
  });
});

test("positions in the file are kept", () => {
  const { boxes } = layOut(
    { nodes: [node("a", { x: 5, y: 7 }), node("b", { x: 400, y: 90 })], edges: [edge("a", "b")] },
    "down",
  );
  expect(boxes.get("b")).toMatchObject({ x: 400, y: 90 });
});

test("an edge to a missing node is left out, and the others keep their index", () => {
  const { wires } = layOut({ nodes: [node("a"), node("b")], edges: [edge("a", "typo"), edge("a", "b")] }, "across");
  expect(wires.map(({ index }) => index)).toEqual([1]);
});

test("among placed nodes, an edge goes over one in its way, through its bends, and apart from its twin", () => {
  const nodes = [0, 300, 600].map((x, index) => node("abc"[index] as string, { x, y: 0 }));
  const twin = { ...edge("a", "b"), name: "a->b#2" };
  const bent = { ...edge("b", "c"), bends: [{ x: 540, y: 200 }] };
  const [over, first, second, through] = layOut(
    { nodes, edges: [edge("a", "c"), edge("a", "b"), twin, bent] },
    "across",
  ).wires;
  expect(over?.path).toContain(" 326 -26C");
  expect(second?.label.y).toBeLessThan(first?.label.y as number);
  expect(through?.path).toContain(" 540 200C");
});

test("placed nodes with End below Start run down, with their loops at the side", () => {
  const terminal = (type: string, y: number) => ({ ...node(type, { x: 50, y }), type });
  const nodes = [terminal("start", 0), node("a", { x: 0, y: 80 }), node("b", { x: 0, y: 180 }), terminal("end", 280)];
  const { direction, boxes, wires } = layOut({ nodes, edges: [edge("a", "b"), edge("b", "a", 3)] }, "across");
  expect(direction).toBe("down");
  expect(boxes.get("b")).toEqual({ x: 0, y: 180, width: 176, height: 52 });
  expect(wires[0]?.path).toMatch(/^M88 132C.* 88 180$/);
  expect(wires[1]?.label.x).toBeGreaterThan(176);
});
