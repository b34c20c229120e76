import type { UseMutationResult } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Button } from "../ui/Button";
import { ErrorNote } from "../ui/Note";

export function SaveBar({
  save,
  changed,
}: {
  save: Pick<UseMutationResult, "error" | "isPending" | "isSuccess">;
  changed: boolean;
}) {
  const { t } = useTranslation();
  return (
    <div className="save-bar stack tight">
      <ErrorNote error={save.error} />
      <div className="row">
        <Button type="submit" variant="primary" disabled={!changed} busy={save.isPending}>
          {t("common.save")}
        </Button>
        <span className="row muted" role="status">
          {save.isSuccess && !changed && (
            <>
              <Check />
              {t("common.saved")}
            </>
          )}
        </span>
      </div>
    </div>
  );
}
