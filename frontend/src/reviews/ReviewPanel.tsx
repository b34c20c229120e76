import "./reviews.css";
import { ArrowUpRight } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Review, ReviewDetail } from "../api/generated";
import { useApi } from "../api/queries";
import { ArtifactView, artifactKey } from "../artifacts/ArtifactView";
import { DeliveryReview } from "../delivery/DeliveryReview";
import { useNodeName, useRevision } from "../execution/revision";
import { useBuiltin, useBuiltinName } from "../i18n/builtin";
import { links } from "../shell/route";
import { Markdown } from "../ui/Markdown";
import { ErrorNote } from "../ui/Note";
import { PlainText } from "../ui/PlainText";
import { RehearsalBadge } from "../ui/Status";
import { Ago } from "../ui/Time";
import { isBatons } from "./authorship";
import { Conflict } from "./Conflict";
import { DecisionForm } from "./DecisionForm";
import { Outdated } from "./Outdated";

export function useKindName() {
  const { t } = useTranslation();
  return (review: Review) => t(`reviews.kind.${review.kind as "output"}`);
}

/** How a review that is no longer open ended. */
export function useOutcomeName() {
  const { t } = useTranslation();
  return ({ status, action }: Review) =>
    t(`reviews.outcome.${((status === "decided" && action) || status) as "accept"}`);
}

interface Props {
  id: string;
  /** Shown away from its execution, so it links there, and single keys decide it. */
  linked?: boolean;
  onDecided: () => unknown;
}

export function ReviewPanel({ id, linked, onDecided }: Props) {
  const { t } = useTranslation();
  const kind = useKindName();
  const outcome = useOutcomeName();
  const { data: review, error } = useApi("Review", [id]);
  const execution = useApi("Timeline", [review?.execution ?? ""], { enabled: !!review && !review.delivery }).data;
  const nameOf = useNodeName(execution);
  const start = useRevision(execution).data?.nodes.find(({ type }) => type === "start")?.id;
  if (!review) {
    return (
      <div className="column">
        <ErrorNote error={error} />
      </div>
    );
  }
  if (review.delivery) return <DeliveryReview review={review} linked={linked} onDecided={onDecided} />;
  const open = review.status === "open";
  return (
    <section className="column" aria-label={kind(review)} data-testid="review" data-kind={review.kind}>
      <header className="panel-header">
        <h2 className="clip">{nameOf(review.node)}</h2>
        <span className={open ? "badge status waiting" : "badge"}>{kind(review)}</span>
        {linked && execution?.rehearsal && <RehearsalBadge />}
        <span className="muted clip grow">{linked && execution?.title}</span>
        {open && review.deadline && (
          <span className="hint fixed">
            {t("reviews.deadline")} <Ago time={review.deadline} />
          </span>
        )}
        {linked && (
          <a className="button quiet" href={links.execution(review.execution)} data-testid="open-execution">
            {t("reviews.openExecution")}
            <ArrowUpRight />
          </a>
        )}
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <section className="scroll padded stack review-body" aria-label={t("inbox.content")} tabIndex={0}>
        {review.outdates && open && <Outdated review={review} />}
        <Message review={review} />
        {review.kind === "conflict" && open && <Conflict review={review} name={nameOf(review.node)} />}
        {review.contents.map((artifact) => (
          <div key={artifactKey(artifact)} className="card">
            <ArtifactView execution={review.execution} artifact={artifact} />
          </div>
        ))}
      </section>
      {open ? (
        <DecisionForm
          key={id}
          review={review}
          own={review.kind === "permission" && review.node === start}
          verdict={!!execution?.delivery}
          keyed={linked}
          onDecided={onDecided}
        />
      ) : (
        <footer className="footer row" data-testid="outcome">
          <span className="badge">{outcome(review)}</span>
          <span className="grow wrap">{review.reason}</span>
          <span className="hint fixed">{review.closed_at && <Ago time={review.closed_at} />}</span>
        </footer>
      )}
    </section>
  );
}

function Message({ review: { kind, message } }: { review: ReviewDetail }) {
  const say = useBuiltin();
  const sayIfBuiltIn = useBuiltinName();
  // The header and the form say all that it would, unless it goes on to list commands.
  if ((kind === "output" && !message.includes("\n")) || kind === "route") return null;
  if (kind === "task" || kind === "question")
    return <Markdown text={isBatons({ kind, message }) ? say(message) : sayIfBuiltIn(message)} />;
  // A command or an error has to be read exactly as it is.
  return (
    <div className={["permission", "command", "check", "output"].includes(kind) ? "card padded" : "prose"}>
      <PlainText text={say(message)} />
    </div>
  );
}
