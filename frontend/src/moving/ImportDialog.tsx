import "./moving.css";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { ImportQuestion, ImportSurvey } from "../api/generated";
import { reload, useAction, useApi } from "../api/queries";
import { ModelInput } from "../settings/ModelInput";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Field, Form } from "../ui/Form";
import { ErrorNote } from "../ui/Note";
import { PathInput } from "../ui/PathInput";
import { useStore } from "../ui/store";
import { Counts, ImportReport } from "./ImportReport";
import { importing } from "./importing";

function close() {
  importing.set(null);
  api.CancelImport().catch(console.error);
}

/** Asks an import's questions, shows its progress and then its report. */
export function ImportDialog() {
  const { t } = useTranslation();
  const survey = useStore(importing);
  if (!survey) return null;
  return (
    <Dialog title={t("moving.title")} className="import" onClose={close}>
      <Steps survey={survey} />
    </Dialog>
  );
}

function Steps({ survey }: { survey: ImportSurvey }) {
  const { t } = useTranslation();
  const [answers, setAnswers] = useState(survey.questions);
  const run = useAction(async () => {
    const report = await api.ImportDsh({ path: survey.path, answers });
    await reload("ImportOffer", "Templates", "Presets");
    return report;
  });
  if (run.data) return <ImportReport report={run.data} onClose={close} />;
  return (
    <Form className="stack" onSubmit={() => run.isPending || run.mutate()}>
      <p className="hint mono path">{survey.path}</p>
      <Counts counts={survey.found} />
      {answers.map((question, index) => (
        <Question
          key={question.kind + question.value}
          question={question}
          onValue={(answer) => setAnswers(answers.with(index, { ...question, answer }))}
        />
      ))}
      {run.isPending && <Progress />}
      <ErrorNote error={run.error} />
      <DialogActions submit={t("moving.submit")} busy={run.isPending} onCancel={close} />
    </Form>
  );
}

function Question({ question, onValue }: { question: ImportQuestion; onValue: (answer: string) => void }) {
  const { t } = useTranslation();
  const kind = question.kind === "folder" ? "folder" : "model";
  const label = t(`moving.ask.${kind}`, { value: question.value });
  return (
    <Field label={label} hint={t(`moving.askHint.${kind}`)}>
      {kind === "folder" ? (
        <PathInput kind="folder" dialogTitle={label} value={question.answer} onValue={onValue} />
      ) : (
        <ModelInput agent="" className="mono" value={question.answer} onValue={onValue} />
      )}
    </Field>
  );
}

function Progress() {
  const { t } = useTranslation();
  const { data } = useApi("ImportProgress", [], { refetchInterval: 200, gcTime: 0 });
  if (!data?.total) return null;
  return (
    <label className="progress hint">
      {t("moving.progress", { done: data.done, total: data.total })}
      <progress value={data.done} max={data.total} />
    </label>
  );
}
