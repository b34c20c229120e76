import { type KeyboardEvent, type ReactNode, useId } from "react";

interface Props<Id extends string> {
  tabs: [Id, string][];
  selected: Id;
  onSelect: (id: Id) => void;
  /** Shown at the far end of the row of tabs. */
  aside?: ReactNode;
  children: ReactNode;
}

const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs<Id extends string>({ tabs, selected, onSelect, aside, children }: Props<Id>) {
  const prefix = useId();

  function onKeyDown({ key }: KeyboardEvent) {
    const step = steps[key];
    const next = step && tabs.at((tabs.findIndex(([id]) => id === selected) + step) % tabs.length);
    if (!next) return;
    onSelect(next[0]);
    document.getElementById(prefix + next[0])?.focus();
  }

  return (
    <div className="tabs">
      <div className="tab-bar">
        <div role="tablist" onKeyDown={onKeyDown}>
          {tabs.map(([id, label]) => (
            <button
              key={id}
              id={prefix + id}
              type="button"
              role="tab"
              data-testid={`tab-${id}`}
              aria-selected={id === selected}
              tabIndex={id === selected ? 0 : -1}
              onClick={() => onSelect(id)}
            >
              {label}
            </button>
          ))}
        </div>
        {aside}
      </div>
      <div className="tab-panel" role="tabpanel" aria-labelledby={prefix + selected}>
        {children}
      </div>
    </div>
  );
}
