import type { Draft } from "../api/generated";

/** The keys of a workflow, a node or an edge, as the file has them. They may be of any shape. */
export type Keys = Record<string, unknown>;

export const keysOf = (value: unknown): Keys =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Keys) : {};

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);

export const textOf = (value: unknown): string =>
  value == null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value);

export const isOn = (value: unknown) => /^(true|yes|on)$/i.test(textOf(value));

export const nodeKeys = (draft: Draft, id: string) => keysOf(keysOf(keysOf(draft.values).nodes)[id]);

export const edgeKeys = (draft: Draft, index: number) =>
  keysOf(listOf(keysOf(draft.values).edges)[draft.places[index]?.item ?? -1]);

/** The keys that a node gets from its preset, and from that one's. */
export function borrowedKeys({ presets }: Draft, own: Keys): Keys {
  let borrowed: Keys = {};
  const seen = new Set<string>();
  for (let id = textOf(own.preset); id && !seen.has(id); id = textOf(keysOf(presets[id]).preset)) {
    seen.add(id);
    borrowed = { ...keysOf(presets[id]), ...borrowed };
  }
  return borrowed;
}
