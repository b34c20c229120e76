import { Archive, Check, Pencil, Pin, PinOff, Play } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Task } from "../api/generated";
import { useApi } from "../api/queries";
import { ReviewPanel } from "../reviews/ReviewPanel";
import { useCommands } from "../shell/commands";
import { Button, ConfirmButton, IconButton } from "../ui/Button";
import { ErrorNote } from "../ui/Note";
import { useStore } from "../ui/store";
import { Tabs } from "../ui/Tabs";
import { Attention } from "./Card";
import { Changes } from "./Changes";
import { DrawerFrame, DrawerPart } from "./DrawerFrame";
import { askedTab, canAdvance, moment, showTask, type Tab, useMove } from "./move";
import { useName } from "./names";
import { Overview } from "./Overview";
import { usePin } from "./pin";
import { Documents, History } from "./Records";
import { EditTask } from "./TaskForms";

export function Drawer({ id }: { id: string }) {
  const { t } = useTranslation();
  const { data: task, error } = useApi("Task", [id]);
  return (
    <DrawerFrame
      card={id}
      label={t("board.task")}
      title={task?.title}
      tools={task && !task.archive && <Tools task={task} />}
    >
      <ErrorNote error={error} />
      {task && (
        <>
          <Standing task={task} />
          <Parts task={task} />
        </>
      )}
    </DrawerFrame>
  );
}

function Tools({ task }: { task: Task }) {
  const { t } = useTranslation();
  const [editing, setEditing] = useState(false);
  const { current, pin } = usePin(task.project);
  const pinned = current === task.id;
  const tools = [
    { title: t("board.edit"), icon: Pencil, run: () => setEditing(true) },
    {
      title: t(pinned ? "board.unpin" : "board.pin"),
      icon: pinned ? PinOff : Pin,
      run: () => pin.mutate(pinned ? "" : task.id),
    },
  ];
  useCommands(tools);
  return (
    <>
      <ErrorNote error={pin.error} />
      {tools.map(({ title, icon, run }) => (
        <IconButton key={title} icon={icon} label={title} onClick={run} />
      ))}
      {editing && <EditTask task={task} onClose={() => setEditing(false)} />}
    </>
  );
}

/** Where the task is on its track, and how to take it further. */
function Standing({ task }: { task: Task }) {
  const { t } = useTranslation();
  const name = useName();
  const move = useMove();
  const next = canAdvance(task)
    ? { title: t("board.advance"), icon: Play, run: () => move.ask({ task: task.id }) }
    : task.archive
      ? undefined
      : task.status === "completed"
        ? { title: t("board.archive"), icon: Archive, run: () => move.ask({ task: task.id, to: "archived" }) }
        : task.needs === "close" && {
            title: t("board.complete"),
            icon: Check,
            run: () => move.ask({ task: task.id, to: "completed" }),
          };
  useCommands([next]);
  const skippable = task.stages.some(({ planning, status }) => planning && status !== "done" && status !== "skipped");
  return (
    <div className="stack tight standing">
      <div className="row">
        <span className="muted clip" data-testid="standing">
          {name("kind", task.type)} · {task.archive ? t("board.archived") : name("column", task.column)}
        </span>
        <Attention card={task} />
        <span className="push" />
        {skippable && task.status === "planning" && canAdvance(task) && (
          <ConfirmButton
            variant="quiet"
            confirm={t("board.skipConfirm")}
            onConfirm={() => move.ask({ task: task.id, skip_planning: true })}
          >
            {t("board.skip")}
          </ConfirmButton>
        )}
        {next && (
          <Button
            variant={task.needs === "close" ? undefined : "primary"}
            icon={next.icon}
            busy={move.busy}
            onClick={next.run}
            data-testid="next"
          >
            {next.title}
          </Button>
        )}
      </div>
      {task.stages.length > 0 && (
        <ol className="stage-track" aria-label={t("board.stages")}>
          {task.stages.map(({ id, status }) => (
            <li key={id} className="clip" data-stage={status} aria-current={status === "current" && "step"}>
              {name("stage", id)}
            </li>
          ))}
        </ol>
      )}
      <ErrorNote error={move.error} />
      {move.dialog}
    </div>
  );
}

/** The tab on which a person is needed. A sign-off is given at its step. */
function pressingTab({ needs, waiting, steps }: Task): Tab {
  const signOff = steps.some((step) => step.review && step.status === "verifying" && step.verification === "human");
  if (needs === "review" && waiting.length > 0 && !signOff) return "review";
  return needs === "close" ? "changes" : "steps";
}

function Parts({ task }: { task: Task }) {
  const name = useName();
  const asked = useStore(askedTab);
  const review = task.waiting[0];
  const tabs = (["steps", review && "review", "changes", task.folder && "documents", "history"] as const).filter(
    (tab) => !!tab,
  );
  const tab = asked?.at === moment(task) && tabs.includes(asked.tab) ? asked.tab : pressingTab(task);
  return (
    <Tabs tabs={tabs.map((id) => [id, name("tab", id)])} selected={tab} onSelect={(tab) => showTask(task, tab)}>
      {tab === "review" && review ? (
        <ReviewPanel key={review.id} id={review.id} onDecided={() => askedTab.set(undefined)} />
      ) : (
        <DrawerPart key={tab} label={name("tab", tab)}>
          {tab === "steps" && <Overview task={task} />}
          {tab === "changes" && <Changes task={task} />}
          {tab === "documents" && <Documents task={task} />}
          {tab === "history" && <History task={task} />}
        </DrawerPart>
      )}
    </Tabs>
  );
}
