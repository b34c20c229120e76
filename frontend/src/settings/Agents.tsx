import { Bot, CircleCheck, FlaskConical, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Config, RosterStatus } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { useBuiltin } from "../i18n/builtin";
import { useProject } from "../project/project";
import { useCommands } from "../shell/commands";
import { Button, ConfirmButton, IconButton } from "../ui/Button";
import { ErrorNote, Loaded, Note } from "../ui/Note";
import { Section } from "../ui/Page";
import { AgentDialog } from "./AgentDialog";
import { Diagnosis } from "./Diagnosis";
import { useSaveSettings } from "./save";

export function Agents({ config }: { config: Config }) {
  const { t } = useTranslation();
  const agents = useApi("Agents", []);
  const offers = useApi("KnownAgents", []).data?.filter(({ name }) => !Object.hasOwn(config.agents, name)) ?? [];
  const save = useSaveSettings();
  const [editing, setEditing] = useState<RosterStatus | "new">();
  useCommands([{ title: t("agents.add"), icon: Plus, run: () => setEditing("new") }]);

  const remove = (name: string) =>
    save.mutate(({ agents: { [name]: _, ...agents }, default_agent }) => ({
      agents,
      default_agent: default_agent === name ? "dsh" : default_agent,
    }));

  return (
    <>
      <Section
        title={t("settings.agents")}
        hint={t("agents.hint")}
        actions={
          <Button icon={Plus} onClick={() => setEditing("new")}>
            {t("agents.add")}
          </Button>
        }
      >
        <ErrorNote error={save.error} />
        <Loaded query={agents}>
          {(agents) => (
            <ul className="card rows">
              {agents.map((agent) => (
                <AgentRow
                  key={agent.name}
                  agent={agent}
                  model={config.agents[agent.name]?.model}
                  onDefault={() => save.mutate(() => ({ default_agent: agent.name }))}
                  onEdit={() => setEditing(agent)}
                  onRemove={Object.hasOwn(config.agents, agent.name) ? () => remove(agent.name) : undefined}
                />
              ))}
            </ul>
          )}
        </Loaded>
      </Section>
      <Section title={t("agents.found")} hint={offers.length === 0 ? t("agents.noneFound") : undefined}>
        {offers.length > 0 && (
          <ul className="card rows">
            {offers.map(({ name, kind, command }) => (
              <li key={name} className="row">
                <Bot />
                <strong>{name}</strong>
                <span className="hint mono clip grow">{command.join(" ")}</span>
                <Button
                  icon={Plus}
                  onClick={() => save.mutate(({ agents }) => ({ agents: { ...agents, [name]: { kind, command } } }))}
                >
                  {t("agents.addKnown", { name })}
                </Button>
              </li>
            ))}
          </ul>
        )}
      </Section>
      <Diagnosis />
      {editing && (
        <AgentDialog
          config={config}
          existing={editing === "new" ? undefined : editing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}

interface RowProps {
  agent: RosterStatus;
  model?: string;
  onDefault: () => void;
  onEdit: () => void;
  onRemove?: () => void;
}

function AgentRow({ agent, model, onDefault, onEdit, onRemove }: RowProps) {
  const { t } = useTranslation();
  const project = useProject();
  const say = useBuiltin();
  const test = useAction(() => api.TestAgent(agent.name, project?.dir ?? ""));
  const about = (action: string) => t("palette.choice", { of: action, name: agent.name });
  useCommands([
    { title: t("agents.edit", { name: agent.name }), icon: Pencil, run: onEdit },
    !agent.default && { title: about(t("agents.makeDefault")), icon: Bot, run: onDefault },
    !!project && agent.available && { title: about(t("agents.test")), icon: FlaskConical, run: () => test.mutate() },
  ]);
  return (
    <li className="stack tight" data-testid={`agent-${agent.name}`}>
      <div className="row">
        <Bot />
        <strong className="clip">{agent.name}</strong>
        <span className="hint clip">{[agent.kind.toUpperCase(), model].filter(Boolean).join(" · ")}</span>
        <span className={agent.available ? "badge status running" : "badge"}>
          {t(agent.available ? "agents.available" : "agents.unavailable")}
        </span>
        {agent.default && <span className="badge">{t("agents.default")}</span>}
        <span className="grow" />
        {!agent.default && (
          <Button variant="quiet" onClick={onDefault}>
            {t("agents.makeDefault")}
          </Button>
        )}
        <Button
          variant="quiet"
          icon={FlaskConical}
          title={t(project ? "agents.testHint" : "project.hint")}
          disabled={!project || !agent.available}
          busy={test.isPending}
          onClick={() => test.mutate()}
        >
          {t("agents.test")}
        </Button>
        <IconButton icon={Pencil} label={t("agents.edit", { name: agent.name })} onClick={onEdit} />
        {onRemove && (
          <ConfirmButton
            variant="quiet"
            className="icon-only"
            icon={Trash2}
            aria-label={t("agents.remove", { name: agent.name })}
            confirm={t("agents.confirmRemove")}
            onConfirm={onRemove}
          />
        )}
      </div>
      {agent.remedy && <p>{say(agent.remedy)}</p>}
      <p className="hint wrap">{say(agent.detail)}</p>
      <ErrorNote error={test.error} />
      {test.data && (
        <Note failed={!test.data.ok} icon={test.data.ok ? CircleCheck : undefined}>
          <strong>{t(test.data.ok ? "agents.testPassed" : "agents.testFailed")}</strong> {say(test.data.detail)}
        </Note>
      )}
    </li>
  );
}
