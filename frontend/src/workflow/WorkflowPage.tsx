import "./workflow.css";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Draft } from "../api/generated";
import { useApi } from "../api/queries";
import { Editor } from "../editor/Editor";
import { createSession, SessionContext } from "../editor/session";
import { ErrorNote } from "../ui/Note";
import { Page } from "../ui/Page";

/** How often the page asks whether the file, or the draft, was changed elsewhere. */
const syncPeriod = 1000;

export function WorkflowPage({ workflowRef }: { workflowRef: string }) {
  const { t } = useTranslation();
  const { data: draft, error } = useApi("OpenDraft", [workflowRef], { gcTime: 0, staleTime: Infinity });
  if (draft) return <Opened first={draft} />;
  return (
    <Page title={t("workflow.untitled")}>
      <ErrorNote error={error} />
    </Page>
  );
}

function Opened({ first }: { first: Draft }) {
  const [session] = useState(() => createSession(first));
  useEffect(() => {
    const timer = setInterval(() => document.hidden || session.sync(), syncPeriod);
    return () => clearInterval(timer);
  }, [session]);
  return (
    <SessionContext value={session}>
      <Editor />
    </SessionContext>
  );
}
