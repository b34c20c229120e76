import { expect, test } from "vitest";
import { patchLines } from "./patch";

test("the header goes, and content that looks like one stays", () => {
  expect(patchLines("--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n same\n--- old\n+++ new\n")).toEqual([
    { kind: "hunk", text: "@@ -1,2 +1,2 @@" },
    { kind: "context", text: "same" },
    { kind: "removed", text: "-- old" },
    { kind: "added", text: "++ new" },
  ]);
});

test("an empty patch has no lines", () => expect(patchLines("")).toEqual([]));
