import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Config, DeliveryTeam, Player } from "../api/generated";
import { useApi } from "../api/queries";
import { roles, stages, useDeliveryName } from "../delivery/names";
import { useCommands } from "../shell/commands";
import { Button, IconButton } from "../ui/Button";
import { Choice, Field, Form, Input, Select } from "../ui/Form";
import { Section } from "../ui/Page";
import { ModelInput } from "./ModelInput";
import { SaveBar } from "./SaveBar";
import { useSaveSettings } from "./save";

type Row = DeliveryTeam & { id: number; name: string };

const builtIn = "dev";
const needed = ["prd", "dev"];
const blank: DeliveryTeam = { description: "", stages: [], roles: {} };

/** The file may spell stages and roles in any case. */
function rowsOf(teams: Config["teams"]): Row[] {
  return Object.entries({ [builtIn]: blank, ...teams }).map(([name, team], id) => ({
    id,
    name,
    description: team.description,
    stages: (team.stages ?? []).map((stage) => stage.toLowerCase()),
    roles: Object.fromEntries(Object.entries(team.roles ?? {}).map(([role, player]) => [role.toLowerCase(), player])),
  }));
}

function teamOf({ description, stages, roles }: Row): DeliveryTeam {
  const cast = Object.entries(roles).map(
    ([role, { agent, model }]) => [role, { agent, model: model?.trim() }] as const,
  );
  return {
    description: description.trim(),
    stages,
    roles: Object.fromEntries(cast.filter(([, { agent, model }]) => agent || model)),
  };
}

export function Teams({ config }: { config: Config }) {
  const { t } = useTranslation();
  const [draft, setDraft] = useState<Row[]>();
  const rows = draft ?? rowsOf(config.teams);
  const add = () => setDraft([...rows, { ...blank, id: (rows.at(-1)?.id ?? 0) + 1, name: "" }]);
  useCommands([{ title: t("teams.add"), icon: Plus, run: add }]);

  const save = useSaveSettings();
  function submit() {
    save.mutate(
      () => {
        const teams = Object.fromEntries(rows.map((row) => [row.name.trim(), teamOf(row)]));
        if (Object.keys(teams).length < rows.length) throw new Error(t("teams.twice"));
        if (JSON.stringify(teams[builtIn]) === JSON.stringify(blank)) delete teams[builtIn];
        return { teams };
      },
      { onSuccess: () => setDraft(undefined) },
    );
  }

  return (
    <Section
      title={t("settings.teams")}
      hint={t("teams.hint")}
      actions={
        <Button icon={Plus} onClick={add}>
          {t("teams.add")}
        </Button>
      }
    >
      <Form className="stack" onSubmit={submit}>
        {rows.map((row) => (
          <Team
            key={row.id}
            row={row}
            onChange={(to) => setDraft(rows.map((other) => (other === row ? { ...row, ...to } : other)))}
            onRemove={row.id === 0 ? undefined : () => setDraft(rows.filter((other) => other !== row))}
          />
        ))}
        <SaveBar save={save} changed={draft !== undefined} />
      </Form>
    </Section>
  );
}

interface TeamProps {
  row: Row;
  onChange: (change: Partial<Row>) => void;
  /** The built-in team has none, and keeps its name. */
  onRemove?: () => void;
}

function Team({ row, onChange, onRemove }: TeamProps) {
  const { t } = useTranslation();
  const name = useDeliveryName();
  const agents = useApi("Agents", []).data?.map(({ name }) => name) ?? [];
  const has = (stage: string) => row.stages.length === 0 || needed.includes(stage) || row.stages.includes(stage);
  function take(stage: string, on: boolean) {
    const taken = stages.filter((other) => (other === stage ? on : has(other)));
    onChange({ stages: taken.length === stages.length ? [] : taken });
  }
  const cast = (role: string, to: Player) =>
    onChange({ roles: { ...row.roles, [role]: { ...row.roles[role], ...to } } });
  const [staffed] = useState(Object.keys(row.roles).length > 0 || !row.name);
  return (
    <fieldset className="card padded stack" aria-label={row.name || t("teams.add")} data-testid="team">
      <div className="team-head">
        <Field label={t("editor.keys.name")}>
          <Input
            required
            autoFocus={!row.name}
            readOnly={!onRemove}
            value={row.name}
            onValue={(name) => onChange({ name })}
          />
        </Field>
        <Field label={t("board.description")}>
          <Input value={row.description} onValue={(description) => onChange({ description })} />
        </Field>
        {onRemove && <IconButton icon={Trash2} label={t("common.delete")} onClick={onRemove} />}
      </div>
      <fieldset className="field">
        <legend>{t("board.stages")}</legend>
        <div className="row wrapping team-stages">
          {stages.map((stage) => (
            <Choice
              key={stage}
              label={name("stage", stage)}
              disabled={needed.includes(stage) || (stage === "review" && !has("tech"))}
              checked={has(stage) && (stage !== "review" || has("tech"))}
              onChecked={(on) => take(stage, on)}
            />
          ))}
        </div>
      </fieldset>
      <details open={staffed}>
        <summary>{t("teams.roles")}</summary>
        <div className="team-roles">
          {roles.map((role) => {
            const { agent = "", model = "" } = row.roles[role] ?? {};
            const label = name("role", role);
            return (
              <div key={role} className="contents">
                <span className="muted">{label}</span>
                <Select
                  aria-label={t("palette.choice", { of: label, name: t("common.agent") })}
                  options={[["", t("teams.anyAgent")], ...agents]}
                  value={agent}
                  onValue={(agent) => cast(role, { agent })}
                />
                <ModelInput
                  agent={agent}
                  aria-label={t("palette.choice", { of: label, name: t("common.model") })}
                  placeholder={t("teams.anyModel")}
                  value={model}
                  onValue={(model) => cast(role, { model })}
                />
              </div>
            );
          })}
        </div>
      </details>
    </fieldset>
  );
}
