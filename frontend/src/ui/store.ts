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
export function useDraft<T>(key: string, initial: T): [T, (value: T) => void] {
  const store = (drafts.get(key) as Store<T> | undefined) ?? createStore(initial);
  drafts.set(key, store);
  return [useStore(store), store.set];
}
