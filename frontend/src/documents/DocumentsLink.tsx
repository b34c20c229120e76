import "./documents.css";
import { BookText, ChevronRight, CircleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { links } from "../shell/route";
import { toneOf, useSummary } from "./summary";

/** One line on a project's documents, which leads to their editor. */
export function DocumentsLink({ dir }: { dir: string }) {
  const { t } = useTranslation();
  const summary = useSummary();
  const set = useApi("ProjectDocuments", [dir]).data?.set;
  const amiss = set && (set.remarks.length > 0 || set.documents.some((document) => toneOf(document) !== "completed"));
  return (
    <a className="card row documents-link" href={links.documents} data-testid="project-documents">
      <BookText />
      <strong>{t("documents.title")}</strong>
      <span className="hint clip grow">{!set || set.source === "none" ? t("documents.hint") : summary(set)}</span>
      {amiss && (
        <span className="badge status waiting">
          <CircleAlert />
          {t("documents.attention")}
        </span>
      )}
      <ChevronRight />
    </a>
  );
}
