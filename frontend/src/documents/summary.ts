import { useTranslation } from "react-i18next";
import type { ProjectdocsDocument, ProjectdocsSet } from "../api/generated";
import { useFormat } from "../i18n";
import type { documentsEn } from "../i18n/documents";

type Words = typeof documentsEn.documents;

export const statusOf = (document: ProjectdocsDocument) => document.status as keyof Words["status"];

/** How a status looks: failed if it keeps the list from being saved, waiting if a budget cut the document. */
export function toneOf({ status }: ProjectdocsDocument) {
  if (status === "full" || status === "named") return "completed";
  return status === "truncated" || status === "over-budget" ? "waiting" : "failed";
}

/** Sizes in the budgets' own unit, of 1,024 bytes. */
export function useSize() {
  const format = useFormat();
  return (bytes: number) => (bytes < 1024 ? `${bytes} B` : `${format.count(Math.round(bytes / 102.4) / 10)} KB`);
}

export function useSummary() {
  const { t } = useTranslation();
  const size = useSize();
  return ({ source, used, budgets }: ProjectdocsSet) =>
    t(`documents.source.${source as keyof Words["source"]}`, {
      used: size(used),
      total: size(budgets.total_kb * 1024),
    });
}
