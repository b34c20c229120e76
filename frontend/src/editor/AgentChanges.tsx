import { Bot } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { useApi } from "../api/queries";
import { useCommands } from "../shell/commands";
import { Button } from "../ui/Button";
import { AgentChangeDialog, asShown, EnableDialog } from "../workflow/AgentChange";
import { useOpenDraft, useSession } from "./session";

/** Says that the draft, or its saved workflow, holds an agent's changes which wait for a person. */
export function AgentChanges() {
  const { t } = useTranslation();
  const session = useSession();
  const { unkept, unseen, origin } = useOpenDraft();
  const [shown, show] = useState<"keep" | "enable">();
  function close() {
    show(undefined);
    void session.send(() => api.SyncDraft(session.id, -1));
  }
  const undo = () => api.StopDescribing(session.id).then(() => session.send(() => api.UndoAgentChanges(session.id)));
  const actions = unkept
    ? [
        { title: t("builder.undo"), icon: Bot, run: undo },
        { title: t("builder.reviewAndKeep"), icon: Bot, run: () => show("keep") },
      ]
    : [{ title: t("builder.reviewAndEnable"), icon: Bot, run: () => show("enable") }];
  useCommands(unkept || unseen ? actions : []);
  return (
    <>
      {(unkept || unseen) && (
        <div className="conflict row" role="status" data-testid="agent-changes">
          <Bot />
          <span className="grow">{t(unkept ? "builder.unkept" : "builder.unseen")}</span>
          {actions.map(({ title, run }) => (
            <Button key={title} onClick={run}>
              {title}
            </Button>
          ))}
        </div>
      )}
      {shown === "keep" && <KeepDialog id={session.id} onClose={close} />}
      {shown === "enable" && <EnableDialog id={origin} onClose={close} />}
    </>
  );
}

function KeepDialog({ id, onClose }: { id: string; onClose(): void }) {
  const { t } = useTranslation();
  return (
    <AgentChangeDialog
      query={useApi("DraftChange", [id], asShown)}
      words={({ name }) => ({ title: t("builder.keepTitle", { name }), submit: t("builder.keep") })}
      accept={(version) => api.KeepAgentChanges(id, version)}
      onClose={onClose}
    />
  );
}
