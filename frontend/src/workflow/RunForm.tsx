import { Drama, Play } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Workflow } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { useProject } from "../project/project";
import { links, navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { Choice, Field, Form, Select, TextArea } from "../ui/Form";
import { ErrorNote, Note } from "../ui/Note";
import { PathInput } from "../ui/PathInput";
import { useDraft } from "../ui/store";
import { givenInputs, RunInputField } from "./RunInputField";

export function RunForm({ workflow }: { workflow: Workflow }) {
  const { t } = useTranslation();
  const project = useProject();
  const agents = useApi("Agents", []).data ?? [];
  const [request, setRequest] = useDraft(`request ${workflow.ref}`, "");
  const [typed, setTyped] = useDraft<Record<string, string>>(`inputs ${workflow.ref}`, {});
  const [otherDir, setOtherDir] = useState<string>();
  const [agentName, setAgentName] = useState("");
  const [rehearse, setRehearse] = useState(false);
  const [paused, setPaused] = useState(false);

  const dir = otherDir ?? (workflow.workdir || project?.dir || "");
  const agent = agents.find((agent) => (agentName ? agent.name === agentName : agent.default));

  // The host starts while the person types. If it cannot, the run says why.
  const toWarm = request !== "" && !rehearse && agent?.available && agent.name;
  useEffect(() => {
    if (toWarm) api.Warm(toWarm).catch(console.warn);
  }, [toWarm]);

  const run = useAction(async () => {
    const id = await api.Run({
      workflow: workflow.ref,
      dir: dir === workflow.workdir ? "" : dir.trim(), // Go knows what a relative workdir is relative to
      request,
      inputs: givenInputs(workflow.inputs, typed),
      agent: agentName,
      rehearse,
      paused,
    });
    setRequest("");
    navigate(links.execution(id));
  });

  return (
    <Form className="column" aria-label={t("run.run")} onSubmit={run.mutate}>
      <div className="scroll padded stack">
        {workflow.description && <p className="muted">{workflow.description}</p>}
        <Field label={t("run.request")}>
          <TextArea
            rows={5}
            autoFocus
            placeholder={t("run.requestHint")}
            data-testid="request"
            value={request}
            onValue={setRequest}
          />
        </Field>
        {workflow.inputs.map((input) => (
          <RunInputField
            key={input.name}
            input={input}
            required={input.required && !rehearse}
            value={typed[input.name] ?? input.default ?? ""}
            onValue={(value) => setTyped({ ...typed, [input.name]: value })}
          />
        ))}
        <Field label={t("common.folder")}>
          <PathInput
            kind="folder"
            dialogTitle={t("project.dialog")}
            required={!rehearse}
            value={dir}
            onValue={setOtherDir}
          />
        </Field>
        <Field label={t("common.agent")}>
          <Select
            disabled={rehearse}
            value={agent?.name ?? ""}
            onValue={setAgentName}
            options={agents.map(({ name, available }) => [name, available ? name : t("run.unavailable", { name })])}
          />
        </Field>
        {agent && !agent.available && !rehearse && <Note>{agent.remedy}</Note>}
        <Choice
          label={t("run.rehearse")}
          hint={t("run.rehearseHint")}
          data-testid="rehearse"
          checked={rehearse}
          onChecked={setRehearse}
        />
        <Choice label={t("run.paused")} checked={paused} onChecked={setPaused} />
      </div>
      <footer className="footer stack">
        <ErrorNote error={run.error} />
        <Button type="submit" variant="primary" icon={rehearse ? Drama : Play} busy={run.isPending} data-testid="run">
          {t(rehearse ? "run.startRehearsal" : "run.run")}
        </Button>
      </footer>
    </Form>
  );
}
