import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { TaskCard, TaskMove } from "../api/generated";
import { useAction } from "../api/queries";
import { links, navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { createStore } from "../ui/store";
import { Gate } from "./Gate";

export type Tab = "steps" | "review" | "changes" | "documents" | "history";

/** The drawer's tab that was asked for. It holds until the task moves on, or another is opened. */
export const askedTab = createStore<{ at: string; tab: Tab } | undefined>(undefined);

export const moment = ({ id, needs, column, archive }: TaskCard) => [id, needs, column, archive].join();

export function showTask(task: TaskCard, tab: Tab) {
  askedTab.set({ at: moment(task), tab });
  navigate(links.task(task.id));
}

export const canAdvance = ({ status, needs, execution_status }: TaskCard) =>
  status !== "completed" && (needs === "resume" || (!needs && execution_status !== "running"));

const openedByAdvancing = ["plan", "stages", "steps_incomplete"];
const openedByCommitting = ["git_dirty", "branch"];

/** Asks for moves. Render `dialog`, which explains a forbidden one and offers its remedies. */
export function useMove() {
  const { t } = useTranslation();
  const move = useAction((request: TaskMove) => api.MoveTask(request));
  const { task, gate } = move.data ?? {};
  const remedy = (label: string, run: () => void) => (
    <Button
      variant="primary"
      onClick={() => {
        move.reset();
        run();
      }}
    >
      {label}
    </Button>
  );

  return {
    ask: move.mutate,
    busy: move.isPending,
    error: move.error,
    dialog: task && gate && (
      <Dialog title={t("board.forbidden")} onClose={move.reset}>
        <div className="stack">
          <p className="muted wrap">{task.title}</p>
          <Gate gate={gate} />
          <div className="row end">
            <Button onClick={move.reset}>{t("common.close")}</Button>
            {gate.name === "plan" && (
              <Button onClick={() => move.mutate({ task: task.id, skip_planning: true })}>{t("board.skip")}</Button>
            )}
            {gate.review
              ? remedy(t("board.openReview"), () => showTask(task, "review"))
              : openedByCommitting.includes(gate.name)
                ? remedy(t("board.seeChanges"), () => showTask(task, "changes"))
                : openedByAdvancing.includes(gate.name) && canAdvance(task)
                  ? remedy(t("board.advance"), () => move.mutate({ task: task.id }))
                  : remedy(t("board.openTask"), () => showTask(task, "steps"))}
          </div>
        </div>
      </Dialog>
    ),
  };
}
