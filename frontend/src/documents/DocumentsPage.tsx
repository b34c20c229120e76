import "./documents.css";
import { keepPreviousData } from "@tanstack/react-query";
import { BookText, FolderOpen, ListPlus, Plus, Save, Trash2, Undo2, WandSparkles } from "lucide-react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { ProjectDocuments, ProjectdocsList, ProjectdocsSet } from "../api/generated";
import { reload, useAction, useApi } from "../api/queries";
import { useBuiltin } from "../i18n/builtin";
import { ChooseFolder } from "../project/ProjectSwitcher";
import { useProject } from "../project/project";
import { useCommands } from "../shell/commands";
import { links, navigate } from "../shell/route";
import { Button, ConfirmButton, CopyButton } from "../ui/Button";
import { Field, Form, Input } from "../ui/Form";
import { Empty, ErrorNote, Loaded, Note } from "../ui/Note";
import { Page, Section } from "../ui/Page";
import { PlainText } from "../ui/PlainText";
import { useDraft } from "../ui/store";
import { DocumentRows, focusRow, Share } from "./DocumentRows";
import { toneOf, useSummary } from "./summary";

const draftRules = links.workflow("template:draft-project-rules");

// The files are edited in other programs, beside this window.
const watching = { refetchInterval: 2000 };

export function DocumentsPage() {
  const { t } = useTranslation();
  const project = useProject();
  const query = useApi("ProjectDocuments", [project?.dir ?? ""], { ...watching, enabled: !!project });
  return (
    <Page
      title={t("documents.title")}
      detail={<span className="muted clip">{project?.dir}</span>}
      actions={
        <a className="button quiet" href={draftRules}>
          <WandSparkles />
          {t("documents.draftRules")}
        </a>
      }
    >
      {project === null && (
        <Empty icon={FolderOpen} title={t("project.none")}>
          <ChooseFolder />
        </Empty>
      )}
      {project && (
        <Loaded query={query}>{(saved) => <Editor key={project.dir} dir={project.dir} saved={saved} />}</Loaded>
      )}
    </Page>
  );
}

function Editor({ dir, saved }: { dir: string; saved: ProjectDocuments }) {
  const { t } = useTranslation();
  const say = useBuiltin();
  const summary = useSummary();
  const [draft, setDraft] = useDraft<ProjectdocsList | null>(`documents ${dir}`, null);
  const list = draft ?? saved.list;
  const previewing = !!draft?.files.length;
  const preview = useApi("PreviewDocuments", [dir, list], {
    ...watching,
    enabled: previewing,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { set, preamble } = (previewing && preview.data) || saved;
  const write = useAction(async (change: () => Promise<null>) => {
    await change().finally(() => reload("ProjectDocuments"));
    setDraft(null);
  });

  function edit(change: Partial<ProjectdocsList> | null) {
    write.reset();
    setDraft(change && { ...list, ...change });
  }
  function add() {
    flushSync(() => edit({ files: [...list.files, ""] }));
    focusRow(list.files.length);
  }
  const spec = list.files.length === 0 && set.source === "spec" ? set.documents : [];
  const seed = () => edit({ files: spec.filter((found) => toneOf(found) !== "failed").map(({ path }) => path) });
  const save = () => write.mutate(() => api.SaveDocuments(dir, list));
  useCommands([
    { title: t("documents.add"), icon: Plus, run: add },
    spec.length > 0 && { title: t("documents.seed"), icon: ListPlus, run: seed },
    previewing && { title: t("common.save"), icon: Save, run: save },
    !!draft && { title: t("documents.discard"), icon: Undo2, run: () => edit(null) },
    { title: t("documents.draftRules"), icon: WandSparkles, run: () => navigate(draftRules) },
  ]);

  return (
    <div className="documents">
      <Form className="stack" onSubmit={save}>
        {saved.set.remarks.map(({ message }) => (
          <Note key={message} failed={saved.set.source === "broken"}>
            {say(message)}
          </Note>
        ))}
        <Section title={t("documents.files")} hint={t("documents.filesHint")}>
          <div className="card">
            <DocumentRows
              files={list.files}
              documents={set.documents}
              candidates={saved.candidates}
              onChange={(files) => edit({ files })}
            />
            {list.files.length === 0 && <Unlisted set={set} />}
            <div className="row documents-actions">
              <Button id="add-document" icon={Plus} onClick={add}>
                {t("documents.add")}
              </Button>
              {spec.length > 0 && (
                <Button icon={ListPlus} onClick={seed}>
                  {t("documents.seed")}
                </Button>
              )}
              {list.files.length > 0 && set.source === "list" && (
                <span className="row push hint" data-testid="used">
                  {summary(set)}
                  <meter aria-hidden value={set.used} max={set.budgets.total_kb * 1024} />
                </span>
              )}
            </div>
          </div>
        </Section>
        <Section title={t("documents.budgets")} hint={t("documents.budgetsHint")}>
          <div className="card padded documents-budgets">
            {(["file_kb", "total_kb"] as const).map((name) => (
              <Field key={name} label={t(`documents.${name}.label`)} hint={t(`documents.${name}.hint`)}>
                <Input
                  type="number"
                  min={1}
                  max={saved.limits[name]}
                  placeholder={String(saved.inherited[name])}
                  value={list.budgets[name] || ""}
                  onValue={(typed) => edit({ budgets: { ...list.budgets, [name]: Math.trunc(Number(typed)) } })}
                />
              </Field>
            ))}
          </div>
        </Section>
        <div className="stack tight documents-save">
          {draft && draft.version !== saved.list.version && write.isIdle && (
            <Note failed>{t("documents.changed")}</Note>
          )}
          <ErrorNote error={write.error ?? (previewing ? preview.error : null)} />
          <div className="row">
            <Button type="submit" variant="primary" disabled={!previewing} busy={write.isPending}>
              {t("common.save")}
            </Button>
            {draft && <Button onClick={() => edit(null)}>{t("documents.discard")}</Button>}
            <span className="muted" role="status">
              {write.isSuccess && t("common.saved")}
            </span>
            {saved.list.version && (
              <ConfirmButton
                className="push"
                variant="quiet"
                icon={Trash2}
                confirm={t("documents.confirmDelete")}
                onConfirm={() => write.mutate(() => api.DeleteDocumentList(dir, saved.list.version))}
              >
                {t("documents.delete")}
              </ConfirmButton>
            )}
          </div>
        </div>
      </Form>
      <Sent text={preamble} title={t(previewing ? "documents.sentIfSaved" : "documents.sent")} />
    </div>
  );
}

/** What holds while the list has no files. */
function Unlisted({ set }: { set: ProjectdocsSet }) {
  const { t } = useTranslation();
  const summary = useSummary();
  if (set.source === "none") {
    return (
      <Empty icon={BookText} title={summary(set)}>
        {t("documents.noneHint")}
      </Empty>
    );
  }
  return (
    <div className="stack tight documents-unlisted">
      <p className="muted">{set.source === "list" ? t("documents.deleteHint") : summary(set)}</p>
      {set.source === "spec" &&
        set.documents.map((found) => (
          <div key={found.path} className="row">
            <code className="grow wrap">{found.path}</code>
            <Share document={found} />
          </div>
        ))}
    </div>
  );
}

function Sent({ title, text }: { title: string; text: string }) {
  const { t } = useTranslation();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <aside aria-label={title} tabIndex={0} data-testid="sent">
      <header className="row">
        <h2 className="grow">{title}</h2>
        {text && <CopyButton text={text} />}
      </header>
      {text ? <PlainText text={text} /> : <p className="muted">{t("documents.nothingSent")}</p>}
    </aside>
  );
}
