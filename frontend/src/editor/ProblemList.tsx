import { useTranslation } from "react-i18next";
import { useBuiltin } from "../i18n/builtin";
import { Note } from "../ui/Note";
import { useOpenDraft, useSession } from "./session";

/** The draft's problems. One leads to its node, or to the text if it has none. */
export function ProblemList({ onText }: { onText(): void }) {
  const say = useBuiltin();
  const { t } = useTranslation();
  const session = useSession();
  const { problems } = useOpenDraft().workflow;
  return (
    <div className="scroll padded stack tight problem-list" data-testid="problems">
      <Note failed>{t("workflow.cannotRun")}</Note>
      {problems.map(({ line, node, message }) => (
        <button
          key={`${line} ${node} ${message}`}
          type="button"
          onClick={() => (node ? session.selection.set({ nodes: [node] }) : onText())}
        >
          <span className="hint mono">{[t("common.line", { line }), node].filter(Boolean).join(" · ")}</span>
          {say(message)}
        </button>
      ))}
    </div>
  );
}
