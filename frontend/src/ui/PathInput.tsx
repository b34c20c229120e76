import { FolderOpen } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api, inWindow } from "../api/client";
import { useAction } from "../api/queries";
import { IconButton } from "./Button";
import { Input, type TextProps } from "./Form";
import { ErrorNote } from "./Note";

export type PathKind = "file" | "folder";

/** Shows the system's dialog, and gives "" if the person cancels. */
export async function pickPath(kind: PathKind, title: string): Promise<string> {
  return kind === "folder" ? api.PickFolder(title) : ((await api.PickFiles(title, false))[0] ?? "");
}

/** A path to type or, in the window, to browse to. */
export function PathInput({
  kind,
  dialogTitle,
  ...rest
}: TextProps<"input"> & { kind: PathKind; dialogTitle: string }) {
  const { t } = useTranslation();
  const browse = useAction(async () => {
    const path = await pickPath(kind, dialogTitle);
    if (path) rest.onValue(path);
  });
  return (
    <>
      <div className="row">
        <Input className="mono grow" {...rest} />
        {inWindow && <IconButton icon={FolderOpen} label={t("common.browse")} onClick={() => browse.mutate()} />}
      </div>
      <ErrorNote error={browse.error} />
    </>
  );
}
