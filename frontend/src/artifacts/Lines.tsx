import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Fragment, type KeyboardEvent, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";
import type { FileRef } from "../api/generated";
import { Button } from "../ui/Button";
import { CommentBox } from "./CommentViews";
import { type Anchor, anchorKey, useCommentFact, writeComment } from "./comments";
import type { Token } from "./highlight";
import { type Line, sideBySide } from "./patch";

const stretch = 300;
const [longestShown, longestQuote] = [20_000, 300];
const signs = { added: "+", removed: "−", context: "", hunk: "" };
const steps: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

interface Props {
  lines: Line[];
  /** Says what language they are in. */
  name: string;
  /** What they are lines of. Without it they take no comments. */
  at?: FileRef;
  split?: boolean;
}

/** The arrow keys move from line to line, and on into the next file. */
function onKeyDown(event: KeyboardEvent<HTMLElement>) {
  const step = steps[event.key];
  if (!step) return;
  event.preventDefault();
  const numbers = [...document.querySelectorAll<HTMLElement>("button.number")];
  numbers[numbers.indexOf(event.currentTarget) + step]?.focus();
}

/** Numbered lines of a text or a diff, highlighted, on any of which a person can comment. */
export function Lines({ lines, name, at, split }: Props) {
  const { t } = useTranslation();
  const root = useRef<HTMLDivElement>(null);
  const [count, setCount] = useState(stretch);
  const shown = useMemo(() => lines.slice(0, count), [lines, count]);
  const highlighter = useQuery({
    queryKey: ["highlighter"],
    queryFn: () => import("./highlight"),
    staleTime: Infinity,
    structuralSharing: false,
  }).data;
  const tokens = useMemo(() => highlighter?.highlight(name, shown), [highlighter, name, shown]);
  const commented = useCommentFact(at?.execution ?? "", (all) => all.map(anchorKey).join("\n")).split("\n");
  const tabStop = shown.find(({ kind }) => kind === "added" || kind === "removed") ?? shown.find(({ now }) => now);

  const idOf = ({ kind, now, was }: Line) => `${kind}-${now ?? was}`;
  const focus = (selector: string) => root.current?.querySelector<HTMLElement>(selector)?.focus();
  const anchorOf = ({ node, name, path }: FileRef, { text, now, was }: Line): Anchor => ({
    node,
    name,
    path,
    line: now ?? was ?? 0,
    removed: !now,
    quote: text.slice(0, longestQuote).trimEnd(),
  });

  function comment(file: FileRef, line: Line) {
    const anchor = anchorOf(file, line);
    if (!commented.includes(anchorKey(anchor))) flushSync(() => writeComment(file.execution, { ...anchor, text: "" }));
    focus(`[data-under=${idOf(line)}] textarea`);
  }

  function half(line: Line | undefined, before: boolean) {
    if (!line) return <div className="line absent" />;
    const number = before ? line.was : (line.now ?? line.was);
    return (
      <div className={clsx("line", line.kind)}>
        {at && !(before && line.now) ? (
          <button
            type="button"
            className="number"
            aria-label={t(line.now ? "viewer.commentOn" : "viewer.commentOnRemoved", { line: number })}
            tabIndex={line === tabStop ? 0 : -1}
            data-line={idOf(line)}
            onClick={() => comment(at, line)}
            onKeyDown={onKeyDown}
          >
            {number}
          </button>
        ) : (
          <span className="number">{number}</span>
        )}
        <span className="sign">{signs[line.kind]}</span>
        <Code line={line} tokens={tokens?.get(line)} />
      </div>
    );
  }

  const under = (line?: Line) =>
    at &&
    line &&
    commented.includes(anchorKey(anchorOf(at, line))) && (
      <div className="across" data-under={idOf(line)}>
        <CommentBox
          execution={at.execution}
          anchor={anchorOf(at, line)}
          onLeave={() => focus(`[data-line=${idOf(line)}]`)}
        />
      </div>
    );

  const rows = split ? sideBySide(shown) : shown.map((line) => [line, line]);
  return (
    <>
      <div ref={root} className={clsx("diff", split && "two-sided")}>
        {rows.map(([left, right], index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place
          <Fragment key={index}>
            {left?.kind === "hunk" ? (
              <div className="across hunk">{left.text}</div>
            ) : (
              <>
                {split && half(left, true)}
                {half(right, false)}
                {left !== right && under(left)}
                {under(right)}
              </>
            )}
          </Fragment>
        ))}
      </div>
      {lines.length > count && (
        <Button className="more" onClick={() => setCount(count * 4)}>
          {t("diff.more", { count: lines.length - count })}
        </Button>
      )}
    </>
  );
}

function Code({ line: { text, changed }, tokens }: { line: Line; tokens?: Token[] }) {
  const { t } = useTranslation();
  const [whole, setWhole] = useState(false);
  const cut = !whole && text.length > longestShown;
  const [from, to] = changed ?? [0, 0];
  let offset = 0;
  const pieces = (tokens ?? [{ text: cut ? text.slice(0, longestShown) : text }]).map((token, index) => {
    const [start, end] = [Math.max(from - offset, 0), Math.max(to - offset, 0)];
    offset += token.text.length;
    const marked = token.text.slice(start, end);
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: a token has no identity but its place
      <span key={index} className={token.className}>
        {token.text.slice(0, start)}
        {marked && <mark>{marked}</mark>}
        {token.text.slice(end)}
      </span>
    );
  });
  return (
    <code>
      {pieces}
      {cut && (
        <Button onClick={() => setWhole(true)}>{t("common.showMore", { count: text.length - longestShown })}</Button>
      )}
    </code>
  );
}
