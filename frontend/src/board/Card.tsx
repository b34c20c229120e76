import { useDraggable } from "@dnd-kit/core";
import { CircleAlert, GitBranch, Hand, Link2, LoaderCircle } from "lucide-react";
import { memo } from "react";
import { useTranslation } from "react-i18next";
import type { TaskCard, TaskStep } from "../api/generated";
import { DeliveryCardFace } from "../delivery/CardFace";
import { useBuiltin } from "../i18n/builtin";
import { links, navigate } from "../shell/route";
import { TokenTotal } from "../usage/Tokens";
import { type AnyCard, idOf, isTask } from "./cards";
import { useName } from "./names";

interface Props {
  card: TaskCard;
  showProject?: boolean;
}

interface FaceProps {
  card: AnyCard;
  showProject?: boolean;
}

/** It is related if it belongs to the delivery whose card is open. */
export const Card = memo(function Card({
  card,
  selected,
  related,
  showProject,
}: FaceProps & { selected: boolean; related: boolean }) {
  const id = idOf(card);
  const archived = isTask(card) && !!card.archive;
  const { setNodeRef, attributes, listeners, isDragging } = useDraggable({ id, data: card, disabled: archived });
  return (
    <li>
      <button
        ref={setNodeRef}
        type="button"
        className="task-card"
        aria-describedby={archived ? undefined : attributes["aria-describedby"]}
        aria-current={selected}
        data-task={id}
        data-needs={card.needs}
        data-related={related && !selected}
        data-dragging={isDragging}
        onClick={() => navigate(isTask(card) ? links.task(id) : links.card(card.delivery, card.key))}
        {...listeners}
      >
        <CardFace card={card} showProject={showProject} />
      </button>
    </li>
  );
});

export function CardFace({ card, showProject }: FaceProps) {
  return isTask(card) ? (
    <TaskFace card={card} showProject={showProject} />
  ) : (
    <DeliveryCardFace card={card} showProject={showProject} />
  );
}

function TaskFace({ card, showProject }: Props) {
  const name = useName();
  const staged = card.stage && card.column !== "backlog" && card.status !== "completed";
  const about = [
    showProject && card.project.split(/[\\/]/).at(-1),
    staged && name("stage", card.stage),
    card.archive && name("month", card.archive),
    card.mode === "quick" && name("mode", card.mode),
  ].filter(Boolean);
  return (
    <>
      <span className="task-title">{card.title}</span>
      <span className="row hint">
        <span className="clip grow">{about.join(" · ") || card.slug}</span>
        {card.depends_on.length > 0 && <Dependent card={card} />}
        {card.branch && <GitBranch role="img" aria-label={card.branch} />}
      </span>
      {card.steps.length > 0 && <Progress steps={card.steps} />}
      {card.tokens && (
        <span className="hint">
          <TokenTotal tokens={card.tokens} />
        </span>
      )}
      <Attention card={card} />
    </>
  );
}

/** Why a task needs a person, or else what it is doing. Most cards have neither, and pay for neither. */
export function Attention({ card }: Props) {
  return card.needs ? <Need card={card} /> : card.execution_status === "running" && <Activity card={card} />;
}

function Need({ card }: Props) {
  const name = useName();
  const broken = card.needs === "problem";
  return (
    <span className={`badge status ${broken ? "failed" : "waiting"}`} title={card.problem}>
      {broken ? <CircleAlert /> : <Hand />}
      <span className="clip">{name("needs", card.needs)}</span>
    </span>
  );
}

function Activity({ card }: Props) {
  const { t } = useTranslation();
  const say = useBuiltin();
  return (
    <span className="badge status running">
      <LoaderCircle className="spin" />
      <span className="clip">{say(card.activity) || t("status.running")}</span>
    </span>
  );
}

function Dependent({ card }: Props) {
  const { t } = useTranslation();
  return <Link2 role="img" aria-label={`${t("board.dependsOn")}: ${card.depends_on.join(", ")}`} />;
}

export function Progress({ steps }: { steps: TaskStep[] }) {
  const { t } = useTranslation();
  const done = steps.filter(({ status }) => status === "completed").length;
  return (
    steps.length > 0 && (
      <span className="row hint" role="img" aria-label={t("board.progress", { done, total: steps.length })}>
        <span className="step-bar">
          {steps.map(({ id, status }) => (
            <i key={id} data-step={status} />
          ))}
        </span>
        {done}/{steps.length}
      </span>
    )
  );
}
