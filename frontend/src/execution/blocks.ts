import type { AgentEvent, TranscriptPage } from "../api/generated";

/** One row of a transcript: a run of text or reasoning, a notice, or a tool call with its result. */
export interface Block extends AgentEvent {
  key: string;
  result?: AgentEvent;
  /** It is one stretch of a longer run of text, so any Markdown in it may be cut through. */
  partial?: boolean;
}

/** How much of a transcript is held while it streams. */
export const windowBytes = 1 << 20;
/** Longer runs of text go on in another row, so that a new piece redraws little. */
const blockLength = 8000;

export const heldBytes = (pages: TranscriptPage[]) => (pages.at(-1)?.end ?? 0) - (pages[0]?.start ?? 0);

/** Adds a page at the end, and forgets the oldest ones beyond the window. */
export function slide(pages: TranscriptPage[], page: TranscriptPage): TranscriptPage[] {
  return [...pages.filter(({ end }) => page.end - end < windowBytes), page];
}

export function toBlocks(pages: TranscriptPage[]): Block[] {
  const blocks: Block[] = [];
  const calls = new Map<string, Block>();
  for (const { start, events } of pages) {
    for (const [index, event] of events.entries()) {
      const last = blocks.at(-1);
      const call = event.kind === "tool_result" && calls.get(event.call ?? "");
      const goesOn = last?.kind === event.kind && (event.kind === "text" || event.kind === "reasoning");
      if (call) {
        call.result = { ...event, text: (call.result?.text ?? "") + event.text };
      } else if (goesOn && last.text.length < blockLength) {
        last.text += event.text;
      } else {
        if (goesOn) last.partial = true;
        const block = { ...event, key: `${start}.${index}`, partial: goesOn };
        blocks.push(block);
        if (event.kind === "tool_call" && event.call) calls.set(event.call, block);
      }
    }
  }
  return blocks;
}

/** The arguments of a tool call on one line: their values, the shortest first, if they are a JSON object. */
export function gist(args: string): string {
  try {
    const values = Object.values(JSON.parse(args) as object).filter((value) => typeof value === "string");
    if (args.startsWith("{") && values.length > 0)
      return values
        .sort((a, b) => a.length - b.length)
        .join("  ")
        .slice(0, 200);
  } catch {
    // Some agents describe a call in plain words.
  }
  return args.slice(0, 200);
}
