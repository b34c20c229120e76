import type { Review } from "../api/generated";
import { useKindName, useOutcomeName } from "../reviews/ReviewPanel";
import { StatusBadge } from "../ui/Status";
import { Ago } from "../ui/Time";
import type { Focus } from "./focus";

interface Props {
  reviews: Review[];
  nameOf: (node: string) => string;
  onPick: (focus: Focus) => void;
}

/** What people were asked, and what they said. */
export function Decisions({ reviews, nameOf, onPick }: Props) {
  const kind = useKindName();
  const outcome = useOutcomeName();
  return (
    <ul className="decisions">
      {reviews.map((review) => (
        <li key={review.id}>
          <button type="button" className="item" onClick={() => onPick({ review: review.id })}>
            {review.closed_at ? <span className="badge">{outcome(review)}</span> : <StatusBadge status="waiting" />}
            <span className="fixed">{nameOf(review.node)}</span>
            <span className="muted clip grow">{review.reason || kind(review)}</span>
            <span className="hint fixed">
              <Ago time={review.closed_at ?? review.opened_at} />
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
