import "./artifacts.css";
import { File } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Artifact, ArtifactRef } from "../api/generated";
import { useFormat } from "../i18n";
import { CopyButton } from "../ui/Button";
import { Select } from "../ui/Form";
import { Markdown } from "../ui/Markdown";
import { PlainText } from "../ui/PlainText";
import { VirtualList } from "../ui/VirtualList";
import { DiffView } from "./DiffView";

export const refOf = ({ node, name, version }: ArtifactRef): ArtifactRef => ({ node, name, version });
export const artifactKey = (artifact: ArtifactRef) => JSON.stringify(refOf(artifact));
export const isTextual = ({ kind }: Artifact) => kind === "text" || kind === "markdown" || kind === "json";

interface Props {
  execution: string;
  artifact: Artifact;
  /** The versions that it can be compared with; by default, the one before. */
  versions?: number[];
  /** More controls for its header. */
  children?: ReactNode;
}

export function ArtifactView({ execution, artifact, versions = [artifact.version - 1], children }: Props) {
  const { t } = useTranslation();
  const [from, setFrom] = useState("");
  const others = versions.filter((version) => version > 0 && version !== artifact.version);
  return (
    <article className="artifact">
      <header>
        <span className="clip">
          {artifact.node} / {artifact.name}
        </span>
        <span className="badge">v{artifact.version}</span>
        <span className="grow" />
        {others.length > 0 && (
          <Select
            aria-label={t("artifacts.view")}
            value={from}
            onValue={setFrom}
            options={[
              ["", t("artifacts.content")],
              ...others.map((version): [string, string] => [`${version}`, t("artifacts.changesFrom", { version })]),
            ]}
          />
        )}
        {children}
        {artifact.text && <CopyButton text={artifact.text} />}
      </header>
      {from ? (
        <DiffView execution={execution} to={refOf(artifact)} from={Number(from)} />
      ) : (
        <Content artifact={artifact} />
      )}
    </article>
  );
}

function Content({ artifact }: { artifact: Artifact }) {
  const { t } = useTranslation();
  const format = useFormat();
  const { kind, text, files } = artifact;
  if (!isTextual(artifact)) {
    return (
      <VirtualList
        className="inset files"
        label={t("attempt.files")}
        items={files}
        rowHeight={28}
        keyOf={({ path }) => path}
      >
        {({ path, size }) => (
          <div className="item">
            <File />
            <span className="mono clip grow">{path}</span>
            <span className="hint fixed">{format.bytes(size)}</span>
          </div>
        )}
      </VirtualList>
    );
  }
  return (
    <div className="padded" data-testid="artifact-content">
      {!text ? (
        <p className="muted">{t("artifacts.empty")}</p>
      ) : kind === "markdown" ? (
        <Markdown text={text} />
      ) : (
        <PlainText text={text} />
      )}
    </div>
  );
}
