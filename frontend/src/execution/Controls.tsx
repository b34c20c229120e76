import { CircleStop, Pause, Play, StepForward, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Execution } from "../api/generated";
import { useAction } from "../api/queries";
import { links, navigate } from "../shell/route";
import { Button, ConfirmButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ErrorNote } from "../ui/Note";
import { ReworkButton } from "./Rework";

export function Controls({ execution }: { execution: Execution }) {
  const { t } = useTranslation();
  const { id, status } = execution;
  const control = useAction((act: () => Promise<unknown>) => act());
  const resume = async () => navigate(links.execution(await api.Resume(id)));
  const remove = () => api.Delete([id]).then(() => navigate(links.workbench));
  const held = status === "paused" || status === "interrupted";

  return (
    <>
      {(status === "running" || status === "waiting") && (
        <Button icon={Pause} data-testid="pause" onClick={() => control.mutate(() => api.Pause(id))}>
          {t("execution.pause")}
        </Button>
      )}
      {(held || status === "failed" || status === "stopped") && (
        <Button
          icon={Play}
          variant={held ? "primary" : undefined}
          title={held ? undefined : t("execution.resumeEnded")}
          disabled={control.isPending}
          data-testid="resume"
          onClick={() => control.mutate(resume)}
        >
          {t("execution.resume")}
        </Button>
      )}
      {held && (
        <Button icon={StepForward} data-testid="step" onClick={() => control.mutate(() => api.Step(id))}>
          {t("execution.step")}
        </Button>
      )}
      {execution.ended_at ? (
        <>
          <ReworkButton execution={execution} />
          <ConfirmButton
            key="delete"
            icon={Trash2}
            confirm={t("execution.confirmDelete")}
            data-testid="delete"
            onConfirm={() => control.mutate(remove)}
          >
            {t("common.delete")}
          </ConfirmButton>
        </>
      ) : (
        <ConfirmButton
          key="stop"
          icon={CircleStop}
          confirm={t("execution.confirmStop")}
          data-testid="stop"
          onConfirm={() => control.mutate(() => api.Stop(id))}
        >
          {t("execution.stop")}
        </ConfirmButton>
      )}
      {control.error && (
        <Dialog title={t("execution.refused")} onClose={control.reset}>
          <div className="stack">
            <ErrorNote error={control.error} />
            <div className="row end">
              <Button onClick={control.reset}>{t("common.close")}</Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
