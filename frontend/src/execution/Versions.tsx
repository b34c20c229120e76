import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Versioned } from "../api/generated";
import { useApi } from "../api/queries";
import { ArtifactView, artifactKey } from "../artifacts/ArtifactView";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Note";

const atFirst = 8;

/** A version of an artifact, read when it is shown. */
export function Version({
  execution,
  artifact: ref,
  versions,
}: { execution: string; versions?: number[] } & Pick<Versioned, "artifact">) {
  return (
    <Loaded query={useApi("Artifact", [execution, ref], { staleTime: Infinity })}>
      {(artifact) => (
        <div className="card">
          <ArtifactView execution={execution} artifact={artifact} versions={versions} />
        </div>
      )}
    </Loaded>
  );
}

/** Several of them. A wide graph can have hundreds, which come a few at a time. */
export function Versions({ execution, artifacts }: { execution: string; artifacts: Versioned[] }) {
  const { t } = useTranslation();
  const [shown, setShown] = useState(atFirst);
  return (
    <>
      {artifacts.slice(0, shown).map((versioned) => (
        <Version key={artifactKey(versioned.artifact)} execution={execution} {...versioned} />
      ))}
      {artifacts.length > shown && (
        <Button onClick={() => setShown(shown * 3)}>{t("result.more", { left: artifacts.length - shown })}</Button>
      )}
    </>
  );
}
