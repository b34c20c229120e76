import "./run.css";
import clsx from "clsx";
import { Drama, Play } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, inWindow } from "../api/client";
import type { BranchRequest, Workflow } from "../api/generated";
import { reload, useAction, useApi } from "../api/queries";
import { useBuiltin, useBuiltinName } from "../i18n/builtin";
import { useProject } from "../project/project";
import { links, navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { Choice, Field, Form, Select, TextArea } from "../ui/Form";
import { ErrorNote, Note } from "../ui/Note";
import { PathInput } from "../ui/PathInput";
import { useWriting } from "../ui/store";
import { placeDropped } from "./dropped";
import { RunBranch } from "./RunBranch";
import { givenInputs, RunInputField } from "./RunInputField";
import { useFileDrop } from "./useFileDrop";

export function RunForm({ workflow }: { workflow: Workflow }) {
  const { t } = useTranslation();
  const say = useBuiltin();
  const describe = useBuiltinName();
  const project = useProject();
  const agents = useApi("Agents", []).data ?? [];
  const [request, setRequest] = useWriting(`request ${workflow.ref}`, "");
  const [typed, setTyped] = useWriting<Record<string, string>>(`inputs ${workflow.ref}`, {});
  const [otherDir, setOtherDir] = useState<string>();
  const [agentName, setAgentName] = useState("");
  const [rehearse, setRehearse] = useState(false);
  const [paused, setPaused] = useState(false);
  const [branch, setBranch] = useState<BranchRequest>();
  const [pathless, setPathless] = useState(false);

  const dropping = useFileDrop((paths, on) => {
    setPathless(paths.length === 0);
    if (paths.length === 0) return;
    const input = on?.closest<HTMLElement>("[data-input]")?.dataset.input;
    const placed = placeDropped({ request, typed }, workflow.inputs, paths, input);
    setRequest(placed.request);
    setTyped(placed.typed);
  });

  const dir = otherDir ?? (workflow.workdir || project?.dir || "");
  const agent = agents.find((agent) => (agentName ? agent.name === agentName : agent.default));

  // The host starts while the person types. If it cannot, the run says why.
  const toWarm = request !== "" && !rehearse && agent?.available && agent.name;
  useEffect(() => {
    if (toWarm) api.Warm(toWarm).catch(console.warn);
  }, [toWarm]);

  const run = useAction(async () => {
    const id = await api
      .Run({
        workflow: workflow.ref,
        dir: dir === workflow.workdir ? "" : dir.trim(), // Go knows what a relative workdir is relative to
        request,
        inputs: givenInputs(workflow.inputs, typed),
        agent: agentName,
        rehearse,
        paused,
        branch: rehearse ? undefined : branch,
      })
      .catch(async (error) => {
        await reload("Repository"); // there may be edits to ask about by now
        throw error;
      });
    setRequest("");
    navigate(links.execution(id));
  });

  return (
    <Form className={clsx("column run-form", { dropping })} aria-label={t("run.run")} onSubmit={run.mutate}>
      <div className="scroll padded stack">
        {workflow.description && <p className="muted">{describe(workflow.description)}</p>}
        <Field label={t("run.request")} hint={inWindow ? t("drop.hint") : undefined}>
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
          <div key={input.name} className="stack tight" data-input={input.name}>
            <RunInputField
              input={{ ...input, label: describe(input.label) }}
              required={input.required && !rehearse}
              value={typed[input.name] ?? input.default ?? ""}
              onValue={(value) => setTyped({ ...typed, [input.name]: value })}
            />
          </div>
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
        {agent && !agent.available && !rehearse && <Note>{say(agent.remedy)}</Note>}
        {!rehearse && <RunBranch dir={dir.trim()} branch={branch} onBranch={setBranch} />}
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
        {pathless && <Note>{t(inWindow ? "drop.notFiles" : "drop.browser")}</Note>}
        <ErrorNote error={run.error} />
        <Button type="submit" variant="primary" icon={rehearse ? Drama : Play} busy={run.isPending} data-testid="run">
          {t(rehearse ? "run.startRehearsal" : "run.run")}
        </Button>
      </footer>
    </Form>
  );
}
