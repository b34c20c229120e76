import { Undo2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Execution, ExecutionSummary } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { links, navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Choice, Field, Form, Select, TextArea } from "../ui/Form";
import { ErrorNote } from "../ui/Note";
import { useDraft } from "../ui/store";
import { ExecutionLink } from "./ExecutionLink";
import { useNodeName, useRevision } from "./revision";

interface Props {
  execution: Execution;
  /** Where to start. Without it, the dialog offers the last node that worked. */
  node?: string;
}

export function ReworkButton({ execution, node }: Props) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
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
  const [picked, setPicked] = useState(given ?? execution.attempts.at(-1)?.node);
  const node = picked ?? nodes[0] ?? "";
  const [reason, setReason] = useDraft(`rework ${execution.id}`, "");
  const [original, setOriginal] = useState(false);
  const rework = useAction(async () => {
    const id = await api.Rework({ execution: execution.id, node, reason, original });
    setReason("");
    navigate(links.execution(id));
  });
  return (
    <Dialog title={t("rework.title")} onClose={onClose}>
      <Form className="stack" onSubmit={rework.mutate}>
        <Field label={t("rework.reason")}>
          <TextArea rows={4} required value={reason} onValue={setReason} />
        </Field>
        <Field label={t("rework.from")} hint={t("rework.hint")}>
          <Select options={nodes.map((path) => [path, nameOf(path)])} value={node} onValue={setPicked} />
        </Field>
        <Choice
          label={t("rework.original", { revision: execution.revision })}
          checked={original}
          onChecked={setOriginal}
        />
        <ErrorNote error={rework.error} />
        <DialogActions submit={t("rework.start")} busy={rework.isPending} onCancel={onClose} />
      </Form>
    </Dialog>
  );
}

/** The family of an execution, found by climbing from `from` to the first of its line. */
export function ReworkTree({ from, current }: { from: Execution; current: string }) {
  const parent = useApi("Timeline", [from.parent?.execution ?? ""], { enabled: from.parent !== null });
  if (parent.data) return <ReworkTree from={parent.data} current={current} />;
  if (parent.isLoading) return null;
  // A parent that cannot be read has been deleted, and the tree starts here.
  return (
    <ul className="rework-tree" data-testid="rework-tree">
      <Branch execution={from} current={current} />
    </ul>
  );
}

function Branch({ execution, current }: { execution: ExecutionSummary; current: string }) {
  const reworks = useApi("Timeline", [execution.id]).data?.reworks ?? [];
  return (
    <li>
      <ExecutionLink execution={execution} current={execution.id === current} />
      {reworks.length > 0 && (
        <ul>
          {reworks.map((rework) => (
            <Branch key={rework.id} execution={rework} current={current} />
          ))}
        </ul>
      )}
    </li>
  );
}
