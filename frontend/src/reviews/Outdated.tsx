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
  const changed = review.artifacts
    .map((now, index) => ({ now, from: earlier[index]?.version ?? now.version }))
    .filter(({ now, from }) => from !== now.version);
  const onlyOutput = changed.length > 0 && changed.every(({ now }) => now.name === "output");
  return (
    <div className="card outdated" data-testid="outdated">
      <p role="alert">
        <History />
        {t(onlyOutput ? "inbox.outdatedOutput" : "inbox.outdated")}
      </p>
      {changed.map(({ now, from }) => (
        <DiffView key={artifactKey(now)} execution={review.execution} to={now} from={from} />
      ))}
    </div>
  );
}
