import type { Attempt, Execution, Review } from "../api/generated";

/** A stretch of time, in milliseconds since 1970. */
export interface Span {
  start: number;
  end: number;
}

/** A line of the chart: an attempt, or a wait for a person. What is still going on has no end. */
export type Row = { key: string; node: string; start: number; end?: number } & (
  | { attempt: Attempt; review?: undefined }
  | { review: Review; attempt?: undefined }
);

export interface Chart {
  /** Where a moment lies, from 0 to 1. */
  place(time: number): number;
  /** The stretches that are drawn shorter than they were. */
  folds: Span[];
  ticks: { at: number; elapsed: number }[];
  /** For how long anything was working, and anything was waiting for a person. Parallel work counts once. */
  worked: number;
  waited: number;
}

const second = 1000;
const minute = 60 * second;
const hour = 60 * minute;
const tickSteps = [1, 2, 5, 10, 20, 50, 100, 200, 500].concat(
  [second, minute].flatMap((unit) => [1, 2, 5, 10, 30].map((count) => count * unit)),
  [1, 2, 6, 12, 24].map((count) => count * hour),
);
/** Labels need this share of the width. */
const tickRoom = 0.2;
/** The most that one idle stretch may take, as a share of what the work takes. */
const foldShare = 0.25;

const moment = (time: string | null) => (time ? Date.parse(time) : undefined);

/** Attempts and reviews, in the order in which they began. */
export function toRows({ attempts, decided, waiting }: Pick<Execution, "attempts" | "decided" | "waiting">): Row[] {
  const tries = attempts.map((attempt): Row => {
    const start = Date.parse(attempt.started_at);
    // Nobody saw when an interrupted attempt ended.
    const end = attempt.status === "interrupted" ? start : moment(attempt.ended_at);
    return { key: `${attempt.number}`, node: attempt.node, start, end, attempt };
  });
  const waits = [...decided, ...waiting].map((review): Row => {
    const { id, node, opened_at, closed_at } = review;
    return { key: id, node, start: Date.parse(opened_at), end: moment(closed_at), review };
  });
  return [...tries, ...waits].sort((a, b) => a.start - b.start);
}

/** The reviews that an attempt led to: those of its node, until that node's next attempt. */
export function reviewsOf(attempt: Attempt, rows: Row[]): Review[] {
  const own = rows.filter(({ node }) => node === attempt.node);
  const later = own.slice(own.findIndex((row) => row.attempt === attempt) + 1);
  const next = later.findIndex((row) => row.attempt);
  return later.slice(0, next < 0 ? undefined : next).flatMap(({ review }) => review ?? []);
}

/** The stretches in which more of `spans` than of `except` are under way. */
export function cover(spans: Span[], except: Span[] = []): Span[] {
  const steps = new Map<number, number>();
  function count({ start, end }: Span, weight: number) {
    steps.set(start, (steps.get(start) ?? 0) + weight);
    steps.set(end, (steps.get(end) ?? 0) - weight);
  }
  for (const span of spans) count(span, 1);
  for (const span of except) count(span, -1);

  const covered: Span[] = [];
  let depth = 0;
  let start = 0;
  for (const time of Float64Array.from(steps.keys()).sort()) {
    const before = depth;
    depth += steps.get(time) as number;
    if (before <= 0 && depth > 0) start = time;
    if (before > 0 && depth <= 0) covered.push({ start, end: time });
  }
  return covered;
}

const length = ({ start, end }: Span) => end - start;
const total = (spans: Span[]) => spans.reduce((sum, span) => sum + length(span), 0);

/** Lays rows out in time. A night spent waiting would squeeze the work to nothing, so long idle stretches are folded. */
export function toChart(rows: Row[], began: number, now: number): Chart {
  const spans = (wanted: (row: Row) => unknown) =>
    rows.filter(wanted).map(({ start, end }) => ({ start, end: end ?? Math.max(start, now) }));
  const asks = ({ review }: Row) => review?.kind === "question" || review?.kind === "permission";
  // An agent that has asked something is not working, although its attempt goes on.
  const work = cover(
    spans((row) => row.attempt),
    spans(asks),
  );
  const whole = { start: began, end: spans(() => true).reduce((last, { end }) => Math.max(last, end), began) };
  const worked = total(work);

  const idle = cover([whole], work).filter((span) => length(span) > second);
  const folded = worked * Math.min(foldShare, 1 / idle.length);
  const folds = worked > 0 ? idle.filter((span) => length(span) > 2 * folded) : [];
  const width = Math.max(length(whole) - total(folds) + folds.length * folded, 1);

  function place(time: number) {
    let drawn = time - began;
    for (const fold of folds) {
      if (time <= fold.start) break;
      drawn -= Math.min(time - fold.start, length(fold)) * (1 - folded / length(fold));
    }
    return Math.min(Math.max(drawn / width, 0), 1);
  }

  const ticks = ticksOf(cover([whole], folds), began, width, place);
  return { place, folds, ticks, worked, waited: total(cover(spans((row) => row.review))) };
}

function ticksOf(unfolded: Span[], began: number, width: number, place: Chart["place"]): Chart["ticks"] {
  // Beyond a second, labels are in whole seconds.
  const least = Math.max(width * tickRoom, width > second ? second : 0);
  const step = tickSteps.find((step) => step >= least) ?? least;
  const ticks = [{ at: 0, elapsed: 0 }];
  for (const { start, end } of unfolded) {
    for (let elapsed = Math.ceil((start - began) / step) * step; began + elapsed <= end; elapsed += step) {
      const at = place(began + elapsed);
      if (at - (ticks.at(-1)?.at ?? 0) > tickRoom / 1.1 && at < 1 - tickRoom / 2) ticks.push({ at, elapsed });
    }
  }
  return ticks;
}
