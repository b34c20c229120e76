import { FileOutput, LayoutTemplate, Power, RotateCcw, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, inWindow } from "../api/client";
import { reload } from "../api/queries";
import { useProject } from "../project/project";
import { links, navigate } from "../shell/route";
import type { Question } from "./AskName";
import type { Items } from "./Menu";
import { useOpenDraft, useSession } from "./session";

const slug = (name: string) =>
  name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-")
    .slice(0, 60) ?? "workflow";

/** What can be done with the workflow as a whole, and the question that is open about it. */
export function useFileCommands() {
  const { t } = useTranslation();
  const session = useSession();
  const { kind, origin, unsaved, enabled, unseen, workflow } = useOpenDraft();
  const project = useProject();
  const [question, ask] = useState<Question>();
  const fileName = `${slug(workflow.name)}.${workflow.source.trimStart().startsWith('{"') || origin.endsWith(".json") ? "json" : "yaml"}`;

  const askId = (title: string, hint: string, name: string, save: (id: string) => Promise<unknown>) =>
    ask({
      title,
      hint,
      label: t("editor.nodeId"),
      suggestion: slug(name),
      act: (id) => save(id).then(() => reload("Templates", "Presets")),
    });

  /** The edits go on in the file, so a draft that had no home of its own is emptied. */
  async function exported(path: string) {
    if (!path) return;
    await reload("ProjectWorkflows");
    if (kind !== "new" && kind !== "template") return;
    await session.revert();
    navigate(links.workflow(path));
  }

  function exportFile() {
    const title = t("editor.export");
    if (inWindow) return api.ExportDraftAs(title, fileName, session.id).then(exported, session.error.set);
    ask({
      title,
      label: t("common.path"),
      hint: t("editor.exportHint"),
      suggestion: project ? `${project.dir}/.baton/workflows/${fileName}` : "",
      act: (path) => api.ExportDraft(session.id, path).then(exported),
    });
  }

  const items: Items = [
    { title: t("editor.export"), icon: FileOutput, run: exportFile },
    {
      title: t("editor.saveTemplate"),
      icon: LayoutTemplate,
      run: () =>
        askId(t("editor.saveTemplate"), t("editor.templateHint"), workflow.name, (id) =>
          api.SaveTemplate(workflow.ref, id),
        ),
    },
    unsaved && { title: t("editor.discard"), icon: RotateCcw, run: session.revert },
    kind === "saved" &&
      !unseen && {
        title: t(enabled ? "editor.disableWorkflow" : "editor.enableWorkflow"),
        icon: Power,
        apart: true,
        run: () => session.send(() => api.EnableWorkflow(origin, !enabled).then(() => api.SyncDraft(session.id, -1))),
      },
    kind === "saved" && {
      title: t("editor.deleteWorkflow"),
      icon: Trash2,
      run: () =>
        ask({
          title: t("editor.deleteWorkflow"),
          hint: t("editor.deleteHint", { name: workflow.name }),
          submit: t("common.delete"),
          act: () => api.DeleteWorkflow(origin).then(() => navigate(links.workbench)),
        }),
    },
  ];

  return {
    items,
    question,
    dismiss: () => ask(undefined),
    savePreset: (node: string) =>
      askId(t("editor.savePreset"), t("editor.presetHint"), node, (id) => api.SavePreset(workflow.ref, node, id)),
  };
}
