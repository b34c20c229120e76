import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Task } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { useBuiltin } from "../i18n/builtin";
import { links, navigate } from "../shell/route";
import { ConfirmButton } from "../ui/Button";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Choice, Field, Form, Input, Select, TextArea } from "../ui/Form";
import { ErrorNote } from "../ui/Note";
import { useDraft } from "../ui/store";
import { Dependencies } from "./Dependencies";
import { kinds, useName } from "./names";

type Values = Pick<Task, "title" | "description" | "mode" | "depends_on" | "auto_start">;

const blank = {
  type: "feat",
  workflow: "",
  title: "",
  description: "",
  mode: "standard",
  depends_on: [] as string[],
  auto_start: false,
};

export function NewTask({ dir, onClose }: { dir: string; onClose: () => void }) {
  const { t } = useTranslation();
  const name = useName();
  const [draft, setDraft] = useDraft(`new task ${dir}`, blank);
  const change = (values: Partial<typeof blank>) => setDraft({ ...draft, ...values });
  const plain = draft.type === "card";
  const create = useAction(async () => {
    const { id } = await api.NewTask({ ...draft, dir, workflow: plain ? draft.workflow : "" });
    setDraft(blank);
    onClose();
    navigate(links.task(id));
  });
  return (
    <Dialog title={t("board.new")} onClose={onClose}>
      <Form className="stack" onSubmit={() => create.mutate()}>
        <Fields dir={dir} values={draft} onChange={change}>
          <div className="columns">
            <Field label={t("board.kindLabel")}>
              <Select
                value={draft.type}
                onValue={(type) => change({ type })}
                options={kinds.map((kind) => [kind, name("kind", kind)])}
              />
            </Field>
            {plain ? (
              <WorkflowField dir={dir} value={draft.workflow} onValue={(workflow) => change({ workflow })} />
            ) : (
              <ModeField value={draft.mode} onValue={(mode) => change({ mode })} />
            )}
          </div>
        </Fields>
        <ErrorNote error={create.error} />
        <DialogActions submit={t("board.create")} busy={create.isPending} onCancel={onClose} />
      </Form>
    </Dialog>
  );
}

export function EditTask({ task, onClose }: { task: Task; onClose: () => void }) {
  const { t } = useTranslation();
  // Only what a person changed is sent, so that a change made elsewhere meanwhile survives.
  const [edits, setEdits] = useState<Partial<Values>>({});
  const change = (values: Partial<Values>) => setEdits({ ...edits, ...values });
  const values = { ...task, ...edits };
  const save = useAction(() => api.EditTask({ task: task.id, ...edits }).then(onClose));
  const remove = useAction(() => api.DeleteTask(task.id).then(() => navigate(links.board)));
  const unstarted = task.column === "backlog";
  return (
    <Dialog title={t("board.edit")} onClose={onClose}>
      <Form className="stack" onSubmit={() => save.mutate()}>
        <Fields dir={task.project} own={task.slug} values={values} onChange={change}>
          {unstarted && task.folder && <ModeField value={values.mode} onValue={(mode) => change({ mode })} />}
        </Fields>
        <ErrorNote error={save.error ?? remove.error} />
        <div className="row">
          {(unstarted || task.problem) && (
            <ConfirmButton confirm={t("board.deleteConfirm")} onConfirm={() => remove.mutate()}>
              {t("common.delete")}
            </ConfirmButton>
          )}
          <span className="push" />
          <DialogActions submit={t("common.save")} busy={save.isPending} onCancel={onClose} />
        </div>
      </Form>
    </Dialog>
  );
}

interface FieldsProps {
  dir: string;
  own?: string;
  values: Values;
  onChange: (values: Partial<Values>) => void;
  children: ReactNode;
}

function Fields({ dir, own, values, onChange, children }: FieldsProps) {
  const { t } = useTranslation();
  return (
    <>
      <Field label={t("board.titleLabel")}>
        <Input required value={values.title} onValue={(title) => onChange({ title })} />
      </Field>
      <Field label={t("board.description")}>
        <TextArea rows={3} value={values.description} onValue={(description) => onChange({ description })} />
      </Field>
      {children}
      <Dependencies dir={dir} own={own} slugs={values.depends_on} onChange={(depends_on) => onChange({ depends_on })} />
      <Choice
        label={t("board.autoStart")}
        checked={values.auto_start}
        onChecked={(auto_start) => onChange({ auto_start })}
      />
    </>
  );
}

interface Chooser {
  value: string;
  onValue: (value: string) => void;
}

function ModeField(chooser: Chooser) {
  const { t } = useTranslation();
  const name = useName();
  return (
    <Field label={t("board.modeLabel")} hint={name("modeHint", chooser.value)}>
      <Select {...chooser} options={["standard", "quick"].map((mode) => [mode, name("mode", mode)])} />
    </Field>
  );
}

function WorkflowField({ dir, ...chooser }: Chooser & { dir: string }) {
  const { t } = useTranslation();
  const say = useBuiltin();
  const options = [
    ["", ""],
    ...(useApi("ProjectWorkflows", [dir]).data ?? []).map(({ path, name }) => [path, name]),
    ...(useApi("Workflows", []).data ?? []).map(({ id, name }) => [id, name]),
    ...(useApi("Templates", []).data ?? []).map(({ id, name }) => [`template:${id}`, say(name)]),
  ] as [string, string][];
  return (
    <Field label={t("common.workflow")}>
      <Select required {...chooser} options={options} />
    </Field>
  );
}
