import { expect, test } from "vitest";
import type { AgentEvent } from "../api/generated";
import { gist, heldBytes, slide, toBlocks, windowBytes } from "./blocks";

const page = (start: number, ...events: AgentEvent[]) => ({ start, end: start + 1000, events });

test("text joins across pages, and the pages stay as they were", () => {
  const pages = [
    page(0, { kind: "reasoning", text: "Hm." }, { kind: "text", text: "Hel" }),
    page(1000, { kind: "text", text: "lo" }),
  ];
  toBlocks(pages);
  expect(toBlocks(pages).map(({ text }) => text)).toEqual(["Hm.", "Hello"]);
});

test("results find their calls in any order, and stand alone without one", () => {
  const blocks = toBlocks([
    page(0, { kind: "tool_call", call: "a", text: "A" }, { kind: "tool_call", call: "b", text: "B" }),
    page(1000, ...["b", "a", "gone"].map((call) => ({ kind: "tool_result", call, text: `of ${call}` }))),
  ]);
  expect(blocks.map(({ text, result }) => [text, result?.text])).toEqual([
    ["A", "of a"],
    ["B", "of b"],
    ["of gone", undefined],
  ]);
});

test("what is held levels off however long the stream", () => {
  let pages = [page(0)];
  for (let start = 1000; start < 3 * windowBytes; start += 1000) pages = slide(pages, page(start));
  expect(heldBytes(pages)).toBeGreaterThanOrEqual(windowBytes);
  expect(heldBytes(pages)).toBeLessThanOrEqual(windowBytes + 1000);
});

test.each([
  ['{"command": "go test", "timeout": 5}', "go test"],
  ["Read main.go", "Read main.go"],
  ["null", "null"],
])("the gist of %s is %s", (args, text) => expect(gist(args)).toBe(text));
