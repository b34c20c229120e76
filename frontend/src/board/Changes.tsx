import { GitCommitHorizontal, GitMerge } from "lucide-react";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Task } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { Patches } from "../artifacts/DiffView";
import { Button } from "../ui/Button";
import { Field, Form, TextArea } from "../ui/Form";
import { ErrorNote } from "../ui/Note";
import { Gate } from "./Gate";

const rank = ({ path }: { path: string }) => Number(path.startsWith(".trellis/"));

/** What the task changed, and the offer to commit that and nothing else. */
export function Changes({ task }: { task: Task }) {
  const { t } = useTranslation();
  const { data: changes, error } = useApi("TaskChanges", [task.id], { gcTime: 0 });
  const [typed, setTyped] = useState<string>();
  const commit = useAction((message: string) => api.CommitTask(task.id, message));
  // The code comes before the task's own documents.
  const files = useMemo(() => changes?.diff.files.toSorted((a, b) => rank(a) - rank(b)) ?? [], [changes?.diff]);
  if (!changes) return <ErrorNote error={error} />;

  const { uncommitted, others, repository } = changes;
  const message = typed ?? changes.message;
  const finished = task.needs === "close" || task.status === "completed";
  const offered = repository && finished && (uncommitted.length > 0 || !!task.branch);
  // The offer is itself the remedy for the task's own uncommitted files.
  const gate = offered && changes.gate?.name === "git_dirty" ? commit.data?.gate : changes.gate;
  return (
    <>
      {gate && finished && <Gate gate={gate} />}
      {offered && (
        <Form className="stack card padded" onSubmit={() => commit.mutate(message)}>
          {task.branch ? (
            <p className="wrap">{t("board.mergeHint", { branch: task.branch })}</p>
          ) : (
            <Field label={t("board.message")}>
              <TextArea rows={2} required value={message} onValue={setTyped} />
            </Field>
          )}
          <Files label={t("board.toCommit")} paths={uncommitted} />
          <Files label={t("board.leftAlone")} paths={others} />
          <ErrorNote error={commit.error} />
          <div className="row end">
            <Button
              type="submit"
              variant="primary"
              icon={task.branch ? GitMerge : GitCommitHorizontal}
              busy={commit.isPending}
              data-testid="commit"
            >
              {t(task.branch ? "board.merge" : "board.commit")}
            </Button>
          </div>
        </Form>
      )}
      {files.length > 0 ? (
        <div className="card task-diff">
          <Patches files={files} />
        </div>
      ) : (
        <p className="muted">{t("board.noChanges")}</p>
      )}
    </>
  );
}

function Files({ label, paths }: { label: string; paths: string[] }) {
  return (
    paths.length > 0 && (
      <details>
        <summary>
          {label} <span className="tally">{paths.length}</span>
        </summary>
        <pre className="plain muted">{paths.join("\n")}</pre>
      </details>
    )
  );
}
