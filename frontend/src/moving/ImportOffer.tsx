import "./moving.css";
import { FolderInput } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { useAction, useApi } from "../api/queries";
import { Button } from "../ui/Button";
import { ErrorNote } from "../ui/Note";
import { beginImport } from "./importing";

/** Shown while dsh-workflow's data directory has been neither imported nor declined. */
export function ImportOffer() {
  const { t } = useTranslation();
  const { data: path, refetch } = useApi("ImportOffer", []);
  const begin = useAction(beginImport);
  const decline = useAction((path: string) => api.DeclineImport(path).then(() => refetch()));
  if (!path) return null;
  return (
    <section className="card stack import-offer" aria-label={t("moving.offer")} data-testid="import-offer">
      <h2>{t("moving.offer")}</h2>
      <p className="muted">{t("moving.offerHint")}</p>
      <div className="row">
        <Button variant="primary" icon={FolderInput} busy={begin.isPending} onClick={() => begin.mutate(path)}>
          {t("moving.begin")}
        </Button>
        <Button onClick={() => decline.mutate(path)}>{t("moving.decline")}</Button>
        <span className="hint mono clip">{path}</span>
      </div>
      <ErrorNote error={begin.error ?? decline.error} />
    </section>
  );
}
