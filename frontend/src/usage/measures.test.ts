import { expect, test } from "vitest";
import type { UsageRow } from "../api/generated";
import { calendar, figureOf, largestFirst, scaleOf } from "./measures";

const unknown: UsageRow = {
  name: "unknown",
  tokens: null,
  calls: 0,
  hit_rate: null,
  cost: null,
  seconds: 9,
  attempts: 1,
  checks: false,
  incomplete: true,
};
const tokens = { input: 1, cache_read: 3, cache_write: 10, output: 100 };
const known: UsageRow = { ...unknown, name: "known", tokens, hit_rate: 0.75, seconds: 2, incomplete: false };

test("tokens that nobody reported have no figure, and come last", () => {
  expect([known, unknown].map((row) => figureOf(row, "tokens"))).toEqual([114, null]);
  expect(largestFirst([unknown, known], "tokens")).toEqual([known, unknown]);
  expect(largestFirst([known, unknown], "time")).toEqual([unknown, known]);
});

test("a rate is drawn against the whole, and the rest against the largest", () => {
  expect([scaleOf([known], "hitRate"), scaleOf([known, unknown], "time")]).toEqual([1, 9]);
});

test("a calendar leaves out no day or month", () => {
  expect(calendar("2028-02-28", "2028-03-01")).toEqual(["2028-02-28", "2028-02-29", "2028-03-01"]);
  expect(calendar("2026-12", "2027-02")).toEqual(["2026-12", "2027-01", "2027-02"]);
  expect(calendar("", "")).toEqual([]);
});
