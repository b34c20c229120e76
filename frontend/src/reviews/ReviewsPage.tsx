import { Inbox } from "lucide-react";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { links } from "../shell/route";
import { Empty, Loaded } from "../ui/Note";
import { Page } from "../ui/Page";
import { StatusIcon } from "../ui/Status";
import { Ago } from "../ui/Time";
import { VirtualList } from "../ui/VirtualList";
import { ReviewPanel, useKindName } from "./ReviewPanel";

export function ReviewsPage({ id }: { id: string }) {
  const { t } = useTranslation();
  const kind = useKindName();
  const query = useApi("Reviews", [], { refetchOnMount: "always" });

  // The address names the review on show, so that no other takes its place under a person's pointer.
  const first = query.isFetching ? undefined : query.data?.[0]?.id;
  useEffect(() => {
    if (!id && first) location.replace(links.review(first));
  }, [id, first]);

  return (
    <Page title={t("nav.reviews")}>
      <Loaded query={query}>
        {(reviews) => {
          if (reviews.length === 0 && !id) {
            return (
              <Empty icon={Inbox} title={t("reviews.none")}>
                {t("reviews.noneHint")}
              </Empty>
            );
          }
          const next = () => query.refetch().then(() => location.replace(links.reviews));
          return (
            <div className="split">
              <div className="side left">
                {reviews.length === 0 && <p className="hint caption">{t("reviews.none")}</p>}
                <VirtualList
                  label={t("nav.reviews")}
                  items={reviews}
                  rowHeight={48}
                  keyOf={(review) => review.id}
                  reveal={reviews.findIndex((review) => review.id === id)}
                >
                  {(review) => (
                    <a
                      className="item tall"
                      href={links.review(review.id)}
                      aria-current={review.id === id}
                      data-testid="review-row"
                    >
                      <StatusIcon status="waiting" />
                      <span className="lines">
                        <span>
                          {review.node} · {kind(review)}
                        </span>
                        <span className="hint">{review.workflow}</span>
                      </span>
                      <span className="hint fixed">
                        <Ago time={review.opened_at} />
                      </span>
                    </a>
                  )}
                </VirtualList>
              </div>
              {id && <ReviewPanel key={id} id={id} linked onDecided={next} />}
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}
