import clsx from "clsx";
import { CircleDashed, FileText } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Attempt, Execution, Review } from "../api/generated";
import { ReviewPanel, useKindName } from "../reviews/ReviewPanel";
import { Empty } from "../ui/Note";
import { StatusBadge, StatusIcon } from "../ui/Status";
import { Elapsed } from "../ui/Time";
import { VirtualList } from "../ui/VirtualList";
import { AttemptPanel, useAttemptNotes } from "./AttemptPanel";
import type { Focus, Shown } from "./focus";
import { Overview } from "./Overview";
import { useNodeName } from "./revision";

interface Props {
  execution: Execution;
  shown: Shown;
  onPick: (focus?: Focus) => void;
}

export function Timeline({ execution, shown, onPick }: Props) {
  const { t } = useTranslation();
  const { attempt, review, node } = shown;
  const nameOf = useNodeName(execution);
  const rows: (Attempt | Review)[] = [...execution.attempts, ...execution.waiting];
  const current = review ?? attempt;
  return (
    <div className="split">
      <div className="side left">
        <button
          type="button"
          className="item"
          aria-current={!current && !node}
          data-testid="overview"
          onClick={() => onPick("overview")}
        >
          <FileText />
          {t("execution.overview")}
        </button>
        <h2 className="caption">{t("execution.attempts")}</h2>
        {rows.length === 0 && <p className="hint caption">{t("execution.noAttempts")}</p>}
        <VirtualList
          label={t("execution.attempts")}
          items={rows}
          rowHeight={32}
          keyOf={(row) => ("id" in row ? row.id : row.number)}
          reveal={current && rows.indexOf(current)}
        >
          {(row) =>
            "id" in row ? (
              <ReviewRow
                review={row}
                name={nameOf(row.node)}
                current={row === current}
                onClick={() => onPick({ review: row.id })}
              />
            ) : (
              <AttemptRow
                attempt={row}
                name={nameOf(row.node)}
                current={row === current}
                onClick={() => onPick({ attempt: row.number })}
              />
            )
          }
        </VirtualList>
      </div>
      {review ? (
        <ReviewPanel key={review.id} id={review.id} onDecided={() => onPick(undefined)} />
      ) : attempt ? (
        <AttemptPanel
          key={attempt.number}
          execution={execution}
          attempt={attempt}
          onHold={(held) => onPick(held ? { attempt: attempt.number } : undefined)}
        />
      ) : node ? (
        <Empty icon={CircleDashed} title={t("execution.nothingAt", { node: nameOf(node) })}>
          <StatusBadge status={execution.nodes[node]?.status ?? "pending"} />
        </Empty>
      ) : (
        <Overview execution={execution} />
      )}
    </div>
  );
}

interface RowProps {
  name: string;
  current: boolean;
  onClick: () => void;
}

function AttemptRow({ attempt, name, current, onClick }: RowProps & { attempt: Attempt }) {
  const notes = useAttemptNotes(attempt);
  return (
    <button
      type="button"
      className={clsx("item", attempt.superseded && "muted")}
      title={[attempt.node, ...notes].join(" · ")}
      aria-current={current}
      data-testid="attempt"
      onClick={onClick}
    >
      <StatusIcon status={attempt.passed === false ? "failed" : attempt.status} />
      <span className="clip">{name}</span>
      <span className="hint clip grow">{notes.join(" · ")}</span>
      <span className="hint fixed">{!attempt.inherited && <Elapsed of={attempt} />}</span>
    </button>
  );
}

function ReviewRow({ review, name, current, onClick }: RowProps & { review: Review }) {
  const kind = useKindName();
  return (
    <button type="button" className="item" aria-current={current} data-testid="waiting" onClick={onClick}>
      <StatusIcon status="waiting" />
      <span className="clip">{name}</span>
      <span className="hint clip grow">{kind(review)}</span>
    </button>
  );
}
