export interface PatchLine {
  kind: "added" | "removed" | "context" | "hunk";
  text: string;
}

const kinds: Record<string, PatchLine["kind"]> = { "+": "added", "-": "removed", " ": "context" };

/** The lines of a unified diff of one file, from its first hunk on. */
export function patchLines(patch: string): PatchLine[] {
  const lines = patch.split("\n").slice(0, -1);
  return lines.slice(lines.findIndex((line) => line.startsWith("@@"))).map((line) => {
    const kind = kinds[line.charAt(0)];
    return kind ? { kind, text: line.slice(1) } : { kind: "hunk", text: line };
  });
}
