import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { ArrowDown, Check, ChevronRight, Ellipsis, FilePen, MessageSquare, X } from "lucide-react";
import { type UIEvent, useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Attempt } from "../api/generated";
import { useBuiltin } from "../i18n/builtin";
import { Button } from "../ui/Button";
import { Markdown } from "../ui/Markdown";
import { Empty, ErrorNote, Note } from "../ui/Note";
import { PlainText } from "../ui/PlainText";
import { isLive } from "./attempt";
import { type Block, gist, paragraphs, toBlocks } from "./blocks";
import { useTranscript } from "./useTranscript";

const nearPx = 40;
const parsedPerWord = 1000;

const likelyHeight = ({ kind, text }: Block) =>
  kind.startsWith("tool") || kind === "files" ? 40 : 19 * Math.max(text.split("\n").length, text.length / 100);

interface Props {
  execution: string;
  attempt: Attempt;
}

export function Transcript({ execution, attempt }: Props) {
  const plain = attempt.type !== "agent";
  const { t } = useTranslation();
  const scroller = useRef<HTMLDivElement>(null);
  const [following, setFollowing] = useState(true);
  const { pages, error, loadEarlier } = useTranscript(execution, attempt, following);
  // The notices on its record are shown above every tab.
  const blocks = useMemo(
    () => toBlocks(pages).filter(({ kind, text }) => kind !== "notice" || !attempt.notices.includes(text)),
    [pages, attempt.notices],
  );
  // Kept here, since a row is unmounted when it scrolls away.
  const [opened, setOpened] = useState<Record<string, boolean>>({});

  const virtualizer = useVirtualizer({
    count: blocks.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => blocks[index]?.key ?? index, [blocks]),
    estimateSize: (index) => likelyHeight(blocks[index] as Block),
    overscan: 3,
    paddingStart: 8,
    paddingEnd: 12,
    anchorTo: "end",
    scrollEndThreshold: nearPx,
  });
  const rows = virtualizer.getVirtualItems();

  const height = virtualizer.getTotalSize();
  const fits = height <= (virtualizer.scrollRect?.height ?? 0);

  // Only scrolling up leaves the end: growth and the virtualizer's own corrections do not.
  const lastTop = useRef(0);
  const [atStart, setAtStart] = useState(false);
  function onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent) {
    if (scrollHeight - scrollTop - clientHeight < nearPx) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
    setAtStart(scrollTop < nearPx);
  }

  useLayoutEffect(() => {
    if (!following || !scroller.current) return;
    scroller.current.scrollTop = height;
    lastTop.current = scroller.current.scrollTop;
  }, [following, height]);

  useEffect(() => {
    if (fits || (atStart && !following)) loadEarlier?.();
  }, [atStart, following, fits, loadEarlier]);

  return (
    <>
      <ErrorNote error={error} />
      <div
        ref={scroller}
        className={clsx("scroll transcript", !plain && "prose")}
        role="log"
        aria-label={t("attempt.activity")}
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        data-testid="transcript"
        onScroll={onScroll}
      >
        {pages.length > 0 && blocks.length === 0 && (
          <Empty icon={MessageSquare} title={t("common.nothing")}>
            {t(isLive(attempt) ? "attempt.awaiting" : "attempt.seeOutput")}
          </Empty>
        )}
        <div style={{ height: blocks.length && height }}>
          {rows.map(({ index, key, start }) => (
            <div
              key={key}
              ref={virtualizer.measureElement}
              className={clsx(blocks[index]?.partial && "partial")}
              data-index={index}
              style={{ top: start }}
            >
              <BlockView
                block={blocks[index] as Block}
                plain={plain}
                growing={isLive(attempt) && index === blocks.length - 1}
                open={opened[key as string] ?? false}
                onToggle={(open) => {
                  setOpened({ ...opened, [key as string]: open });
                  setFollowing(false);
                }}
              />
            </div>
          ))}
        </div>
      </div>
      {!following && !fits && (
        <Button className="to-end" icon={ArrowDown} onClick={() => setFollowing(true)}>
          {t("attempt.toEnd")}
        </Button>
      )}
    </>
  );
}

interface BlockProps {
  block: Block;
  /** The text is a command's output rather than prose. */
  plain: boolean;
  growing: boolean;
  open: boolean;
  onToggle: (open: boolean) => void;
}

function BlockView({ block, plain, growing, open, onToggle }: BlockProps) {
  const { t } = useTranslation();
  const say = useBuiltin();
  switch (block.kind) {
    case "text":
      if (plain || block.partial) return <PlainText text={block.text} />;
      return growing ? <Growing text={block.text} /> : <Markdown text={block.text} />;
    case "files":
      return (
        <p className="row hint touched">
          <FilePen role="img" aria-label={t("attempt.files")} />
          <span className="mono clip">{block.text.trim().split("\n", 20).join(", ")}</span>
        </p>
      );
    case "reasoning":
      return (
        <div className="reasoning">
          {!block.partial && <span className="hint">{t("attempt.reasoning")}</span>}
          <PlainText text={block.text} />
        </div>
      );
    case "notice":
      return <Note failed={block.failed}>{say(block.text)}</Note>;
  }
  // A result stands alone when its call is on a page that is not loaded.
  const [args, result] = block.kind === "tool_result" ? ["", block] : [block.text, block.result];
  const Outcome = !result ? Ellipsis : result.failed ? X : Check;
  return (
    <div className="tool" data-testid="tool-call">
      <button type="button" className="item discloses" aria-expanded={open} onClick={() => onToggle(!open)}>
        <ChevronRight />
        <strong className="clip">{block.tool}</strong>
        <span className="hint mono clip grow">{gist(args)}</span>
        <Outcome
          className={clsx(result?.failed && "status failed")}
          role="img"
          aria-label={t(!result ? "attempt.noResult" : result.failed ? "status.failed" : "status.completed")}
        />
      </button>
      {open && args && <PlainText text={args} />}
      {open && result && <PlainText text={result.text} />}
    </div>
  );
}

/** Text that is still arriving. A paragraph that would take a frame to parse is plain until it is complete. */
function Growing({ text }: { text: string }) {
  return paragraphs(text).map((text, index, { length }) => {
    const Shown = index === length - 1 && text.length > parsedPerWord ? PlainText : Markdown;
    // biome-ignore lint/suspicious/noArrayIndexKey: paragraphs are only ever added at the end
    return <Shown key={index} text={text} />;
  });
}
