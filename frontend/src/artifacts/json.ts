const tokens = /"(?:[^"\\]+|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;
const deepest = 40;

/** Lays out JSON that is all on one line. Parsing and writing it again would round long numbers. */
export function indentJson(text: string): string {
  if (text.trim().includes("\n")) return text;
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  let depth = 0;
  const lineEnd = (step: number) => {
    depth += step;
    return `\n${"  ".repeat(Math.min(depth, deepest))}`;
  };
  const lay = (token: string) => {
    if (token === "{" || token === "[") return token + lineEnd(1);
    if (token === "}" || token === "]") return lineEnd(-1) + token;
    if (token === ",") return token + lineEnd(0);
    return token === ":" ? ": " : token;
  };
  return (text.match(tokens) ?? []).map(lay).join("");
}
