import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useAction } from "../api/queries";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Field, Form, Input } from "../ui/Form";
import { ErrorNote } from "../ui/Note";

export interface Question {
  title: string;
  hint: string;
  /** With no label there is no field, and it only asks whether to go ahead. */
  label?: string;
  suggestion?: string;
  submit?: string;
  act(answer: string): Promise<unknown>;
}

/** Asks for the id or the path under which to save something. */
export function AskName({ title, hint, label, suggestion = "", submit, act, onClose }: Question & { onClose(): void }) {
  const { t } = useTranslation();
  const [answer, setAnswer] = useState(suggestion);
  const action = useAction(() => act(answer.trim()).then(onClose));
  return (
    <Dialog title={title} onClose={onClose}>
      <Form className="stack" onSubmit={action.mutate}>
        {label ? (
          <Field label={label} hint={hint}>
            <Input className="mono" required value={answer} onValue={setAnswer} />
          </Field>
        ) : (
          <p>{hint}</p>
        )}
        <ErrorNote error={action.error} />
        <DialogActions submit={submit ?? t("common.save")} busy={action.isPending} onCancel={onClose} />
      </Form>
    </Dialog>
  );
}
