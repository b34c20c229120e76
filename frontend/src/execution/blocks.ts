import type { AgentEvent, TranscriptPage } from "../api/generated";

/** One row of a transcript: a run of text or reasoning, a notice, or a tool call with its result. */
export interface Block extends AgentEvent {
  key: string;
  result?: AgentEvent;
  /** It is one stretch of a longer run of text, so any Markdown in it may be cut through. */
  partial?: boolean;
}

/** How much of a transcript is held while it streams. */
export const windowBytes = 1 << 19;
/** Streamed pages are a few words each, and are gathered into pages of about this size. */
const gatheredBytes = 16 << 10;
/** A longer run of text is cut into rows, so that only those on screen are laid out. */
const runLength = 20_000;
const cutLength = 2000;

const isRun = ({ kind }: AgentEvent) => kind === "text" || kind === "reasoning";

export const heldBytes = (pages: TranscriptPage[]) => (pages.at(-1)?.end ?? 0) - (pages[0]?.start ?? 0);

/** Adds a page at the end, and forgets the oldest ones beyond the window. After a gap, it starts afresh. */
export function slide(pages: TranscriptPage[], page: TranscriptPage): TranscriptPage[] {
  const last = pages.at(-1);
  if (last?.end !== page.start) return [page];
  const kept = pages.filter(({ end }) => page.end - end < windowBytes);
  if (page.end - last.start > gatheredBytes) return [...kept, page];

  const events = [...last.events];
  for (const event of page.events) {
    const before = events.at(-1);
    if (before?.kind === event.kind && isRun(event))
      events[events.length - 1] = { ...event, text: before.text + event.text };
    else events.push(event);
  }
  return kept.with(-1, { start: last.start, end: page.end, events });
}

export function toBlocks(pages: TranscriptPage[]): Block[] {
  const runs: Block[][] = [];
  const calls = new Map<string, Block>();
  for (const { start, events } of pages) {
    for (const [index, event] of events.entries()) {
      const block: Block = { ...event, key: `${start}.${index}` };
      const call = event.kind === "tool_result" && calls.get(event.call ?? "");
      const run = runs.at(-1);
      if (call) {
        call.result = { ...event, text: (call.result?.text ?? "") + event.text };
      } else if (run?.[0]?.kind === event.kind && isRun(event)) {
        run.push(block);
      } else if (event.kind === "files" && run?.[0] && isRun(run[0])) {
        runs.splice(-1, 0, [block]); // Baton's sighting must not cut into what the agent is saying
      } else {
        runs.push([block]);
        if (event.kind === "tool_call" && event.call) calls.set(event.call, block);
      }
    }
  }
  return runs.flatMap((run) => {
    const first = run[0] as Block;
    if (!isRun(first)) return first;
    const long = run.reduce((sum, { text }) => sum + text.length, 0) > runLength;
    return long ? cut(run) : { ...first, text: run.map(({ text }) => text).join("") };
  });
}

/** Cuts a run between lines where it can. Rows are keyed by their page, and so outlast the loading of an earlier one. */
function cut(run: Block[]): Block[] {
  const rows: Block[] = [];
  let rest = "";
  for (const block of run) {
    rest += block.text;
    for (let index = 0; rest.length > (block === run.at(-1) ? 0 : cutLength); index++) {
      const head = rest.slice(0, cutLength).replace(/[\ud800-\udbff]$/, "");
      const text = rest.length > cutLength ? head.slice(0, head.lastIndexOf("\n") + 1 || undefined) : rest;
      rows.push({ ...block, key: `${block.key}.${index}`, text, partial: true });
      rest = rest.slice(text.length);
    }
  }
  return rows;
}

/** Splits Markdown between its paragraphs, so that text which is still growing has only its last one parsed again. */
export function paragraphs(text: string): string[] {
  const parts: string[] = [];
  let fenced = false;
  for (const part of text.split(/(?<=\n\n)(?=\S)/)) {
    parts.push((fenced ? parts.pop() : "") + part);
    if ((part.match(/^ *(```|~~~)/gm)?.length ?? 0) % 2 === 1) fenced = !fenced;
  }
  return parts;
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
