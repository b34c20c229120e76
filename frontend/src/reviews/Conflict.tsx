import { FolderOpen } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api, inWindow } from "../api/client";
import type { Review } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { Patches } from "../artifacts/DiffView";
import { useCommands } from "../shell/commands";
import { Button } from "../ui/Button";
import { ErrorNote } from "../ui/Note";

/** The work that could not be merged. There is none to show once the review has been decided. */
export function Conflict({ review: { execution, node }, name }: { review: Review; name: string }) {
  const { t } = useTranslation();
  const { data } = useApi("UnmergedChanges", [execution, { node, visit: 0 }], { gcTime: 0 });
  const show = useAction(() => api.ShowCopy(execution, node));
  const title = t("inbox.showCopy");
  useCommands([inWindow && { title, icon: FolderOpen, run: () => show.mutate() }]);
  return (
    <>
      {inWindow && (
        <div className="row">
          <Button icon={FolderOpen} data-testid="show-copy" onClick={() => show.mutate()}>
            {title}
          </Button>
        </div>
      )}
      <ErrorNote error={show.error} />
      {data && (
        <article className="card artifact">
          <header>{t("inbox.unmerged", { node: name })}</header>
          <Patches files={data.files} />
        </article>
      )}
    </>
  );
}
