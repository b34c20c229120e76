import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";

interface Props<T> {
  items: T[];
  rowHeight: number;
  label: string;
  keyOf: (item: T) => string | number;
  /** A row to keep in view. */
  reveal?: number;
  onNearEnd?: () => void;
  className?: string;
  children: (item: T) => ReactNode;
}

const steps: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** Rows of one height, of which only those near the screen exist. The arrow keys move among them. */
export function VirtualList<T>({ items, rowHeight, label, keyOf, reveal = -1, onNearEnd, ...rest }: Props<T>) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  const rows = virtualizer.getVirtualItems();
  const nearEnd = rows.at(-1)?.index === items.length - 1;

  useEffect(() => {
    if (nearEnd) onNearEnd?.();
  }, [nearEnd, onNearEnd]);
  useEffect(() => {
    if (reveal >= 0) virtualizer.scrollToIndex(reveal);
  }, [reveal, virtualizer]);

  function onKeyDown(event: KeyboardEvent) {
    const step = steps[event.key];
    if (!step) return;
    event.preventDefault();
    const row = (event.target as HTMLElement).closest("li");
    (step > 0 ? row?.nextElementSibling : row?.previousElementSibling)
      ?.querySelector<HTMLElement>("a, button")
      ?.focus();
  }

  return (
    <div ref={scroller} className={clsx("virtual", rest.className)}>
      <ul aria-label={label} style={{ height: virtualizer.getTotalSize() }} onKeyDown={onKeyDown}>
        {rows.map(({ index, start }) => (
          <li key={keyOf(items[index] as T)} style={{ top: start, height: rowHeight }}>
            {rest.children(items[index] as T)}
          </li>
        ))}
      </ul>
    </div>
  );
}
