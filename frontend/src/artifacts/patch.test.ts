import { expect, test } from "vitest";
import { patchLines, sideBySide } from "./patch";

const patch = (...lines: string[]) => patchLines(["--- a/x", "+++ b/x", ...lines, ""].join("\n"));

test("lines are numbered on both sides, and content that looks like a header stays content", () => {
  expect(patch("@@ -7,2 +9,2 @@", " same", "--- old", "\\ No newline at end of file", "+@@ new")).toEqual([
    { kind: "hunk", text: "@@ -7,2 +9,2 @@" },
    { kind: "context", text: "same", was: 7, now: 9 },
    { kind: "removed", text: "-- old", was: 8 },
    { kind: "added", text: "@@ new", now: 10 },
  ]);
});

test("an empty patch has no lines", () => expect(patchLines("")).toEqual([]));

test("added lines stand beside those that they replace", () => {
  const rows = sideBySide(patch("@@ -1,4 +1,4 @@", "-a", "-b", "+A", " c", "-d", "+D", "+E"));
  expect(rows.map((row) => row.map((line) => line?.text ?? "_").join(""))).toEqual(["aA", "b_", "cc", "dD", "_E"]);
});

test.each([
  ["total := price * 10", "total := price * 12", "10", "12"],
  ["收入增长了😀。", "收入增长了😁。", "😀", "😁"],
  ["a a", "a a a", "", " a"],
])("only what differs is marked in %s", (before, after, ...marked) => {
  const lines = patch("@@ -1,1 +1,1 @@", `-${before}`, `+${after}`);
  expect(lines.map(({ text, changed }) => text.slice(...(changed ?? [])))).toEqual(marked);
});
