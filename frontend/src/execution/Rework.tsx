import { Undo2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Execution, RestorePreview as Preview } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { PendingComments } from "../artifacts/CommentViews";
import { forgetComments, useComments, withComments } from "../artifacts/comments";
import { useCommands } from "../shell/commands";
import { links, navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Choice, Field, Form, Select, TextArea } from "../ui/Form";
import { ErrorNote, Loaded } from "../ui/Note";
import { useWriting } from "../ui/store";
import { RestorePreview } from "./RestorePreview";
import { useNodeName, useRevision } from "./revision";

interface Props {
  execution: Execution;
  /** Where to start. Without it, the dialog offers the node that has comments, or the last that worked. */
  node?: string;
}

export function ReworkButton({ execution, node }: Props) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const name = useNodeName(execution)(node ?? "");
  useCommands([
    { title: node ? t("rework.at", { node: name }) : t("rework.title"), icon: Undo2, run: () => setOpen(true) },
  ]);
  return (
    <>
      <Button icon={Undo2} data-testid={node ? "rework-here" : "rework"} onClick={() => setOpen(true)}>
        {t(node ? "rework.fromHere" : "rework.title")}
      </Button>
      {open && <ReworkDialog execution={execution} node={node} onClose={() => setOpen(false)} />}
    </>
  );
}

function ReworkDialog({ execution, node: given, onClose }: Props & { onClose: () => void }) {
  const { t } = useTranslation();
  const drawn = useRevision(execution).data?.nodes ?? [];
  const nameOf = useNodeName(execution);
  const nodes = [
    ...new Set([
      ...drawn.filter(({ type }) => type !== "start" && type !== "end").map(({ id }) => id),
      ...execution.attempts.map(({ node }) => node),
    ]),
  ];
  const [picked, setPicked] = useState(given);
  const [reason, setReason] = useWriting(`rework ${execution.id}`, "");
  const comments = useComments(execution.id);
  const node =
    picked ?? nodes.find((path) => path === comments[0]?.node) ?? execution.attempts.at(-1)?.node ?? nodes[0] ?? "";
  const [original, setOriginal] = useState(false);
  const [restore, setRestore] = useState(false);
  // Consent to overwrite is for the files that were on show, and lapses if there are others.
  const [agreed, setAgreed] = useState("");
  const preview = useApi("PreviewRestore", [execution.id, node], { enabled: restore, gcTime: 0 });
  const conflictsOf = (preview?: Preview) =>
    preview?.steps.flatMap(({ path, conflict }) => (conflict ? path : [])).join("\n") ?? "";
  const conflicts = conflictsOf(preview.data);

  const rework = useAction(async () => {
    const current = restore ? conflictsOf((await preview.refetch()).data) : "";
    if (current && current !== agreed) throw new Error(t("restore.decide"));
    const id = await api.Rework({
      execution: execution.id,
      node,
      reason: withComments(reason, comments),
      original,
      restore,
      overwrite: current !== "",
    });
    setReason("");
    forgetComments(execution.id, comments);
    navigate(links.execution(id));
  });
  return (
    <Dialog title={t("rework.title")} onClose={onClose}>
      <Form className="stack" onSubmit={rework.mutate}>
        <Field label={t("rework.reason")}>
          <TextArea rows={3} required={comments.length === 0} value={reason} onValue={setReason} />
        </Field>
        <PendingComments execution={execution.id} comments={comments} />
        <Field label={t("rework.from")} hint={t("rework.hint")}>
          <Select options={nodes.map((path) => [path, nameOf(path)])} value={node} onValue={setPicked} />
        </Field>
        <Choice
          label={t("rework.original", { revision: execution.revision })}
          checked={original}
          onChecked={setOriginal}
        />
        {!execution.rehearsal && (
          <Choice label={t("restore.option")} hint={t("restore.optionHint")} checked={restore} onChecked={setRestore} />
        )}
        {restore && (
          <Loaded query={preview}>
            {(preview) => (
              <RestorePreview
                preview={preview}
                overwrite={agreed === conflicts}
                onOverwrite={(overwrite) => {
                  setAgreed(overwrite ? conflicts : "");
                  rework.reset();
                }}
              />
            )}
          </Loaded>
        )}
        <ErrorNote error={rework.error} />
        <DialogActions submit={t("rework.start")} busy={rework.isPending} onCancel={onClose} />
      </Form>
    </Dialog>
  );
}
