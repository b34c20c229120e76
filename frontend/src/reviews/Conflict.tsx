import { useTranslation } from "react-i18next";
import type { Review } from "../api/generated";
import { useApi } from "../api/queries";
import { Patches } from "../artifacts/DiffView";

/** The work that could not be merged. There is none to show once the review has been decided. */
export function Conflict({ review: { execution, node } }: { review: Review }) {
  const { t } = useTranslation();
  const { data } = useApi("UnmergedChanges", [execution, { node, visit: 0 }], { gcTime: 0 });
  if (!data) return null;
  return (
    <article className="card artifact">
      <header>{t("inbox.unmerged", { node })}</header>
      <Patches files={data.files} />
    </article>
  );
}
