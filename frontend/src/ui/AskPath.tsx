import { type ComponentProps, useState } from "react";
import { useTranslation } from "react-i18next";
import { inWindow } from "../api/client";
import { useAction } from "../api/queries";
import { Button } from "./Button";
import { Dialog, DialogActions } from "./Dialog";
import { Field, Form, Input } from "./Form";
import { ErrorNote } from "./Note";
import { type PathKind, pickPath } from "./PathInput";

interface Props extends ComponentProps<typeof Button> {
  kind: PathKind;
  dialogTitle: string;
  onPath: (path: string) => Promise<unknown>;
}

/** A button that asks for a path: by the system's dialog in the window, and by typing in a browser. */
export function AskPath({ kind, dialogTitle, onPath, ...button }: Props) {
  const { t } = useTranslation();
  const [typed, setTyped] = useState<string | null>(null);
  const use = useAction(async (path: string) => {
    await onPath(path).catch((error) => {
      setTyped(path); // a refused path stays, to be mended
      throw error;
    });
    setTyped(null);
  });
  const browse = useAction(async () => {
    const path = await pickPath(kind, dialogTitle);
    if (path) use.mutate(path);
  });
  const close = () => {
    setTyped(null);
    use.reset();
  };

  return (
    <>
      <Button {...button} onClick={() => (inWindow ? browse.mutate() : setTyped(""))} />
      <ErrorNote error={browse.error} />
      {typed !== null && (
        <Dialog title={dialogTitle} onClose={close}>
          <Form className="stack" onSubmit={() => use.mutate(typed.trim())}>
            <Field label={t("common.path")} hint={t("common.pathHint")}>
              <Input className="mono" required value={typed} onValue={setTyped} />
            </Field>
            <ErrorNote error={use.error} />
            <DialogActions submit={t("common.open")} busy={use.isPending} onCancel={close} />
          </Form>
        </Dialog>
      )}
    </>
  );
}
