import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { ArtifactFileDiff, ArtifactRef } from "../api/generated";
import { useApi } from "../api/queries";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Note";
import { type PatchLine, patchLines } from "./patch";

const stretch = 1000;
const signs = { added: "+", removed: "−", context: "", hunk: "", file: "" };

export function DiffView({ execution, to, from }: { execution: string; to: ArtifactRef; from: number }) {
  return (
    <Loaded query={useApi("Diff", [execution, to, from], { staleTime: Infinity })}>
      {({ files }) => <Patches files={files} />}
    </Loaded>
  );
}

function Patches({ files }: { files: ArtifactFileDiff[] }) {
  const { t } = useTranslation();
  const [shown, setShown] = useState(stretch);
  const lines = useMemo(
    () =>
      files.flatMap(({ path, status, patch, binary, too_large }): (PatchLine | { kind: "file"; text: string })[] => {
        const notes = [t(`diff.${status as "added"}`), binary && t("diff.binary"), too_large && t("diff.tooLarge")];
        return [{ kind: "file", text: [path, ...notes.filter(Boolean)].join(" · ") }, ...patchLines(patch)];
      }),
    [files, t],
  );
  if (lines.length === 0) return <p className="padded muted">{t("diff.same")}</p>;
  return (
    <div className="diff" data-testid="diff">
      {lines.slice(0, shown).map(({ kind, text }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line has no identity but its place
        <div key={index} className={kind}>
          <span>{signs[kind]}</span>
          {text}
        </div>
      ))}
      {lines.length > shown && (
        <Button className="more" onClick={() => setShown(shown * 2)}>
          {t("diff.more", { count: lines.length - shown })}
        </Button>
      )}
    </div>
  );
}
