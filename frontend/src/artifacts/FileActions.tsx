import { Download, FolderOpen, SquareArrowOutUpRight } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api, inWindow } from "../api/client";
import type { FileRef } from "../api/generated";
import { useAction } from "../api/queries";
import { IconButton } from "../ui/Button";
import { ErrorNote, Note } from "../ui/Note";
import { saveAs } from "./outside";

/** The ways out of Baton for a version or one of its files: buttons for its header, and what came of them. */
export function useFileActions(file: FileRef | undefined, folder = false) {
  const { t } = useTranslation();
  const action = useAction((act: () => Promise<unknown>) => act());
  const save = t(inWindow ? "viewer.saveAs" : "viewer.download");
  return {
    buttons: file && (
      <>
        {inWindow && !folder && (
          <IconButton
            icon={SquareArrowOutUpRight}
            label={t("viewer.open")}
            data-testid="open-file"
            onClick={() => action.mutate(() => api.OpenFile(file))}
          />
        )}
        {inWindow && (
          <IconButton
            icon={FolderOpen}
            label={t("viewer.show")}
            onClick={() => action.mutate(() => api.ShowFile(file))}
          />
        )}
        <IconButton
          icon={Download}
          label={save}
          data-testid="save-as"
          onClick={() => action.mutate(() => saveAs(save, file))}
        />
      </>
    ),
    outcome: action.data === false ? <Note>{t("viewer.notOpened")}</Note> : <ErrorNote error={action.error} />,
  };
}
