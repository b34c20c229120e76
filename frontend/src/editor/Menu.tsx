import clsx from "clsx";
import { type KeyboardEvent, useId, useLayoutEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Point } from "../api/generated";
import type { Command } from "../shell/commands";
import { Input } from "../ui/Form";
import { composing, keyLabel } from "../ui/keys";

export interface Item extends Command {
  hint?: string;
  /** It begins a new group. */
  apart?: boolean;
}

export type Items = (Item | false | undefined)[];

export interface OpenMenu {
  at: Point;
  label: string;
  items: Items;
  /** It has a field that narrows its items. */
  search?: boolean;
}

const mostShown = 50;

export function Menu({ at, label, items, search, onClose }: OpenMenu & { onClose: () => void }) {
  const { t } = useTranslation();
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const opener = useRef(document.activeElement as HTMLElement | null);
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const shown = items
    .filter((item) => !!item)
    .filter(({ title, hint }) => `${title} ${hint ?? ""}`.toLowerCase().includes(query.trim().toLowerCase()))
    .slice(0, mostShown);

  useLayoutEffect(() => {
    const menu = box.current as HTMLElement;
    menu.showPopover();
    menu.style.left = `${Math.max(8, Math.min(at.x, innerWidth - menu.offsetWidth - 8))}px`;
    menu.style.top = `${Math.max(8, Math.min(at.y, innerHeight - menu.offsetHeight - 8))}px`;
    menu.querySelector<HTMLElement>("input, [role=menu]")?.focus();
  }, [at]);

  function close(then?: Item) {
    opener.current?.focus({ preventScroll: true });
    onClose();
    then?.run();
  }

  function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation();
    if (composing(event)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const next = (active + step + shown.length) % shown.length || 0;
      setActive(next);
      document.getElementById(id + next)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter") close(shown[active]);
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  }

  const current = shown[active] && id + active;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the field or the menu inside
    <div
      ref={box}
      popover="manual"
      className="editor-menu"
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || onClose()}
      onContextMenu={(event) => event.preventDefault()}
    >
      {search && (
        <Input
          aria-label={label}
          aria-controls={id}
          aria-activedescendant={current}
          placeholder={label}
          value={query}
          onValue={(text) => {
            setQuery(text);
            setActive(0);
          }}
        />
      )}
      <div id={id} role="menu" tabIndex={0} aria-label={label} aria-activedescendant={current}>
        {shown.map((item, index) => (
          <button
            key={`${item.title} ${item.hint}`}
            id={id + index}
            type="button"
            role="menuitem"
            tabIndex={-1}
            className={clsx("item", { active: index === active, apart: item.apart && index > 0 })}
            onPointerMove={() => setActive(index)}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => close(item)}
          >
            {item.icon && <item.icon />}
            <span className="clip grow">{item.title}</span>
            <span className="hint clip">{item.keys ? keyLabel(item.keys) : item.hint}</span>
          </button>
        ))}
      </div>
      {shown.length === 0 && <p className="caption">{t("editor.noMatch")}</p>}
    </div>
  );
}

export function below(element: Element): Point {
  const { left, bottom } = element.getBoundingClientRect();
  return { x: left, y: bottom + 4 };
}
