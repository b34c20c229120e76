export interface Line {
  kind: "added" | "removed" | "context" | "hunk";
  text: string;
  /** Its numbers before and after, where it has them. */
  was?: number;
  now?: number;
  /** The stretch in which it differs from the line that it replaces, or that replaces it. */
  changed?: [number, number];
}

/** The lines of a unified diff of one file, from its first hunk on. */
export function patchLines(patch: string): Line[] {
  const lines: Line[] = [];
  let [was, now] = [0, 0];
  for (const line of patch.split("\n").slice(2, -1)) {
    const text = line.slice(1);
    const hunk = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
    if (hunk) [was, now] = [Number(hunk[1]), Number(hunk[2])];
    if (line[0] === "+") lines.push({ kind: "added", text, now: now++ });
    else if (line[0] === "-") lines.push({ kind: "removed", text, was: was++ });
    else if (line[0] === " ") lines.push({ kind: "context", text, was: was++, now: now++ });
    else if (hunk && Math.max(was, now) > 1) lines.push({ kind: "hunk", text: line });
  }
  for (const [left, right] of sideBySide(lines)) if (left && right && left !== right) markChange(left, right);
  return lines;
}

/** The lines of a whole text. */
export const textLines = (text: string): Line[] =>
  text
    .replace(/\n$/, "")
    .split("\n")
    .map((line, index) => ({ kind: "context", text: line, now: index + 1 }));

/** Rows of two sides, in which each added line stands beside the removed one that it replaces. */
export function sideBySide(lines: Line[]): [Line?, Line?][] {
  const rows: [Line?, Line?][] = [];
  let unpaired = 0;
  for (const line of lines) {
    const waiting = rows[unpaired];
    if (line.kind === "removed") rows.push([line, undefined]);
    else if (line.kind === "added" && waiting) rows[unpaired++] = [waiting[0], line];
    else unpaired = rows.push([line.kind === "added" ? undefined : line, line]);
  }
  return rows;
}

const words = (text: string) => text.match(/\w+|./gsu) ?? [];

function markChange(left: Line, right: Line) {
  const [before, after] = [words(left.text), words(right.text)];
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [start, end] = [before.slice(0, head).join(""), before.slice(before.length - tail).join("")];
  if (!/[\p{L}\p{N}]/u.test(start + end)) return; // nothing worth the name is left of it
  for (const line of [left, right]) line.changed = [start.length, line.text.length - end.length];
}
