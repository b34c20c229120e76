import { ArrowLeft, ArrowRight, Braces, SquareDashed } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Edge } from "../api/generated";
import { useBuiltin } from "../i18n/builtin";
import { Field } from "../ui/Form";
import { Empty, Note } from "../ui/Note";
import { useStore } from "../ui/store";
import { NameInput } from "./fields";
import { KeyFields, NodeFields } from "./KeyFields";
import { useOpenDraft, useSession } from "./session";
import { useFormatOfFile } from "./useStock";
import { edgeKeys, keysOf, nodeKeys } from "./values";

/** Every key of what is selected, or of the workflow if nothing is. */
export function Inspector() {
  const say = useBuiltin();
  const { t } = useTranslation();
  const { nodes, edge } = useStore(useSession().selection);
  const draft = useOpenDraft();
  const format = useFormatOfFile();
  const [node] = nodes;
  if (draft.values === null) {
    return (
      <Empty icon={Braces} title={t("editor.unreadable")}>
        {say(draft.workflow.problems[0]?.message ?? "")}
      </Empty>
    );
  }
  if (nodes.length > 1) {
    return (
      <Empty icon={SquareDashed} title={t("editor.selected", { count: nodes.length })}>
        {t("editor.selectedHint")}
      </Empty>
    );
  }
  const index = draft.workflow.edges.findIndex(({ name }) => name === edge);
  const link = draft.workflow.edges[index];
  const owner = node ?? link?.from ?? "";
  const problems = draft.workflow.problems.filter((problem) => problem.node === owner);
  return (
    <>
      <div key={node ?? edge} className="scroll padded keys inspector" data-testid="inspector">
        {node ? (
          <NodeInspector id={node} />
        ) : link ? (
          <KeyFields
            scope={{ target: { edge }, node: link.from, path: [], own: edgeKeys(draft, index), borrowed: {} }}
            specs={(format?.edge ?? []).filter(
              ({ name }) => name !== "max_iterations" || link.max_iterations > 0 || name in edgeKeys(draft, index),
            )}
          />
        ) : (
          <KeyFields
            scope={{ target: {}, node: "", path: [], own: keysOf(draft.values), borrowed: {} }}
            specs={format?.workflow ?? []}
            structural={["baton", "nodes", "edges", "layout"]}
          />
        )}
        {link && <p className="hint">{t("editor.bendHint")}</p>}
      </div>
      {problems.length > 0 && (
        // Below the fields, so that one which comes or goes moves nothing under the cursor.
        <div className="inspector-problems">
          <Note failed>{problems.map(({ message }) => say(message)).join("\n\n")}</Note>
        </div>
      )}
    </>
  );
}

function NodeInspector({ id }: { id: string }) {
  const { t } = useTranslation();
  const session = useSession();
  const draft = useOpenDraft();
  const edges = draft.workflow.edges.filter(({ from, to }) => from === id || to === id);
  return (
    <>
      <Field label={t("editor.nodeId")}>
        <NameInput
          data-testid="node-id"
          value={id}
          onName={(to) => session.edit([{ op: "rename_node", node: id, to }])}
        />
      </Field>
      <NodeFields scope={{ target: { node: id }, node: id, path: [], own: nodeKeys(draft, id) }} />
      {edges.length > 0 && (
        <fieldset className="edge-list">
          <legend>{t("editor.edges")}</legend>
          {edges.slice(0, 50).map((edge) => (
            <EdgeRow key={edge.name} edge={edge} leaves={edge.from === id} />
          ))}
        </fieldset>
      )}
    </>
  );
}

function EdgeRow({ edge, leaves }: { edge: Edge; leaves: boolean }) {
  const { t } = useTranslation();
  const session = useSession();
  const Arrow = leaves ? ArrowRight : ArrowLeft;
  return (
    <button type="button" className="item" onClick={() => session.selection.set({ nodes: [], edge: edge.name })}>
      <Arrow role="img" aria-label={t(leaves ? "editor.keys.to" : "editor.keys.from")} />
      <span className="clip">{leaves ? edge.to : edge.from}</span>
      <span className="hint mono clip grow">{edge.route || edge.when}</span>
    </button>
  );
}
