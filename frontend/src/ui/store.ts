import { useSyncExternalStore } from "react";

export interface Store<T> {
  get(): T;
  set(value: T): void;
  subscribe(listener: () => void): () => void;
}

/** A value outside React that components can follow. */
export function createStore<T>(initial: T): Store<T> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** A store that outlives the page. It is "" until it is first set. */
export function createPreference(name: string): Store<string> {
  const store = createStore(localStorage.getItem(name) ?? "");
  store.subscribe(() => localStorage.setItem(name, store.get()));
  return store;
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}

const drafts = new Map<string, unknown>();

/** What a person is filling in, which is still there after a visit to another page. */
export const useDraft = <T>(key: string, initial: T) => useKept(key, () => createStore(initial));

/** A draft that also outlasts a quit or a crash, for a week from its last change. */
export const useWriting = <T>(key: string, initial: T) => useKept(key, () => createWriting(writing + key, initial));

function useKept<T>(key: string, create: () => Store<T>): [T, (value: T) => void] {
  const store = (drafts.get(key) as Store<T> | undefined) ?? create();
  drafts.set(key, store);
  return [useStore(store), store.set];
}

const writing = "writing ";
const week = 7 * 24 * 60 * 60 * 1000;
/** The page's storage is a few megabytes, which comments and preferences need too. */
const longestWriting = 200_000;

function createWriting<T>(name: string, initial: T): Store<T> {
  const read = (name: string): { at: number; value: T } => JSON.parse(localStorage.getItem(name) ?? "{}");
  for (const other of Object.keys(localStorage)) {
    if (other.startsWith(writing) && Date.now() - read(other).at > week) localStorage.removeItem(other);
  }
  const store = createStore(read(name).value ?? initial);
  store.subscribe(() => {
    const text = JSON.stringify({ at: Date.now(), value: store.get() });
    localStorage.removeItem(name);
    try {
      if (store.get() !== initial && text.length <= longestWriting) localStorage.setItem(name, text);
    } catch (full) {
      console.warn(full); // typing must go on
    }
  });
  return store;
}
