import { ArchiveRestore, Package } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Artifact, ArtifactRef, Execution } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { links, navigate } from "../shell/route";
import { ConfirmButton } from "../ui/Button";
import { Empty, ErrorNote, Loaded } from "../ui/Note";
import { Ago } from "../ui/Time";
import { VirtualList } from "../ui/VirtualList";
import { ArtifactView, artifactKey, refOf } from "./ArtifactView";

export function Artifacts({ execution }: { execution: Execution }) {
  const { t } = useTranslation();
  const [picked, setPicked] = useState<string>();
  return (
    <Loaded query={useApi("Artifacts", [execution.id])}>
      {(artifacts) => {
        const current = artifacts.find((artifact) => artifactKey(artifact) === picked) ?? artifacts.at(-1);
        if (!current) {
          return (
            <Empty icon={Package} title={t("artifacts.none")}>
              {t("artifacts.noneHint")}
            </Empty>
          );
        }
        const versions = artifacts.filter(({ node, name }) => node === current.node && name === current.name);
        return (
          <div className="split">
            <div className="side left">
              <VirtualList
                label={t("artifacts.title")}
                items={artifacts}
                rowHeight={48}
                keyOf={artifactKey}
                reveal={artifacts.indexOf(current)}
              >
                {(artifact) => <Row artifact={artifact} current={artifact === current} onPick={setPicked} />}
              </VirtualList>
            </div>
            <Version
              key={artifactKey(current)}
              execution={execution}
              at={refOf(current)}
              versions={versions.map(({ version }) => version)}
            />
          </div>
        );
      }}
    </Loaded>
  );
}

function Row({ artifact, current, onPick }: { artifact: Artifact; current: boolean; onPick: (key: string) => void }) {
  const { t } = useTranslation();
  return (
    <button
      type="button"
      className="item tall"
      aria-current={current}
      data-testid="artifact"
      onClick={() => onPick(artifactKey(artifact))}
    >
      <span className="lines">
        <span>
          {artifact.node} / {artifact.name}
        </span>
        <span className="hint">
          {t(`artifacts.by.${artifact.author as "agent"}`)} · <Ago time={artifact.created_at} />
        </span>
      </span>
      <span className="badge">v{artifact.version}</span>
    </button>
  );
}

function Version({ execution, at, versions }: { execution: Execution; at: ArtifactRef; versions: number[] }) {
  const { t } = useTranslation();
  const restore = useAction(async () => navigate(links.execution(await api.Restore(execution.id, at))));
  return (
    <div className="scroll grow">
      <ErrorNote error={restore.error} />
      <Loaded query={useApi("Artifact", [execution.id, at], { staleTime: Infinity })}>
        {(artifact) => (
          <ArtifactView execution={execution.id} artifact={artifact} versions={versions}>
            {versions.some((version) => version > at.version) && (
              <ConfirmButton
                icon={ArchiveRestore}
                confirm={t(execution.ended_at ? "artifacts.confirmRework" : "artifacts.confirmAccept")}
                busy={restore.isPending}
                data-testid="restore"
                onConfirm={restore.mutate}
              >
                {t("artifacts.restore")}
              </ConfirmButton>
            )}
          </ArtifactView>
        )}
      </Loaded>
    </div>
  );
}
