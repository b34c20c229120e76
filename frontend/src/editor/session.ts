import { replaceEqualDeep } from "@tanstack/react-query";
import { createContext, use } from "react";
import { api } from "../api/client";
import type { Draft, EditOp } from "../api/generated";
import { createStore, useStore } from "../ui/store";

/** Some nodes, or one edge. */
interface Selection {
  nodes: string[];
  edge?: string;
}

export type Session = ReturnType<typeof createSession>;

/** One page's hold on a draft. Its calls go to Go one at a time, in the order in which they were made. */
export function createSession(first: Draft) {
  const { id } = first;
  const draft = createStore(first);
  const selection = createStore<Selection>({ nodes: [] });
  const error = createStore<Error | null>(null);
  let queue: Promise<unknown> = Promise.resolve();
  let waiting: { gesture: string; call: () => Promise<Draft | null>; done: Promise<Draft | undefined> } | undefined;

  function take(next: Draft) {
    const before = draft.get();
    // What has not changed keeps its identity, so that only what has is drawn again.
    draft.set(replaceEqualDeep(before, next));
    if (next.values === null) return;
    const { nodes, edge } = selection.get();
    const ids = new Set(next.workflow.nodes.map((node) => node.id));
    const kept = nodes.filter((node) => ids.has(node));
    const edgeGone = edge && !next.workflow.edges.some(({ name }) => name === edge);
    if (next.new_nodes) selection.set({ nodes: next.new_nodes });
    else if (edgeGone) selection.set({ nodes: [], edge: next.new_edges?.[0] });
    else if (kept.length < nodes.length) selection.set({ nodes: kept });
  }

  /**
   * Queues a call, and gives its draft, or nothing if it failed. A call that is still waiting its turn
   * is replaced by the next of the same gesture, so that fast typing builds up no backlog.
   */
  function send(call: () => Promise<Draft | null>, gesture = ""): Promise<Draft | undefined> {
    if (gesture && waiting?.gesture === gesture) {
      waiting.call = call;
      return waiting.done;
    }
    const turn: NonNullable<typeof waiting> = {
      gesture,
      call,
      done: queue.then(async () => {
        if (waiting === turn) waiting = undefined;
        try {
          const next = await turn.call();
          if (next) {
            take(next);
            error.set(null);
          }
          return draft.get();
        } catch (failure) {
          error.set(failure as Error);
        }
      }),
    };
    waiting = turn;
    queue = turn.done;
    return turn.done;
  }

  return {
    id,
    draft,
    selection,
    error,
    send,
    /** Operations of one gesture are undone together, and each batch of them must supersede the one before. */
    edit: (ops: EditOp[], gesture?: string) =>
      send(async () => (ops.length > 0 ? api.EditDraft({ draft: id, ops, gesture }) : null), gesture),
    undo: () => send(() => api.UndoDraft(id)),
    redo: () => send(() => api.RedoDraft(id)),
    revert: () => send(() => api.RevertDraft(id)),
    save: (over?: number) => send(() => api.SaveDraft({ draft: id, over })),
    /** Looks for changes made elsewhere. If Baton is not answering, the shell says so. */
    sync: () => send(() => api.SyncDraft(id, draft.get().version).catch(() => null), "sync"),
  };
}

export const SessionContext = createContext<Session | null>(null);

export const useSession = () => use(SessionContext) as Session;

export const useOpenDraft = () => useStore(useSession().draft);

let gestures = 0;

/** A name for a run of edits, unlike any that this or another page has used. */
export const newGesture = () => `${performance.timeOrigin}-${gestures++}`;
