import type { Point } from "../api/generated";
import type { At, Box } from "./layout";

const clearance = 26;

/** A point of a curve, and the direction in which the curve passes it. */
interface Knot extends Point {
  dx: number;
  dy: number;
}

export const centreOf = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

export const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

/** The middle of the side of a box that faces a point. Left and right win, as the flow runs across. */
function port(box: Box, toward: Point, outward: 1 | -1): Knot {
  const { x, y } = centreOf(box);
  const beside = Math.abs(toward.x - x) >= box.width / 2 || Math.abs(toward.y - y) < box.height / 2;
  const [dx, dy] = beside ? [Math.sign(toward.x - x) || outward, 0] : [0, Math.sign(toward.y - y)];
  return { x: x + (dx * box.width) / 2, y: y + (dy * box.height) / 2, dx: dx * outward, dy: dy * outward };
}

const nearestIn = (box: Box, { x, y }: Point): Point => ({
  x: Math.max(box.x, Math.min(x, box.x + box.width)),
  y: Math.max(box.y, Math.min(y, box.y + box.height)),
});

/** A smooth curve from one box to another through some points, and the place for its label. */
export function curveThrough(from: Box, via: Point[], to: Box, free: boolean, at: At): { path: string; label: Point } {
  // With no points, a box that is not wholly beside the other counts as above or below it.
  const stacked = from.x < to.x + to.width && to.x < from.x + from.width;
  const facing = (box: Box, other: Box) =>
    stacked ? { x: centreOf(box).x, y: centreOf(other).y } : nearestIn(other, centreOf(box));
  const start = port(from, via[0] ?? facing(from, to), 1);
  const end = port(to, via.at(-1) ?? facing(to, from), -1);
  const knots = via.map((point, i): Knot => {
    const [before, after] = [via[i - 1] ?? start, via[i + 1] ?? end];
    const length = distance(before, after) || 1;
    const along = { dx: (after.x - before.x) / length, dy: (after.y - before.y) / length };
    return { ...point, ...(free ? along : { dx: Math.sign(along.dx), dy: 0 }) };
  });

  let path = `M${at(start.x, start.y)}`;
  let [last, label, longest]: [Knot, Point, number] = [start, start, -1];
  for (const next of [...knots, end]) {
    const length = distance(last, next);
    const reach = free ? length / 3 : Math.abs(last.dx ? next.x - last.x : next.y - last.y) / 2;
    const a = { x: last.x + last.dx * reach, y: last.y + last.dy * reach };
    const b = { x: next.x - next.dx * reach, y: next.y - next.dy * reach };
    path += `C${[a, b, next].map(({ x, y }) => at(Math.round(x * 10) / 10, Math.round(y * 10) / 10)).join(" ")}`;
    if (length > longest) {
      longest = length;
      label = { x: (last.x + 3 * a.x + 3 * b.x + next.x) / 8, y: (last.y + 3 * a.y + 3 * b.y + next.y) / 8 };
    }
    last = next;
  }
  return { path, label };
}

/** Points that take an edge over the boxes in its way, and over its twins. There are none if the way is clear. */
export function detour(from: Box, to: Box, obstacles: Box[], twins: number): Point[] {
  const start = { x: from.x + from.width, y: centreOf(from).y };
  const end = { x: to.x, y: centreOf(to).y };
  const apart = twins > 0 ? [{ x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 - twins * 2 * clearance }] : [];
  if (end.x - start.x < 100) return apart;
  const heightAt = (x: number) => {
    const share = (x - start.x) / (end.x - start.x);
    return start.y + (end.y - start.y) * share * share * (3 - 2 * share);
  };
  const between = obstacles.filter((box) => box.x > start.x && box.x + box.width < end.x);
  const hit = between.filter(({ x, y, width, height }) => {
    const [a, b] = [heightAt(x), heightAt(x + width)];
    return Math.min(a, b) < y + height + 4 && Math.max(a, b) > y - 4;
  });
  if (hit.length === 0) return apart;
  const [left, right] = [Math.min(...hit.map(({ x }) => x)), Math.max(...hit.map(({ x, width }) => x + width))];
  let y = Math.min(...hit.map((box) => box.y)) - clearance;
  for (const box of between.filter(({ x, width }) => x < right && x + width > left).sort((a, b) => b.y - a.y)) {
    if (box.y + box.height > y - 8) y = Math.min(y, box.y - clearance);
  }
  y -= twins * clearance;
  return [
    { x: left + clearance, y },
    { x: right - clearance, y },
  ];
}
