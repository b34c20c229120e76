import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { useBuiltin } from "../i18n/builtin";
import { newGesture, type Session, useSession } from "./session";

/** A longer pause in typing begins a new step to undo. */
const pause = 1000;

const fromDraft = Annotation.define<true>();

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: [tags.comment, tags.punctuation, tags.meta], color: "var(--muted)" },
]);

const lineOf = (doc: Text, number: number) => doc.line(Math.max(1, Math.min(number, doc.lines)));

/** The one change that turns a text into another, so that the cursor and the scroll position stay. */
function between(old: string, text: string) {
  const most = Math.min(old.length, text.length);
  let [from, end] = [0, 0];
  while (from < most && old[from] === text[from]) from++;
  while (from + end < most && old.at(-1 - end) === text.at(-1 - end)) end++;
  return { from, to: old.length - end, insert: text.slice(from, text.length - end) };
}

function mount(parent: HTMLElement, session: Session, label: string, say: (text: string) => string) {
  const source = () => session.draft.get().workflow.source.replaceAll("\r\n", "\n");
  let was = source(); // the text that the draft last had from this pane, or gave it
  let [gesture, typedAt] = ["", 0];

  function send() {
    if (performance.now() - typedAt > pause) gesture = newGesture();
    typedAt = performance.now();
    void session.send(async () => {
      const text = view.state.doc.toString();
      const draft = await api.EditDraft({ draft: session.id, typed: { was, text }, gesture });
      was = text;
      return draft;
    }, gesture);
  }

  function follow() {
    if (view.composing || view.state.doc.toString() !== was) return; // the draft has yet to hear of that
    const changes = between(was, source());
    was = source();
    view.dispatch({ changes, annotations: fromDraft.of(true) });
    const diagnostics = session.draft.get().workflow.problems.map(({ line, message }) => {
      const { from, to, text } = lineOf(view.state.doc, line);
      return {
        from: from + text.length - text.trimStart().length,
        to,
        message: say(message),
        severity: "error" as const,
      };
    });
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }

  function reveal() {
    const { workflow, lines, places } = session.draft.get();
    const { nodes, edge } = session.selection.get();
    const line =
      lines[workflow.nodes.findIndex(({ id }) => id === nodes[0])] ??
      places[workflow.edges.findIndex(({ name }) => name === edge)]?.line;
    if (!line || view.hasFocus) return;
    const anchor = lineOf(view.state.doc, line).from;
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "start", yMargin: 24 }) });
  }

  const always = (act: () => unknown) => () => !!act();
  const view: EditorView = new EditorView({
    parent,
    doc: was,
    extensions: [
      lineNumbers(),
      lintGutter(),
      highlightActiveLine(),
      EditorView.lineWrapping,
      yaml(),
      syntaxHighlighting(colours),
      // The draft has the only history, so undoing is the same here as on the canvas.
      keymap.of([
        { key: "Mod-z", run: always(session.undo), shift: always(session.redo) },
        { key: "Mod-y", run: always(session.redo) },
        ...defaultKeymap,
        indentWithTab,
      ]),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some((change) => change.docChanged && !change.annotation(fromDraft))) send();
      }),
    ],
  });
  follow();
  reveal();
  const stops = [session.draft.subscribe(follow), session.selection.subscribe(reveal)];
  return () => {
    for (const stop of stops) stop();
    view.destroy();
  };
}

/** The draft's text, in step with the canvas. */
export default function YamlPane() {
  const say = useBuiltin();
  const { t } = useTranslation();
  const session = useSession();
  const parent = useRef<HTMLDivElement>(null);
  const label = t("editor.text");
  useEffect(() => mount(parent.current as HTMLElement, session, label, say), [session, label, say]);
  return <div ref={parent} className="yaml" data-testid="yaml" />;
}
