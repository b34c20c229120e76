import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Config, RosterStatus } from "../api/generated";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Field, Form, Input, Select, TextArea } from "../ui/Form";
import { ErrorNote } from "../ui/Note";
import { PathInput } from "../ui/PathInput";
import { ModelInput } from "./ModelInput";
import { useSaveSettings } from "./save";

export function AgentDialog({
  config,
  existing,
  onClose,
}: {
  config: Config;
  existing?: RosterStatus;
  onClose: () => void;
}) {
  const { t } = useTranslation();
  const saved = existing && config.agents[existing.name];
  const [name, setName] = useState(existing?.name ?? "");
  const [kind, setKind] = useState(existing?.kind ?? "acp");
  const [program, setProgram] = useState(saved?.command?.[0] ?? "");
  const [args, setArgs] = useState(saved?.command?.slice(1).join("\n") ?? "");
  const [url, setUrl] = useState(saved?.url ?? "");
  const [model, setModel] = useState(saved?.model ?? "");
  const save = useSaveSettings();
  const dsh = kind === "dsh";

  function submit() {
    const key = name.trim();
    const command = [program, ...args.split("\n")].map((word) => word.trim()).filter(Boolean);
    const agent = { kind, command, url: dsh ? url.trim() : "", model: model.trim() };
    save.mutate(
      ({ agents }) => {
        if (!existing && Object.hasOwn(agents, key)) throw new Error(t("agents.taken", { name: key }));
        return { agents: { ...agents, [key]: agent } };
      },
      { onSuccess: onClose },
    );
  }

  return (
    <Dialog title={existing ? t("agents.edit", { name }) : t("agents.add")} onClose={onClose}>
      <Form className="stack" onSubmit={submit}>
        <div className="columns">
          <Field label={t("agents.name")}>
            <Input required disabled={!!existing} value={name} onValue={setName} />
          </Field>
          <Field label={t("agents.kind")}>
            <Select
              options={[
                ["acp", "Agent Client Protocol"],
                ["dsh", "DeepSeek Harness"],
              ]}
              value={kind}
              onValue={setKind}
            />
          </Field>
        </div>
        <Field label={t("agents.program")} hint={dsh ? t("agents.dshProgram") : undefined}>
          <PathInput
            kind="file"
            dialogTitle={t("agents.programDialog")}
            required={!dsh}
            value={program}
            onValue={setProgram}
          />
        </Field>
        <Field label={t("agents.arguments")} hint={t("run.onePerLine")}>
          <TextArea rows={3} className="mono" value={args} onValue={setArgs} />
        </Field>
        {dsh && (
          <Field label={t("agents.url")} hint={t("agents.urlHint")}>
            <Input className="mono" placeholder="http://127.0.0.1:3080" value={url} onValue={setUrl} />
          </Field>
        )}
        <Field label={t("common.model")}>
          <ModelInput agent={existing?.name} placeholder={t("agents.ownModel")} value={model} onValue={setModel} />
        </Field>
        <ErrorNote error={save.error} />
        <DialogActions submit={t("common.save")} busy={save.isPending} onCancel={onClose} />
      </Form>
    </Dialog>
  );
}
