import { File, FileCheck } from "lucide-react";
import { useEffect, useMemo } from "react";
import { useTranslation } from "react-i18next";
import { coalesce } from "../api/coalesce";
import type { Attempt } from "../api/generated";
import { useApi } from "../api/queries";
import { Patches } from "../artifacts/DiffView";
import { useBuiltin } from "../i18n/builtin";
import { Empty, ErrorNote, Note } from "../ui/Note";
import { VirtualList } from "../ui/VirtualList";
import { isLive } from "./attempt";
import { Scroll } from "./Scroll";
import { useTranscript } from "./useTranscript";

interface Props {
  execution: string;
  attempt: Attempt;
}

/** The files that an attempt is changing and, once it has ended, their diff. */
export function AttemptFiles(props: Props) {
  const { t } = useTranslation();
  if (isLive(props.attempt)) return <Changing {...props} />;
  if (props.attempt.files.length > 0) return <Changed {...props} />;
  return (
    <Empty icon={FileCheck} title={t("attempt.noFiles")}>
      {t("attempt.seeActivity")}
    </Empty>
  );
}

function Changing({ execution, attempt }: Props) {
  const { t } = useTranslation();
  const { data: paths, error, refetch } = useApi("LiveFiles", [execution, attempt.number]);
  const { pages } = useTranscript(execution, attempt, true);
  const reread = useMemo(() => coalesce(refetch), [refetch]);
  const reports = pages.flatMap(({ start, events }) =>
    events.map(({ kind }, index) => kind === "files" && `${start}.${index}`),
  );
  const latest = reports.findLast(Boolean);
  useEffect(() => {
    if (latest) reread();
  }, [latest, reread]);

  if (!paths) return <ErrorNote error={error} />;
  if (paths.length > 0) return <Paths paths={paths} note={t("changes.soFar")} />;
  return (
    <Empty icon={FileCheck} title={t("changes.noneYet")}>
      {t("changes.noneYetHint")}
    </Empty>
  );
}

function Changed({ execution, attempt }: Props) {
  const say = useBuiltin();
  const { t } = useTranslation();
  const { data, error } = useApi("AttemptChanges", [execution, attempt.number], { staleTime: Infinity });
  if (data?.files.length) {
    return (
      <Scroll>
        <Patches files={data.files} at={{ execution, node: attempt.node, name: "files", version: 0 }} />
      </Scroll>
    );
  }
  // Without git, or for an inherited attempt, only the names are known.
  return (data || error) && <Paths paths={attempt.files} note={error ? say(error.message) : t("changes.noDiff")} />;
}

function Paths({ paths, note }: { paths: string[]; note: string }) {
  const { t } = useTranslation();
  return (
    <>
      <Note>{note}</Note>
      <VirtualList className="inset" label={t("attempt.files")} items={paths} rowHeight={28} keyOf={(path) => path}>
        {(path) => (
          <div className="item">
            <File />
            <span className="mono clip">{path}</span>
          </div>
        )}
      </VirtualList>
    </>
  );
}
