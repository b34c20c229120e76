import "./delivery.css";
import { ArrowUpRight, SquareKanban } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { ReviewDetail } from "../api/generated";
import { useApi } from "../api/queries";
import { links } from "../shell/route";
import { Button } from "../ui/Button";
import { ErrorNote } from "../ui/Note";
import { Intake } from "./Intake";
import { Landed } from "./Landed";
import { Landing } from "./Landing";

interface Props {
  review: ReviewDetail;
  /** Shown away from its cards, so it links there, and keys decide it. */
  linked?: boolean;
  onDecided: () => unknown;
}

/** What a delivery asks outside any execution: whether to start, or how to land. */
export function DeliveryReview({ review, linked, onDecided }: Props) {
  const { t } = useTranslation();
  const { data: delivery, error } = useApi("Delivery", [review.delivery ?? ""]);
  const open = review.status === "open";
  const kind = t(`reviews.kind.${review.kind as "intake"}`);
  const instead = delivery?.waiting.find(({ id }) => id !== review.id);
  return (
    <section className="column" aria-label={kind} data-testid="review" data-kind={review.kind}>
      <header className="panel-header">
        <h2>{delivery?.key}</h2>
        {open && <span className="badge status waiting">{kind}</span>}
        <span className="muted clip grow">{linked && review.kind !== "intake" && delivery?.title}</span>
        {linked && delivery && (
          <a className="button quiet" href={links.card(delivery.id, delivery.key)}>
            <SquareKanban />
            {t("delivery.cards")}
          </a>
        )}
        {linked && review.execution && (
          <a className="button quiet" href={links.execution(review.execution)} data-testid="open-execution">
            {t("reviews.openExecution")}
            <ArrowUpRight />
          </a>
        )}
      </header>
      <ErrorNote error={error} />
      {!delivery ? null : !open ? (
        <div className="scroll padded stack review-body">
          {delivery.landed ? <Landed delivery={delivery} /> : <p className="muted">{t("delivery.answered")}</p>}
          <div className="row">
            {instead ? (
              <a className="button" href={links.review(instead.id)}>
                {t("board.openReview")}
              </a>
            ) : (
              linked && <Button onClick={onDecided}>{t("delivery.nextReview")}</Button>
            )}
          </div>
        </div>
      ) : review.kind === "intake" ? (
        <Intake review={review.id} delivery={delivery} keyed={linked} onDecided={onDecided} />
      ) : (
        <Landing review={review} delivery={delivery} keyed={linked} />
      )}
    </section>
  );
}
