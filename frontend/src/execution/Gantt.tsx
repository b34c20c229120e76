import clsx from "clsx";
import { FileText, Hand, Info, Repeat } from "lucide-react";
import type { CSSProperties } from "react";
import { useTranslation } from "react-i18next";
import type { Execution } from "../api/generated";
import { useFormat } from "../i18n";
import { useKindName, useOutcomeName } from "../reviews/ReviewPanel";
import { StatusIcon } from "../ui/Status";
import { VirtualList } from "../ui/VirtualList";
import { statusOf, useAttemptNotes } from "./attempt";
import type { Chart, Row } from "./chart";
import type { Focus, Shown } from "./focus";
import { useNodeName, useRevision } from "./revision";

interface Props {
  execution: Execution;
  rows: Row[];
  chart: Chart;
  now: number;
  shown: Shown;
  onPick: (focus: Focus) => void;
}

const percent = (share: number) => `${(share * 100).toFixed(3)}%`;

/** The lines behind every row, one at each tick. */
const gridOf = ({ ticks }: Chart) =>
  ticks.map(({ at }) => `linear-gradient(var(--line) 0 0) ${percent(at)} 0 / 1px 100% no-repeat`).join();

export function Gantt({ execution, rows, chart, now, shown, onPick }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const nameOf = useNodeName(execution);
  const notesOf = useAttemptNotes();
  const kind = useKindName();
  const outcome = useOutcomeName();
  const edges = useRevision(execution).data?.edges ?? [];
  const loopHeads = new Set(edges.filter((edge) => edge.max_iterations > 0).map((edge) => edge.to));
  const isShown = ({ attempt, review }: Row) => (attempt ? attempt === shown.attempt : review === shown.review);
  const labels = chart.ticks.map(({ elapsed }) => (elapsed ? format.duration(elapsed) : "0"));

  function line(row: Row) {
    const { attempt, review, node, start, end = Math.max(start, now) } = row;
    const [from, to] = [chart.place(start), chart.place(end)];
    const status = attempt ? statusOf(attempt) : review.status === "open" ? "waiting" : "waited";
    const notes = attempt ? notesOf(attempt) : [kind(review), ...(review.status === "open" ? [] : [outcome(review)])];
    const folded = review && chart.folds.some((fold) => fold.start < end && start < fold.end);
    const timed = !attempt?.inherited && status !== "interrupted";
    return (
      <button
        type="button"
        className={clsx("item gantt-row", {
          muted: attempt?.superseded || attempt?.inherited || status === "waited",
          "comes-round": attempt && attempt.visit > 1 && attempt.attempt === 1 && loopHeads.has(node),
        })}
        title={[nameOf(node), ...notes].join(" · ")}
        aria-current={isShown(row)}
        data-testid={attempt ? "attempt" : status}
        onClick={() => onPick(attempt ? { attempt: attempt.number } : { review: review.id })}
      >
        <span className="row">
          {status === "waited" ? <Hand /> : <StatusIcon status={status} />}
          <span className="clip">{nameOf(node)}</span>
          {attempt && attempt.visit > 1 && (
            <span className="hint visit">
              <Repeat role="img" aria-label={t("timeline.visit")} />
              {attempt.visit}
            </span>
          )}
          {!!attempt?.notices.length && <Info className="muted" role="img" aria-label={t("timeline.notices")} />}
          <span className="hint clip grow">
            {review ? notes.at(-1) : attempt.attempt > 1 && t("attempt.attempt", { attempt: attempt.attempt })}
          </span>
        </span>
        <span className="track">
          {attempt?.inherited ? (
            <span className="hint">{t("attempt.inherited")}</span>
          ) : (
            <span
              className={clsx("bar", review && "wait", folded && "folded")}
              data-status={status}
              style={{ left: `min(${percent(from)}, 100% - 3px)`, width: percent(to - from) }}
            />
          )}
        </span>
        <span className="hint fixed took">{timed && format.duration(end - start)}</span>
      </button>
    );
  }

  return (
    <section
      className={clsx("gantt", execution.ended_at && "ended")}
      aria-label={t("timeline.chart")}
      style={{ "--grid": gridOf(chart) } as CSSProperties}
    >
      <header>
        <button
          type="button"
          className="item"
          aria-current={!shown.attempt && !shown.review && !shown.node}
          data-testid="overview"
          onClick={() => onPick("overview")}
        >
          <FileText />
          {t(execution.status === "completed" ? "execution.result" : "execution.overview")}
        </button>
        <div className="axis" aria-hidden>
          {rows.length > 0 &&
            chart.ticks.map(({ at }, index) => (
              <span key={at} style={{ left: percent(at) }}>
                {labels[index] !== labels[index - 1] && labels[index]}
              </span>
            ))}
        </div>
      </header>
      {rows.length === 0 && <p className="caption">{t("execution.noAttempts")}</p>}
      <VirtualList
        label={t("execution.attempts")}
        items={rows}
        rowHeight={26}
        keyOf={({ key }) => key}
        reveal={rows.findIndex(isShown)}
      >
        {line}
      </VirtualList>
    </section>
  );
}
