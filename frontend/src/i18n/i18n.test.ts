import { expect, test } from "vitest";
import { en } from "./en";
import { formats } from "./format";
import { zh } from "./zh";

const placeholders = (texts: object | string): unknown =>
  typeof texts === "string"
    ? (texts.match(/{{.*?}}/g) ?? []).sort()
    : Object.fromEntries(Object.entries(texts).map(([key, value]) => [key, placeholders(value)]));

test("every translation has the placeholders of its original", () => {
  expect(placeholders(zh)).toEqual(placeholders(en));
});

const format = formats("en");

test.each([
  [-5, "0ms"],
  [999, "999ms"],
  [59_999, "59s"],
  [61_000, "1m 1s"],
  [7_260_000, "2h 1m"],
])("%i ms is %s", (ms, text) => expect(format.duration(ms)).toBe(text));

test("a tiny cost does not read as free", () => {
  expect(format.money(0.000123, "USD")).toBe("0.00012 USD");
  expect(format.money(1234.5, "USD")).toBe("1,234.50 USD");
});

test("times are told from now, in both directions", () => {
  expect([-5000, -180_000, 7_200_000].map(format.relative)).toEqual(["now", "3m ago", "in 2h"]);
});
