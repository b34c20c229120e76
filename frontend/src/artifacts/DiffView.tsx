import "./artifacts.css";
import { Columns2, Rows2 } from "lucide-react";
import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { ArtifactFileDiff, ArtifactRef, File, FileRef } from "../api/generated";
import { useApi } from "../api/queries";
import { IconButton } from "../ui/Button";
import { ErrorNote, Loaded } from "../ui/Note";
import { createPreference, useStore } from "../ui/store";
import { FileContent } from "./FileContent";
import { FileCard, FileStack } from "./FileStack";
import { Lines } from "./Lines";
import { patchLines } from "./patch";

/** "split", "unified", or "" to go by the room that there is. */
const layout = createPreference("diff layout");
const roomForTwo = 760;
const pictures = /\.(a?png|jpe?g|gif|webp|avif|bmp|ico|svg)$/i;

/** A changed file, with its patch or with the contents that give one. */
type Change = { path: string; change?: string } & (File | { diff: ArtifactFileDiff });

const withPatch = (diff: ArtifactFileDiff): Change => ({ path: diff.path, change: diff.status, diff });

/** How a version differs from the one numbered `from`. */
export function DiffView({ execution, to, from }: { execution: string; to: ArtifactRef; from: number }) {
  return (
    <Loaded query={useApi("ListChanges", [execution, to, from], { staleTime: Infinity })}>
      {({ files, patches }) => (
        <Changes files={patches.length > 0 ? patches.map(withPatch) : files} at={{ execution, ...to }} />
      )}
    </Loaded>
  );
}

/** A diff that has been read already. With `at`, its lines take comments. */
export function Patches({ files, at }: { files: ArtifactFileDiff[]; at?: FileRef }) {
  return <Changes files={useMemo(() => files.map(withPatch), [files])} at={at} byPath />;
}

export function Changes({ files, at, byPath }: { files: Change[]; at?: FileRef; byPath?: boolean }) {
  const { t } = useTranslation();
  const root = useRef<HTMLDivElement>(null);
  const [roomy, setRoomy] = useState(false);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoomy((entry?.contentRect.width ?? 0) >= roomForTwo));
    if (root.current) observer.observe(root.current);
    return () => observer.disconnect();
  }, []);
  const chosen = useStore(layout);
  const split = chosen ? chosen === "split" : roomy;
  const toggle = (
    <IconButton
      icon={split ? Rows2 : Columns2}
      label={t(split ? "viewer.unified" : "viewer.split")}
      onClick={() => layout.set(split ? "unified" : "split")}
    />
  );

  return (
    <div ref={root} data-testid="diff">
      {files.length === 0 ? (
        <p className="padded muted">{t("diff.same")}</p>
      ) : (
        <FileStack files={files}>
          {(file) => {
            // A text is no file of its artifact, whatever name its patch goes by.
            const within = at && ("diff" in file && !byPath ? at : { ...at, path: file.path });
            return (
              <FileCard
                file={file}
                at={"hash" in file && file.hash ? within : undefined}
                tools={file.change === "modified" && toggle}
              >
                {"diff" in file ? (
                  <Patch diff={file.diff} at={within} split={split} />
                ) : (
                  <StoredChange file={file} at={within} split={split} />
                )}
              </FileCard>
            );
          }}
        </FileStack>
      )}
    </div>
  );
}

function StoredChange({ file, at, split }: { file: File; at?: FileRef; split: boolean }) {
  const { t } = useTranslation();
  const { data: diff, error } = useApi("Patch", [file], { staleTime: Infinity });
  if (!diff) return <ErrorNote error={error} />;
  const pictured = pictures.test(file.path) && !diff.too_large;
  const sides = [
    ["viewer.before", { path: file.path, hash: file.was ?? "", size: file.was_size ?? 0 }],
    ["viewer.after", file],
  ] as const;
  return (
    <>
      {pictured && (
        <div className="columns pictures">
          {sides.map(
            ([caption, side]) =>
              side.hash && (
                <figure key={caption}>
                  {file.change === "modified" && <figcaption className="hint">{t(caption)}</figcaption>}
                  <FileContent file={side} source={false} />
                </figure>
              ),
          )}
        </div>
      )}
      {!(pictured && diff.binary) && <Patch diff={diff} at={at} split={split} />}
    </>
  );
}

function Patch({ diff, at, split }: { diff: ArtifactFileDiff; at?: FileRef; split: boolean }) {
  const { t } = useTranslation();
  const lines = useMemo(() => patchLines(diff.patch), [diff.patch]);
  if (lines.length > 0)
    return <Lines lines={lines} name={diff.path} at={at} split={split && diff.status === "modified"} />;
  const sameText = diff.status === "modified" ? "viewer.sameText" : "artifacts.empty";
  return (
    <p className="padded muted">{t(diff.too_large ? "viewer.tooLarge" : diff.binary ? "viewer.binary" : sameText)}</p>
  );
}
