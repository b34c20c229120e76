import { expect, test } from "vitest";
import type { Attempt, Review } from "../api/generated";
import { cover, reviewsOf, toChart, toRows } from "./chart";

const at = (seconds?: number) => (seconds === undefined ? null : new Date(seconds * 1000).toISOString());
let made = 0;
const attempt = (node: string, start: number, end?: number, status = "completed") =>
  ({ number: ++made, node, status, started_at: at(start), ended_at: at(end) }) as Attempt;
const review = (node: string, start: number, end?: number, kind = "output") =>
  ({ id: `r${++made}`, node, kind, opened_at: at(start), closed_at: at(end) }) as Review;
const rowsOf = (attempts: Attempt[], decided: Review[] = []) => toRows({ attempts, decided, waiting: [] });
const chart = (attempts: Attempt[], reviews: Review[] = [], now = 0) =>
  toChart(rowsOf(attempts, reviews), 0, now * 1000);

test("spans that overlap or touch are covered once, less what is excepted", () => {
  const span = (start: number, end: number) => ({ start, end });
  expect(cover([span(5, 9), span(0, 3), span(2, 5), span(12, 12)], [span(6, 7)])).toEqual([span(0, 6), span(7, 9)]);
});

test("parallel work counts once, and lies side by side on an even scale", () => {
  const { worked, waited, place, ticks } = chart([attempt("a", 0, 6), attempt("b", 0, 10)]);
  expect([worked, waited, place(6000), place(10_000)]).toEqual([10_000, 0, 0.6, 1]);
  expect(ticks.map(({ elapsed }) => elapsed)).toEqual([0, 2000, 4000, 6000, 8000]);
});

test("a night of waiting is folded, and the work keeps most of the width", () => {
  const night = 8 * 3600;
  const { place, folds, waited, ticks } = chart(
    [attempt("a", 0, 10), attempt("b", night + 10, night + 20)],
    [review("a", 10, night + 10)],
  );
  expect(folds).toEqual([{ start: 10_000, end: (night + 10) * 1000 }]);
  expect(waited).toBe(night * 1000);
  expect(place(10_000)).toBeCloseTo(0.4);
  expect(place((night + 10) * 1000)).toBeCloseTo(0.6);
  expect(ticks.map(({ elapsed }) => elapsed / 1000)).toEqual([0, 5, 10, night + 10, night + 15]);
});

test("a wait is not folded while other work goes on", () => {
  expect(chart([attempt("a", 0, 1), attempt("b", 0, 600)], [review("a", 1, 500)]).folds).toEqual([]);
});

test("an agent that waits for an answer is not working", () => {
  const { worked, waited } = chart(
    [attempt("a", 0, undefined, "waiting")],
    [review("a", 5, undefined, "question")],
    65,
  );
  expect([worked, waited]).toEqual([5000, 60_000]);
});

test("an interrupted attempt is not credited with the time until it was resumed", () => {
  expect(chart([attempt("a", 0, 900, "interrupted"), attempt("a", 900, 903)]).worked).toBe(3000);
});

test("nothing, or work that took no time, still has a scale", () => {
  expect(chart([]).place(0)).toBe(0);
  expect(chart([attempt("a", 0, 0)], [review("a", 0, 60)]).place(30_000)).toBe(0.5);
});

test("ten thousand attempts with waits between them keep half the width, and a few ticks", () => {
  const attempts = Array.from({ length: 10_000 }, (_, i) => attempt("a", i * 100, i * 100 + 1));
  const { place, ticks } = chart(attempts);
  expect(place(1000) * attempts.length).toBeCloseTo(0.5);
  expect(ticks.length).toBeLessThanOrEqual(6);
});

test("a review belongs to the attempt of its node that came before it", () => {
  const [first, second] = [attempt("a", 0, 1), attempt("a", 5, 6)];
  const [rejected, other, accepted] = [review("a", 1, 5), review("b", 2, 3), review("a", 6, 7)];
  const rows = rowsOf([first, second], [rejected, other, accepted]);
  expect([reviewsOf(first, rows), reviewsOf(second, rows)]).toEqual([[rejected], [accepted]]);
});
