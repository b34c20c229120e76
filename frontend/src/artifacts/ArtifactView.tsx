import "./artifacts.css";
import { Code } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Artifact, ArtifactRef, FileRef } from "../api/generated";
import { PlanView } from "../board/PlanView";
import { planIn } from "../board/plan";
import { CopyButton, IconButton } from "../ui/Button";
import { Select } from "../ui/Form";
import { Changes, DiffView } from "./DiffView";
import { useFileActions } from "./FileActions";
import { FileContent, TextContent } from "./FileContent";
import { FileCard, FileStack } from "./FileStack";

export const refOf = ({ node, name, version }: ArtifactRef): ArtifactRef => ({ node, name, version });
export const artifactKey = (artifact: ArtifactRef) => JSON.stringify(refOf(artifact));
export const isTextual = ({ kind }: Artifact) => kind === "text" || kind === "markdown" || kind === "json";
export const isFolder = (artifact: Artifact) =>
  !isTextual(artifact) && (artifact.kind === "code" || artifact.kind === "directory" || artifact.files.length !== 1);

/** Whether it is what a node changed in the working directory. */
export const isChanges = (artifact: Artifact) =>
  !isTextual(artifact) && (artifact.files[0] ? !!artifact.files[0].change : artifact.name === "files");

const extensions: Record<string, string> = { markdown: ".md", json: ".json" };

const planOf = ({ kind, text = "" }: Artifact) => (kind === "json" ? planIn(text) : undefined);

/** Whether it has something that is shown otherwise than it was written. */
const isRendered = (artifact: Artifact) =>
  artifact.kind === "markdown" ||
  !!planOf(artifact) ||
  (!isChanges(artifact) && artifact.files.some(({ path }) => /\.(md|svg|docx|xlsx|pptx|pdf)$/i.test(path)));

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
  const [source, setSource] = useState(false);
  const at = { execution, ...refOf(artifact) };
  const { buttons, outcome } = useFileActions(isChanges(artifact) ? undefined : at, isFolder(artifact));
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
              ["", t(isChanges(artifact) ? "viewer.allChanges" : "artifacts.content")],
              ...others.map((version): [string, string] => [`${version}`, t("artifacts.changesFrom", { version })]),
            ]}
          />
        )}
        {children}
        <span className="icons">
          {!from && isRendered(artifact) && (
            <IconButton
              icon={Code}
              label={t("viewer.source")}
              aria-pressed={source}
              data-source
              onClick={() => setSource(!source)}
            />
          )}
          {artifact.text && <CopyButton text={artifact.text} />}
          {buttons}
        </span>
      </header>
      {outcome}
      {from ? (
        <DiffView execution={execution} to={refOf(artifact)} from={Number(from)} />
      ) : (
        <Content artifact={artifact} at={at} source={source} />
      )}
    </article>
  );
}

function Content({ artifact, at, source }: { artifact: Artifact; at: FileRef; source: boolean }) {
  const { t } = useTranslation();
  const { kind, text = "", files } = artifact;
  const plan = !source && planOf(artifact);
  if (plan) return <PlanView plan={plan} />;
  if (isTextual(artifact) || files.length === 0) {
    return (
      <div data-testid="artifact-content">
        {isChanges(artifact) ? (
          <p className="padded muted">{t("viewer.noChanges")}</p>
        ) : (
          <TextContent text={text} name={extensions[kind] ?? ""} at={at} source={source} />
        )}
      </div>
    );
  }
  if (isChanges(artifact)) return <Changes files={files} at={at} />;
  return (
    <FileStack files={files}>
      {(file) => (
        <FileCard file={file} at={isFolder(artifact) ? { ...at, path: file.path } : undefined}>
          <FileContent file={file} at={{ ...at, path: file.path }} source={source} />
        </FileCard>
      )}
    </FileStack>
  );
}
