import { CircleDashed } from "lucide-react";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import type { Execution } from "../api/generated";
import { ReviewPanel } from "../reviews/ReviewPanel";
import { Empty } from "../ui/Note";
import { StatusBadge } from "../ui/Status";
import { useNow } from "../ui/Time";
import { AttemptPanel } from "./AttemptPanel";
import { reviewsOf, toChart, toRows } from "./chart";
import type { Focus, Shown } from "./focus";
import { Gantt } from "./Gantt";
import { Overview } from "./Overview";
import { ReworkButton } from "./Rework";
import { useNodeName } from "./revision";

interface Props {
  execution: Execution;
  shown: Shown;
  onPick: (focus?: Focus) => void;
  onCompare: (other: string) => void;
}

/** The chart, and whatever is picked on it. */
export function Timeline({ execution, shown, onPick, onCompare }: Props) {
  const { t } = useTranslation();
  const { attempt, review, node } = shown;
  const nameOf = useNodeName(execution);
  const rows = useMemo(() => toRows(execution), [execution]);
  const going = rows.some(({ end }) => end === undefined);
  // Nobody counts the seconds of a long wait, and an idle page should cost nothing.
  const fresh = Date.now() - (rows.at(-1)?.start ?? 0) < 60_000;
  const clock = useNow(!going ? 0 : execution.status === "running" || fresh ? 1000 : 30_000);
  const now = going ? clock : 0;
  const chart = useMemo(() => toChart(rows, Date.parse(execution.started_at), now), [rows, execution.started_at, now]);

  return (
    <div className="timeline">
      <Gantt execution={execution} rows={rows} chart={chart} now={now} shown={shown} onPick={onPick} />
      {review ? (
        <ReviewPanel key={review.id} id={review.id} onDecided={() => onPick(undefined)} />
      ) : attempt ? (
        <AttemptPanel
          key={attempt.number}
          execution={execution}
          attempt={attempt}
          reviews={reviewsOf(attempt, rows)}
          onPick={onPick}
        />
      ) : node ? (
        <Empty icon={CircleDashed} title={t("execution.nothingAt", { node: nameOf(node) })}>
          <div className="row">
            <StatusBadge status={execution.nodes[node]?.status ?? "pending"} />
            {execution.ended_at && <ReworkButton execution={execution} node={node} />}
          </div>
        </Empty>
      ) : (
        <Overview execution={execution} chart={chart} onPick={onPick} onCompare={onCompare} />
      )}
    </div>
  );
}
