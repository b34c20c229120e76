import { expect, test } from "vitest";
import { complete } from "./complete";

const names = ["passed", "verdict", 'verdict == "accepted"', 'verdict == "rejected"', 'nodes["a-b"].passed'];

test.each([
  ["", 0, ["passed", "verdict", 'nodes["a-b"].passed']],
  ["!pa", 1, ["passed", 'nodes["a-b"].passed']],
  ['passed && verdict == "r', 10, ['verdict == "rejected"']],
  ['nodes["a-', 0, ['nodes["a-b"].passed']],
  ["passed", 0, []],
  ["passed ", 7, []],
])("after %j, from %i on, it offers %j", (text, from, matches) => {
  expect(complete(names, text, text.length)).toEqual({ from, matches });
});
