import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";

const html = (text: string) => renderToStaticMarkup(<Markdown text={text} />);

test("HTML stays visible as text", () => {
  expect(html("<script>run()</script>\n\nIt is <b>bold</b>")).toMatch(/&lt;script&gt;run.*&lt;b&gt;bold/s);
});

test("an image is named and never fetched", () => {
  const page = html("![a chart](https://example.com/chart.png)");
  expect(page).toContain("a chart");
  expect(page).not.toMatch(/<img|<link/);
});

test.each(["javascript:run()", "file:///notes.txt", "#/settings", "/api/events", "//example.com"])(
  "%s is not a link",
  (url) => expect(html(`[words](${url})`)).toContain("<p>words</p>"),
);

test("a web link opens outside", () => {
  expect(html("[docs](https://example.com)")).toMatch(/<a href="https:\/\/example.com".* target="_blank"/);
});
