import { common, createLowlight } from "lowlight";
import type { Line } from "./patch";

export interface Token {
  text: string;
  className?: string;
}

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

const lowlight = createLowlight(common);

/** Grammars can take very long over minified code. */
const [longestLine, longestText] = [1000, 100_000];

function* tokensOf(nodes: Node[], className?: string): Generator<Token> {
  for (const node of nodes) {
    if (node.type === "text") yield { text: node.value, className };
    if (node.type === "element") yield* tokensOf(node.children, (node.properties.className as string[])[0]);
  }
}

/** Splits lines into tokens, by the language that a file's name implies. Each side of a diff is read on its own. */
export function highlight(name: string, lines: Line[]): Map<Line, Token[]> {
  const tokens = new Map<Line, Token[]>();
  const language = name.split(/[./]/).at(-1) ?? "";
  if (!lowlight.registered(language) || lines.some(({ text }) => text.length > longestLine)) return tokens;
  const sides = lines.some(({ kind }) => kind === "removed") ? (["was", "now"] as const) : (["now"] as const);
  for (const side of sides) {
    const own = lines.filter((line) => line[side]);
    const source = own.map(({ text }) => text).join("\n");
    if (source.length > longestText) continue;
    const rows: Token[][] = [[]];
    for (const { text, className } of tokensOf(lowlight.highlight(language, source).children)) {
      for (const [index, part] of text.split("\n").entries()) {
        if (index > 0) rows.push([]);
        rows.at(-1)?.push({ text: part, className });
      }
    }
    for (const [index, line] of own.entries()) tokens.set(line, rows[index] ?? []);
  }
  return tokens;
}
