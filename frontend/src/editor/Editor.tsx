import { useBuiltin, useBuiltinLabel, useBuiltinName } from "../i18n/builtin";
import "./editor.css";
import { ReactFlowProvider } from "@xyflow/react";
import {
  Braces,
  CircleAlert,
  Ellipsis,
  GitCompareArrows,
  MessageSquareText,
  Redo2,
  Save,
  Undo2,
  X,
} from "lucide-react";
import { lazy, Suspense, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";
import { reload } from "../api/queries";
import { TooLarge } from "../canvas/Canvas";
import { maxNodes } from "../canvas/layout";
import { useCommands } from "../shell/commands";
import { links } from "../shell/route";
import { Button, IconButton } from "../ui/Button";
import { keyLabel } from "../ui/keys";
import { Note } from "../ui/Note";
import { Page } from "../ui/Page";
import { useStore } from "../ui/store";
import { Tabs } from "../ui/Tabs";
import { RunForm } from "../workflow/RunForm";
import { AgentChanges } from "./AgentChanges";
import { AskName } from "./AskName";
import { Board } from "./Board";
import { Describe } from "./Describe";
import { ConflictDialog, History } from "./History";
import { Inspector } from "./Inspector";
import { below, Menu, type OpenMenu } from "./Menu";
import { ProblemList } from "./ProblemList";
import { useOpenDraft, useSession } from "./session";
import { chordOf, dispatch, isTyping } from "./shortcuts";
import { useFileCommands } from "./useFileCommands";

const YamlPane = lazy(() => import("./YamlPane"));

type Tab = "run" | "inspect" | "history";

/** A draft: its canvas and its text, beside the inspector, the Run form and its history. */
export function Editor() {
  const say = useBuiltin();
  const label = useBuiltinLabel();
  const builtIn = useBuiltinName();
  const { t } = useTranslation();
  const session = useSession();
  const draft = useOpenDraft();
  const error = useStore(session.error);
  const { workflow, kind } = draft;
  const name = workflow.name === "Untitled" ? label(workflow.name) : builtIn(workflow.name);
  const problems = workflow.problems.length;
  const file = useFileCommands();
  const [tab, setTab] = useState<Tab>(kind === "new" ? "inspect" : "run");
  const [textShown, setTextShown] = useState(draft.values === null);
  const [describing, setDescribing] = useState(false);
  const [comparing, setComparing] = useState(false);
  const [menu, setMenu] = useState<OpenMenu>();
  const body = useRef<HTMLDivElement>(null);
  const focus = (selector: string) => body.current?.querySelector<HTMLElement>(selector)?.focus();

  useEffect(
    () =>
      session.selection.subscribe(() => {
        const { nodes, edge } = session.selection.get();
        if (nodes.length > 0 || edge) setTab("inspect");
      }),
    [session],
  );

  async function save() {
    const saved = await session.save();
    if (!saved) return problems > 0 && setTab("run");
    setComparing(!!saved.conflict);
    void reload("Revisions", "ProjectWorkflows");
    if (saved.origin !== draft.origin) location.replace(links.workflow(saved.origin));
  }

  const history = [
    { title: t("editor.undo"), icon: Undo2, keys: "Mod+Z", run: session.undo },
    { title: t("editor.redo"), icon: Redo2, keys: "Mod+Shift+Z", run: session.redo },
  ];
  const always = [
    { title: t("common.save"), icon: Save, keys: "Mod+S", run: save },
    { title: t("editor.toggleText"), icon: Braces, keys: "Mod+E", run: () => setTextShown(!textShown) },
    { title: t("builder.describe"), icon: MessageSquareText, keys: "Mod+J", run: () => setDescribing(!describing) },
  ];
  useCommands([...always, ...history, ...file.items]);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (document.querySelector("dialog:modal")) return;
      const inInspector = !!(event.target as Element).closest?.(".inspector");
      if (inInspector && chordOf(event) === "Escape" && !event.defaultPrevented) return focus(".board");
      dispatch(event, isTyping(event.target) ? always : [...always, ...history, { keys: "Mod+Y", run: session.redo }]);
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });

  function inspect() {
    flushSync(() => setTab("inspect"));
    focus(".inspector :is(input, select, textarea)");
  }

  const where = { new: "", template: draft.origin, saved: t("workflow.revision", { revision: workflow.revision }) }[
    kind
  ];
  const savable = draft.unsaved || draft.missing || kind === "template";
  return (
    <Page
      title={draft.values === null ? t("workflow.untitled") : name}
      detail={
        <>
          {draft.unsaved && (
            <span className="badge" data-testid="unsaved">
              {t("editor.unsaved")}
            </span>
          )}
          {!draft.enabled && <span className="badge">{t("workflow.disabled")}</span>}
          {problems > 0 && (
            <button type="button" className="badge status failed" onClick={() => setTab("run")}>
              <CircleAlert />
              {t("workflow.problems", { count: problems })}
            </button>
          )}
          <span className="muted clip" title={where ?? draft.origin}>
            {where ?? draft.origin.split(/[\\/]/).at(-1)}
          </span>
        </>
      }
      actions={
        <>
          {history.map(({ title, icon, keys, run }, index) => (
            <IconButton
              key={keys}
              icon={icon}
              label={title}
              title={`${title} (${keyLabel(keys)})`}
              disabled={![draft.can_undo, draft.can_redo][index]}
              onClick={run}
            />
          ))}
          <Button
            variant="quiet"
            icon={MessageSquareText}
            className="toggle"
            title={`${t("builder.describe")} (${keyLabel("Mod+J")})`}
            aria-pressed={describing}
            onClick={() => setDescribing(!describing)}
          >
            {t("builder.describeShort")}
          </Button>
          <Button
            variant="quiet"
            icon={Braces}
            className="toggle"
            aria-pressed={textShown}
            onClick={() => setTextShown(!textShown)}
          >
            YAML
          </Button>
          <IconButton
            icon={Ellipsis}
            label={t("editor.more")}
            aria-haspopup="menu"
            onClick={({ currentTarget }) =>
              setMenu({ at: below(currentTarget), label: t("editor.more"), items: file.items })
            }
          />
          <Button data-testid="save" disabled={!savable} onClick={save}>
            {t(kind === "template" ? "editor.saveCopy" : "common.save")}
          </Button>
        </>
      }
    >
      {draft.missing && <Note>{t("editor.missing")}</Note>}
      {draft.conflict && (
        <div className="conflict row" role="alert">
          <GitCompareArrows />
          <span className="grow">{t("editor.conflict")}</span>
          <Button onClick={() => setComparing(true)}>{t("editor.compare")}</Button>
        </div>
      )}
      <Describe
        shown={describing}
        onClose={() => {
          setDescribing(false);
          focus(".board");
        }}
      />
      <AgentChanges />
      <div className="split" ref={body}>
        <div className="drawing">
          {workflow.nodes.length > maxNodes ? (
            <TooLarge count={workflow.nodes.length} />
          ) : (
            <ReactFlowProvider>
              <Board onInspect={inspect} onSavePreset={file.savePreset} />
            </ReactFlowProvider>
          )}
          {textShown && (
            <Suspense fallback={<div className="yaml" />}>
              <YamlPane />
            </Suspense>
          )}
          {error && (
            <div className="edit-error row">
              <Note failed>{say(error.message)}</Note>
              <IconButton icon={X} label={t("common.close")} onClick={() => session.error.set(null)} />
            </div>
          )}
        </div>
        <aside className="side right run">
          <Tabs
            tabs={[
              ["run", t(problems > 0 ? "editor.problems" : "run.run")],
              ["inspect", t("editor.inspect")],
              ["history", t("editor.history")],
            ]}
            selected={tab}
            onSelect={setTab}
          >
            {tab === "inspect" && <Inspector />}
            {tab === "history" && <History />}
            {tab === "run" && problems > 0 && <ProblemList onText={() => setTextShown(true)} />}
            {tab === "run" && problems === 0 && <RunForm workflow={workflow} />}
          </Tabs>
        </aside>
      </div>
      {menu && <Menu {...menu} onClose={() => setMenu(undefined)} />}
      {file.question && <AskName {...file.question} onClose={file.dismiss} />}
      {comparing && <ConflictDialog onClose={() => setComparing(false)} />}
    </Page>
  );
}
