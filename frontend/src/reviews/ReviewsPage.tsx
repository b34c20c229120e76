import "./reviews.css";
import { Inbox } from "lucide-react";
import { useEffect, useRef } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { InboxItem } from "../api/generated";
import { useApi } from "../api/queries";
import { useNodeName } from "../execution/revision";
import { useBuiltin, useBuiltinName } from "../i18n/builtin";
import { links, navigate } from "../shell/route";
import { Empty, Loaded } from "../ui/Note";
import { Page } from "../ui/Page";
import { StatusIcon } from "../ui/Status";
import { Ago } from "../ui/Time";
import { VirtualList } from "../ui/VirtualList";
import { isBatons } from "./authorship";
import { ReviewPanel, useKindName } from "./ReviewPanel";
import { useShortcuts } from "./shortcuts";

const show = (review?: InboxItem) => review && location.replace(links.review(review.id));
const find = (selector: string) => document.querySelector<HTMLElement>(`.inbox ${selector}`);

export function ReviewsPage({ id }: { id: string }) {
  const { t } = useTranslation();
  const query = useApi("Inbox", [], { refetchOnMount: "always" });
  const reviews = query.data ?? [];
  const at = reviews.findIndex((review) => review.id === id);

  // The address names the review on show, so that no other takes its place under a person's pointer.
  const decided = useRef("");
  const first = query.isFetching ? undefined : reviews.find((review) => review.id !== decided.current);
  const due = id ? reviews.find(({ outdates }) => outdates === id) : first;
  useEffect(() => {
    show(due);
  }, [due]);

  const place = useRef(0);
  useEffect(() => {
    if (at >= 0) place.current = at;
  }, [at]);
  async function next() {
    decided.current = id;
    const left = await api.Inbox(); // a refetch that a change cancels would answer with the old list
    if (location.hash !== links.review(id)) return; // the person has moved on
    const following = left.find(({ outdates }) => outdates === id) ?? left[place.current] ?? left.at(-1);
    location.replace(following ? links.review(following.id) : links.reviews);
  }

  // The focus follows the selection, unless the person has put it elsewhere.
  useEffect(() => {
    const held = document.activeElement?.closest(".inbox-list") || document.activeElement === document.body;
    if (id && at >= 0 && held) find("[data-testid=review-row][aria-current=true]")?.focus();
  }, [id, at]);

  function comment() {
    const line = () => find("button.number[tabindex='0']");
    if (!line()) flushSync(() => find("[data-source]")?.click());
    if (document.activeElement?.matches("button.number")) (document.activeElement as HTMLElement).click();
    else line()?.focus();
  }
  const current = reviews[at];
  useShortcuts(
    {
      j: () => show(reviews[at + 1]),
      k: () => show(reviews[Math.max(at - 1, 0)]),
      o: !!current?.execution && (() => navigate(links.execution(current.execution))),
      c: comment,
    },
    "jk",
  );

  return (
    <Page title={t("nav.reviews")} actions={reviews.length > 0 && <Legend />}>
      <Loaded query={query}>
        {() =>
          reviews.length === 0 && !id ? (
            <Empty icon={Inbox} title={t("reviews.none")}>
              {t("reviews.noneHint")}
            </Empty>
          ) : (
            <div className="split inbox">
              <div className="side left inbox-list">
                {reviews.length === 0 && <p className="hint caption">{t("reviews.none")}</p>}
                <VirtualList
                  label={t("nav.reviews")}
                  items={reviews}
                  rowHeight={66}
                  keyOf={(review) => review.id}
                  reveal={at}
                >
                  {(review) => (
                    <Row review={review} current={review === current} tabStop={review === (current ?? reviews[0])} />
                  )}
                </VirtualList>
              </div>
              {id && <ReviewPanel key={id} id={id} linked onDecided={next} />}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function Legend() {
  const { t } = useTranslation();
  const keys = { move: ["J", "K"], read: ["Enter"], comment: ["C"], execution: ["O"] };
  return (
    <ul className="row hint legend" aria-label={t("inbox.shortcuts")}>
      {Object.entries(keys).map(([action, its]) => (
        <li key={action}>
          {its.map((key) => (
            <kbd key={key}>{key}</kbd>
          ))}
          {t(`inbox.keys.${action as keyof typeof keys}`)}
        </li>
      ))}
    </ul>
  );
}

function Row({ review, current, tabStop }: { review: InboxItem; current: boolean; tabStop: boolean }) {
  const { t } = useTranslation();
  const kind = useKindName();
  const nameOf = useNodeName(review);
  const say = useBuiltin();
  const name = useBuiltinName();
  const project = review.project.split(/[\\/]/).at(-1) || t("execution.rehearsal");
  return (
    <a
      className="item"
      href={links.review(review.id)}
      aria-current={current}
      tabIndex={tabStop ? 0 : -1}
      data-testid="review-row"
      onFocus={() => current || show(review)}
      onKeyDown={({ key }) => key === "Enter" && find(".review-body")?.focus()}
    >
      <StatusIcon status="waiting" />
      <span className="lines">
        <span className="row">
          <span className="clip grow">
            {review.delivery ? kind(review) : `${nameOf(review.node)} · ${kind(review)}`}
          </span>
          <span className="hint fixed">
            <Ago time={review.opened_at} />
          </span>
        </span>
        <span className="hint">{review.title || (isBatons(review) ? say(review.message) : review.message)}</span>
        <span className="hint" title={review.project}>
          {project} · {review.delivery ? say(review.workflow) : name(review.workflow)}
        </span>
      </span>
    </a>
  );
}
