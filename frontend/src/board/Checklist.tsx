import { Pin, PinOff, Play } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Task } from "../api/generated";
import { useApi } from "../api/queries";
import { links } from "../shell/route";
import { Button, IconButton } from "../ui/Button";
import { ErrorNote } from "../ui/Note";
import { Attention, Progress } from "./Card";
import { Criteria } from "./Criteria";
import { canAdvance, useMove } from "./move";
import { useName } from "./names";
import { usePin } from "./pin";
import { activeStep, StepItem } from "./Steps";

const mostOthers = 5;

/** The popover's content: the current task, and others to pin in its place. */
export function Checklist({ dir, task }: { dir: string; task?: Task }) {
  const { t } = useTranslation();
  const name = useName();
  const { pin } = usePin(dir);
  const board = useApi("Board", [{ dir, limit: mostOthers }]).data;
  const others = board?.cards.filter(({ id, status }) => id !== task?.id && status !== "completed") ?? [];
  return (
    <>
      {task && <Current task={task} onUnpin={() => pin.mutate("")} />}
      <ErrorNote error={pin.error} />
      <div className="inset">
        {others.slice(0, mostOthers).map(({ id, title, column }) => (
          <button key={id} type="button" className="item" title={t("board.pin")} onClick={() => pin.mutate(id)}>
            <Pin />
            <span className="clip grow">{title}</span>
            <span className="hint fixed">{name("column", column)}</span>
          </button>
        ))}
        <a className="item muted" href={links.board}>
          {t("board.openBoard")}
        </a>
      </div>
    </>
  );
}

function Current({ task, onUnpin }: { task: Task; onUnpin: () => void }) {
  const { t } = useTranslation();
  const name = useName();
  const move = useMove();
  const active = activeStep(task.steps);
  return (
    <div className="stack padded">
      <div className="row">
        <div className="grow">
          <h2 className="task-title">{task.title}</h2>
          <p className="hint">
            {name("kind", task.type)} · {task.stage ? name("stage", task.stage) : name("column", task.column)}
          </p>
        </div>
        <IconButton icon={PinOff} label={t("board.unpin")} onClick={onUnpin} />
      </div>
      <Progress steps={task.steps} />
      {task.steps.length > 0 && (
        <ul className="steps">
          {task.steps.map((step) => (
            <StepItem key={step.id} step={step} active={step === active}>
              {step === active && <Criteria step={step} />}
            </StepItem>
          ))}
        </ul>
      )}
      <ErrorNote error={move.error} />
      <div className="row">
        <Attention card={task} />
        <a className="button push" href={links.task(task.id)}>
          {t("board.openTask")}
        </a>
        {canAdvance(task) && (
          <Button variant="primary" icon={Play} busy={move.busy} onClick={() => move.ask({ task: task.id })}>
            {t("board.advance")}
          </Button>
        )}
      </div>
      {move.dialog}
    </div>
  );
}
