import { CircleStop, type LucideIcon, Pause, Play, StepForward, Trash2 } from "lucide-react";
import { useRef } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Execution } from "../api/generated";
import { useAction } from "../api/queries";
import { useCommands } from "../shell/commands";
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
  const offer = (key: "pause" | "resume" | "step", icon: LucideIcon, act: () => Promise<unknown>) => ({
    key,
    icon,
    title: t(`execution.${key}`),
    run: () => control.mutate(act),
  });
  const offers = [
    (status === "running" || status === "waiting") && offer("pause", Pause, () => api.Pause(id)),
    (held || status === "failed" || status === "stopped") && offer("resume", Play, resume),
    held && offer("step", StepForward, () => api.Step(id)),
  ].filter((offer) => offer !== false);

  const stop = useAction(() => api.Stop(id));
  // From the palette, too, it takes a second press.
  const final = useRef<HTMLButtonElement>(null);
  const arm = () => {
    final.current?.focus();
    final.current?.click();
  };
  useCommands([
    ...offers,
    execution.ended_at
      ? { title: t("timeline.delete"), icon: Trash2, run: arm }
      : { title: t("execution.stop"), icon: CircleStop, run: arm },
  ]);
  const refused = control.error ? control : stop;

  return (
    <>
      {offers.map(({ key, icon, title, run }) => (
        <Button
          key={key}
          icon={icon}
          variant={key === "resume" && held ? "primary" : undefined}
          title={execution.ended_at ? t("execution.resumeEnded") : undefined}
          disabled={key === "resume" && control.isPending}
          data-testid={key}
          onClick={run}
        >
          {title}
        </Button>
      ))}
      {execution.ended_at ? (
        <>
          <ReworkButton execution={execution} />
          <ConfirmButton
            key="delete"
            ref={final}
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
          ref={final}
          busy={stop.isPending || stop.isSuccess}
          icon={CircleStop}
          confirm={t("execution.confirmStop")}
          data-testid="stop"
          onConfirm={stop.mutate}
        >
          {t(stop.isPending || stop.isSuccess ? "timeline.stopping" : "execution.stop")}
        </ConfirmButton>
      )}
      {refused.error && (
        <Dialog title={t("execution.refused")} onClose={refused.reset}>
          <div className="stack">
            <ErrorNote error={refused.error} />
            <div className="row end">
              <Button onClick={refused.reset}>{t("common.close")}</Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
