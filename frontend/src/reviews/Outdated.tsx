import { History } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { ReviewDetail } from "../api/generated";
import { useApi } from "../api/queries";
import { artifactKey } from "../artifacts/ArtifactView";
import { DiffView } from "../artifacts/DiffView";

/** What changed between the review that a person tried to decide and the one that replaced it. */
export function Outdated({ review }: { review: ReviewDetail }) {
  const { t } = useTranslation();
  const earlier = useApi("Review", [review.outdates]).data?.artifacts ?? [];
  return (
    <div className="card outdated" data-testid="outdated">
      <p role="alert">
        <History />
        {t("inbox.outdated")}
      </p>
      {review.artifacts.map((now, index) => {
        const from = earlier[index]?.version ?? now.version;
        return (
          from !== now.version && <DiffView key={artifactKey(now)} execution={review.execution} to={now} from={from} />
        );
      })}
    </div>
  );
}
