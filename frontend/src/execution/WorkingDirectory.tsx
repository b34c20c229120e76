import { ArchiveRestore, GitBranch, GitMerge, Redo2, Split, Undo2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Branch, Execution, Unmerged } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { CallError } from "../api/transport";
import { Patches } from "../artifacts/DiffView";
import { BranchLanding } from "../delivery/OnTimeline";
import { useBuiltin } from "../i18n/builtin";
import { useCommands } from "../shell/commands";
import { Button, ConfirmButton } from "../ui/Button";
import { ErrorNote, Loaded } from "../ui/Note";
import { useNodeName } from "./revision";

/** What an execution has left to be done about the project's files. */
export function WorkingDirectory({ execution }: { execution: Execution }) {
  const { branch, restore, unmerged } = execution;
  if (!branch && !restore && unmerged.length === 0) return null;
  return (
    <div className="card leftovers">
      {branch && <BranchLine execution={execution} branch={branch} />}
      {restore && <RestoreLine execution={execution} undone={restore.undone} />}
      {unmerged.map((work) => (
        <UnmergedLine key={`${work.node} ${work.visit}`} execution={execution} work={work} />
      ))}
    </div>
  );
}

function BranchLine({ execution: { id, ended_at, delivery }, branch }: { execution: Execution; branch: Branch }) {
  const { t } = useTranslation();
  const say = useBuiltin();
  const act = useAction((method: "MergeBranch" | "CloseBranch") => api[method](id));
  // A delivery lands through its review, which may have to run the check again.
  const due = branch.status === "open" && !!ended_at && !delivery;
  const merge = () => act.mutate("MergeBranch");
  useCommands([due && { title: t("branch.mergeNamed", { name: branch.name }), icon: GitMerge, run: merge }]);
  return (
    <div data-testid="branch">
      <div className="row">
        <GitBranch />
        <span className="lines">
          <span className="mono">{branch.name}</span>
          <span className="hint">
            {t(branch.status === "open" && !ended_at ? "branch.working" : `branch.${branch.status as "open"}Hint`)}
          </span>
          {branch.note && (!delivery || branch.status === "open") && <span className="hint">{say(branch.note)}</span>}
        </span>
        {due ? (
          <>
            <ConfirmButton
              confirm={t("branch.confirmClose")}
              title={t("branch.closeHint")}
              disabled={act.isPending}
              data-testid="close-branch"
              onConfirm={() => act.mutate("CloseBranch")}
            >
              {t("common.close")}
            </ConfirmButton>
            <Button variant="primary" icon={GitMerge} busy={act.isPending} onClick={merge}>
              {t("branch.merge")}
            </Button>
          </>
        ) : (
          <span className="badge">{t(`branch.${branch.status as "open"}`)}</span>
        )}
      </div>
      {delivery && <BranchLanding id={delivery} />}
      <ErrorNote error={act.error} />
    </div>
  );
}

function RestoreLine({ execution, undone }: { execution: Execution; undone: boolean }) {
  const { t } = useTranslation();
  const undo = useAction((overwrite: boolean) => api.UndoRestore(execution.id, overwrite));
  const [title, icon] = undone ? [t("restore.redo"), Redo2] : [t("restore.undo"), Undo2];
  useCommands([{ title, icon, run: () => undo.mutate(false) }]);
  return (
    <div data-testid="restored">
      <div className="row">
        <ArchiveRestore />
        <span className="lines">
          <span>{t(undone ? "restore.undone" : "restore.done")}</span>
          <span className="hint">{t("restore.kept")}</span>
        </span>
        <Button icon={icon} busy={undo.isPending} onClick={() => undo.mutate(false)}>
          {title}
        </Button>
      </div>
      <ErrorNote error={undo.error} />
      {undo.error instanceof CallError && !undo.variables && execution.ended_at && (
        <div className="row end">
          <ConfirmButton
            confirm={t("restore.confirmOverwrite")}
            data-testid="overwrite"
            onConfirm={() => undo.mutate(true)}
          >
            {t("restore.anyway")}
          </ConfirmButton>
        </div>
      )}
    </div>
  );
}

function UnmergedLine({ execution, work }: { execution: Execution; work: Unmerged }) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const changes = useApi("UnmergedChanges", [execution.id, work], { enabled: open });
  const land = useAction(() => api.Land(execution.id, work));
  const discard = useAction(() => api.Discard(execution.id, work));
  const name = [useNodeName(execution)(work.node), work.visit > 1 && t("attempt.visit", { visit: work.visit })];
  return (
    <div data-testid="unmerged">
      <div className="row">
        <Split />
        <span className="lines">
          <span>{t("unmerged.of", { node: name.filter(Boolean).join(" · ") })}</span>
          <span className="hint">{t("unmerged.hint")}</span>
        </span>
        <Button aria-expanded={open} onClick={() => setOpen(!open)}>
          {t(open ? "unmerged.hide" : "unmerged.view")}
        </Button>
        {execution.ended_at && (
          <Button icon={GitMerge} title={t("unmerged.landHint")} busy={land.isPending} onClick={() => land.mutate()}>
            {t("unmerged.land")}
          </Button>
        )}
        {execution.ended_at && (
          <ConfirmButton confirm={t("unmerged.discardSure")} onConfirm={() => discard.mutate()}>
            {t("unmerged.discard")}
          </ConfirmButton>
        )}
      </div>
      <ErrorNote error={land.error ?? discard.error} />
      {open && (
        <div className="card">
          <Loaded query={changes}>{({ files }) => <Patches files={files} />}</Loaded>
        </div>
      )}
    </div>
  );
}
