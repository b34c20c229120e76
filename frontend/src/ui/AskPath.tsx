import { type ComponentProps, useState } from "react";
import { useTranslation } from "react-i18next";
import { inWindow } from "../api/client";
import { useAction } from "../api/queries";
import { Button } from "./Button";
import { Dialog, DialogActions } from "./Dialog";
import { Field, Form, Input } from "./Form";
import { ErrorNote } from "./Note";
import { type PathKind, pickPath } from "./PathInput";

interface Question {
  kind: PathKind;
  dialogTitle: string;
  onPath: (path: string) => Promise<unknown>;
}

/** Asks for a path: by the system's dialog in the window, and by typing in a browser. Render `dialog`. */
export function useAskPath({ kind, dialogTitle, onPath }: Question) {
  const { t } = useTranslation();
  const [typed, setTyped] = useState<string | null>(null);
  const use = useAction(async (given?: string) => {
    let path = given;
    try {
      path ??= await pickPath(kind, dialogTitle);
      if (path) await onPath(path);
    } catch (error) {
      setTyped(path ?? ""); // a refused path stays, to be mended
      throw error;
    }
    setTyped(null);
  });
  const close = () => {
    setTyped(null);
    use.reset();
  };

  return {
    ask: () => (inWindow ? use.mutate(undefined) : setTyped("")),
    dialog: typed !== null && (
      <Dialog title={dialogTitle} onClose={close}>
        <Form className="stack" onSubmit={() => use.mutate(typed.trim())}>
          <Field label={t("common.path")} hint={t("common.pathHint")}>
            <Input className="mono" required value={typed} onValue={setTyped} />
          </Field>
          <ErrorNote error={use.error} />
          <DialogActions submit={t("common.open")} busy={use.isPending} onCancel={close} />
        </Form>
      </Dialog>
    ),
  };
}

/** A button that asks for a path. */
export function AskPath({ kind, dialogTitle, onPath, ...button }: Question & ComponentProps<typeof Button>) {
  const { ask, dialog } = useAskPath({ kind, dialogTitle, onPath });
  return (
    <>
      <Button {...button} onClick={ask} />
      {dialog}
    </>
  );
}
