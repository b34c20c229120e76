import { useMemo, useSyncExternalStore } from "react";
import { createPreference, type Store } from "../ui/store";

/** A line of an artifact. It holds what the line said, since numbers shift between versions. */
export interface Anchor {
  node: string;
  name: string;
  /** Absent in a text. */
  path?: string;
  line: number;
  removed: boolean;
  quote: string;
}

/** What a person has written on a line, and not yet sent to an agent. */
export interface Comment extends Anchor {
  text: string;
}

export const anchorKey = ({ node, name, path, line, removed, quote }: Anchor) =>
  JSON.stringify([node, name, path, line, removed, quote]);

const stores = new Map<string, Store<string>>();

function storeOf(execution: string) {
  const store = stores.get(execution) ?? createPreference(`comments ${execution}`);
  stores.set(execution, store);
  return store;
}

const parse = (stored: string): Comment[] => JSON.parse(stored || "[]");

/** Adds or changes the comment on a line. */
export function writeComment(execution: string, comment: Comment) {
  const store = storeOf(execution);
  const comments = new Map([...parse(store.get()), comment].map((each) => [anchorKey(each), each]));
  store.set(JSON.stringify([...comments.values()]));
}

export function forgetComments(execution: string, gone: Anchor[]) {
  const store = storeOf(execution);
  const keys = new Set(gone.map(anchorKey));
  store.set(JSON.stringify(parse(store.get()).filter((comment) => !keys.has(anchorKey(comment)))));
}

/** Follows something about an execution's comments, and renders again only when that changes. */
export function useCommentFact<T extends string | undefined>(execution: string, fact: (all: Comment[]) => T): T {
  const store = storeOf(execution);
  return useSyncExternalStore(store.subscribe, () => fact(parse(store.get())));
}

/** The comments that wait to go with a rejection or a rework. They outlive the page. */
export function useComments(execution: string): Comment[] {
  const stored = useCommentFact(execution, (all) => JSON.stringify(all.filter(({ text }) => text.trim())));
  return useMemo(() => parse(stored), [stored]);
}

export const placeOf = ({ node, name, path }: Anchor) => path ?? `${node} / ${name}`;

/** A reason with comments after it, as the agent reads it. Like the rest of a prompt, it is in English. */
export function withComments(reason: string, comments: Comment[]): string {
  const notes = comments.map((comment) => {
    const { line, removed, quote, text } = comment;
    return `On ${placeOf(comment)}, ${removed ? "removed line" : "line"} ${line}:\n> ${quote}\n${text.trim()}`;
  });
  return [reason.trim(), ...notes].filter(Boolean).join("\n\n");
}
