import { expect, test } from "vitest";
import type { AgentEvent } from "../api/generated";
import { gist, heldBytes, paragraphs, slide, toBlocks, windowBytes } from "./blocks";

const page = (start: number, ...events: AgentEvent[]) => ({ start, end: start + 1000, events });

test("text joins across pages, and the pages stay as they were", () => {
  const pages = [
    page(0, { kind: "reasoning", text: "Hm." }, { kind: "text", text: "Hel" }),
    page(1000, { kind: "text", text: "lo" }),
  ];
  toBlocks(pages);
  expect(toBlocks(pages).map(({ text }) => text)).toEqual(["Hm.", "Hello"]);
});

test("a report of changed files does not break a run of text", () => {
  const events = [
    { kind: "text", text: "**Do" },
    { kind: "files", text: "a.go" },
    { kind: "text", text: "ne**" },
  ];
  expect(toBlocks([page(0, ...events)]).map(({ text }) => text)).toEqual(["a.go", "**Done**"]);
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
  expect(heldBytes(pages)).toBeLessThanOrEqual(windowBytes + 17_000);
  expect(pages.length).toBeLessThan(40);
});

test("gathering streamed pages loses nothing, and a gap starts afresh", () => {
  const say = (start: number, text: string) => page(start, { kind: "text", text });
  const pages = slide(slide([], say(0, "Hel")), say(1000, "lo"));
  expect(pages).toEqual([{ start: 0, end: 2000, events: [{ kind: "text", text: "Hello" }] }]);
  expect(slide(pages, say(9000, "later"))).toEqual([say(9000, "later")]);
});

test.each([
  ["lines", "a line of output\n", /\n$/],
  ["one endless line", "x😀", /[x😀]$/u],
])("a flood of %s is cut into short rows that add up to it", (_, unit, ending) => {
  const text = unit.repeat(12_000);
  const blocks = toBlocks([
    page(0, { kind: "text", text: text.slice(0, 9999) }),
    page(1000, { kind: "text", text: text.slice(9999) }),
  ]);
  expect(blocks.map(({ text }) => text).join("")).toBe(text);
  expect(blocks.every(({ text, partial }) => partial && text.length <= 2000 && ending.test(text))).toBe(true);
  expect(new Set(blocks.map(({ key }) => key)).size).toBe(blocks.length);
});

test("paragraphs are never split within a fence or a list item", () => {
  const parts = ["One\n\n", "```\na\n\nb\n```\n\n", "- item\n\n  more\n\n", "```\nopen\n\nstill"];
  expect(paragraphs(parts.join(""))).toEqual(parts);
});

test.each([
  ['{"command": "go test", "timeout": 5}', "go test"],
  ["Read main.go", "Read main.go"],
  ["null", "null"],
])("the gist of %s is %s", (args, text) => expect(gist(args)).toBe(text));
