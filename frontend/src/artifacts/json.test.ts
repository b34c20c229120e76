import { expect, test } from "vitest";
import { indentJson } from "./json";

test("one line is laid out as JSON.stringify would", () => {
  const value = { a: [1, { 'b,"{': "\\" }], empty: [], none: {}, flag: null };
  expect(indentJson(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
});

test("long numbers keep their digits", () => {
  expect(indentJson("[12345678901234567890]")).toContain("12345678901234567890");
});

test.each(['{"a":\n1}', '{"a": "cut'])("%j is left as it is", (text) => expect(indentJson(text)).toBe(text));
