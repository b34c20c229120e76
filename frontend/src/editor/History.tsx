import { History as HistoryIcon, PencilLine } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { ArtifactDiff, Revision } from "../api/generated";
import { useApi } from "../api/queries";
import { Patches } from "../artifacts/DiffView";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Empty, Loaded } from "../ui/Note";
import { Ago } from "../ui/Time";
import { useOpenDraft, useSession } from "./session";

/** The unsaved changes and the revisions, each of which opens on what it changed. */
export function History() {
  const { t } = useTranslation();
  const { origin, unsaved, workflow } = useOpenDraft();
  // A file or a template that has never run has no revisions, and Go says so by refusing.
  const revisions = useApi("Revisions", [origin], { enabled: origin !== "new" }).data ?? [];
  const [shown, setShown] = useState<Revision | "unsaved">();
  const close = () => setShown(undefined);
  if (!unsaved && revisions.length === 0) {
    return (
      <Empty icon={HistoryIcon} title={t("editor.noHistory")}>
        {t("editor.noHistoryHint")}
      </Empty>
    );
  }
  return (
    <div className="scroll inset" data-testid="history">
      {unsaved && (
        <button type="button" className="item" onClick={() => setShown("unsaved")}>
          <PencilLine />
          {t("editor.unsavedChanges")}
        </button>
      )}
      {revisions.map((revision) => (
        <button key={revision.number} type="button" className="item" onClick={() => setShown(revision)}>
          <HistoryIcon />
          <span className="clip">{t("editor.revision", { number: revision.number })}</span>
          {revision.number === workflow.revision && <span className="badge">{t("editor.current")}</span>}
          <span className="push hint">
            <Ago time={revision.saved_at} />
          </span>
        </button>
      ))}
      {shown === "unsaved" && <UnsavedDialog onClose={close} />}
      {typeof shown === "object" && (
        <RevisionDialog
          number={shown.number}
          before={revisions.find(({ number }) => number < shown.number)?.number ?? 0}
          onClose={close}
        />
      )}
    </div>
  );
}

function UnsavedDialog({ onClose }: { onClose(): void }) {
  const { t } = useTranslation();
  const session = useSession();
  const diff = useApi("DraftDiff", [session.id], { gcTime: 0 });
  return (
    <ChangesDialog
      title={t("editor.unsavedChanges")}
      onClose={onClose}
      actions={[[t("editor.discard"), session.revert]]}
    >
      <Loaded query={diff}>{(diff) => <Changes diff={diff} />}</Loaded>
    </ChangesDialog>
  );
}

function RevisionDialog({ number, before, onClose }: { number: number; before: number; onClose(): void }) {
  const { t } = useTranslation();
  const session = useSession();
  const diff = useApi("RevisionDiff", [useOpenDraft().origin, before, number]);
  const restore = () => session.send(() => api.RestoreRevision(session.id, number));
  return (
    <ChangesDialog
      title={t("editor.revision", { number })}
      onClose={onClose}
      actions={[[t("editor.restore"), restore]]}
    >
      <Loaded query={diff}>{(diff) => <Changes diff={diff} />}</Loaded>
    </ChangesDialog>
  );
}

/** Two changes of one version that cannot be merged, for a person to choose between. */
export function ConflictDialog({ onClose }: { onClose(): void }) {
  const { t } = useTranslation();
  const session = useSession();
  const { conflict, version } = useOpenDraft();
  if (!conflict) return null;
  const actions: Action[] = [
    [t("editor.takeTheirs"), session.revert],
    [t("editor.keepMine"), () => session.save(version)],
  ];
  return (
    <ChangesDialog title={t("editor.conflictTitle")} onClose={onClose} actions={actions}>
      <p className="muted">{t("editor.conflictHint")}</p>
      <h3>{t("editor.theirs")}</h3>
      <Changes diff={conflict.theirs} />
      <h3>{t("editor.ours")}</h3>
      <Changes diff={conflict.ours} />
    </ChangesDialog>
  );
}

type Action = [label: string, act: () => unknown];

function ChangesDialog(props: { title: string; actions: Action[]; onClose(): void; children: ReactNode }) {
  const { t } = useTranslation();
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <div className="stack changes-dialog">
        {props.children}
        <div className="row end">
          <Button onClick={props.onClose}>{t("common.close")}</Button>
          {props.actions.map(([label, act]) => (
            <Button
              key={label}
              onClick={() => {
                props.onClose();
                act();
              }}
            >
              {label}
            </Button>
          ))}
        </div>
      </div>
    </Dialog>
  );
}

function Changes({ diff }: { diff: ArtifactDiff }) {
  const name = useOpenDraft().workflow.name;
  const files = useMemo(() => diff.files.map((file) => ({ ...file, path: `${name}.yaml` })), [diff, name]);
  return <Patches files={files} />;
}
