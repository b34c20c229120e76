import { FolderOpen } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api, inWindow } from "../api/client";
import type { Execution } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { useCommands } from "../shell/commands";
import { Button } from "../ui/Button";
import { ErrorNote, Loaded } from "../ui/Note";
import { Section } from "../ui/Page";
import { statusOf } from "./attempt";
import type { Focus } from "./focus";
import { useNodeName } from "./revision";
import { Versions } from "./Versions";

/** What an ended execution gave: what reached End, or else where it got to. */
export function Result({ execution, onPick }: { execution: Execution; onPick: (focus: Focus) => void }) {
  const { t } = useTranslation();
  const nameOf = useNodeName(execution);
  const result = useApi("Result", [execution.id], { staleTime: Infinity });
  const show = useAction(() => api.ShowExecution(execution.id));
  const hasFolder = inWindow && !execution.rehearsal && execution.branch?.status !== "closed";
  useCommands([hasFolder && { title: t("result.showFolder"), icon: FolderOpen, run: () => show.mutate() }]);
  const { attempts, status } = execution;
  const last = (status === "failed" && attempts.findLast((one) => statusOf(one) === "failed")) || attempts.at(-1);

  return (
    <Section
      title={t("execution.result")}
      actions={
        hasFolder && (
          <Button variant="quiet" icon={FolderOpen} onClick={() => show.mutate()}>
            {t("result.showFolder")}
          </Button>
        )
      }
    >
      <ErrorNote error={show.error} />
      <div className="stack" data-testid="result">
        <Loaded query={result}>
          {(artifacts) =>
            artifacts.length > 0 ? (
              <Versions execution={execution.id} artifacts={artifacts} />
            ) : (
              <div className="card padded row">
                <span className="muted grow">{t(status === "completed" ? "result.empty" : "result.none")}</span>
                {last && (
                  <Button onClick={() => onPick({ attempt: last.number })}>
                    {t("result.open", { node: nameOf(last.node) })}
                  </Button>
                )}
              </div>
            )
          }
        </Loaded>
      </div>
    </Section>
  );
}
