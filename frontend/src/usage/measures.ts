import type { UsageRow } from "../api/generated";

export const tokenSorts = ["input", "cache_read", "cache_write", "output"] as const;

export const measures = ["tokens", "hitRate", "time", "cost"] as const;
export type Measure = (typeof measures)[number];

export const fresh = ({ tokens }: UsageRow) => (tokens ? tokens.input + tokens.cache_write + tokens.output : 0);

/** Null where a row has no such figure, which is not the same as zero. */
export function figureOf(row: UsageRow, measure: Measure): number | null {
  if (measure === "tokens") return row.tokens && fresh(row) + row.tokens.cache_read;
  return { hitRate: row.hit_rate, time: row.seconds, cost: row.cost }[measure];
}

/** The figure that fills a chart. A rate is always drawn against the whole. */
export function scaleOf(rows: UsageRow[], measure: Measure): number {
  return measure === "hitRate" ? 1 : rows.reduce((most, row) => Math.max(most, figureOf(row, measure) ?? 0), 0);
}

export function largestFirst(rows: UsageRow[], measure: Measure): UsageRow[] {
  return rows.toSorted((a, b) => (figureOf(b, measure) ?? -1) - (figureOf(a, measure) ?? -1));
}

/** Every day from one to another, or every month if that is what they are. */
export function calendar(first: string, last: string): string[] {
  const names: string[] = [];
  const monthly = first.length === "2027-01".length;
  for (const date = new Date(first), end = new Date(last); date <= end; ) {
    names.push(date.toISOString().slice(0, first.length));
    if (monthly) date.setUTCMonth(date.getUTCMonth() + 1);
    else date.setUTCDate(date.getUTCDate() + 1);
  }
  return names;
}
