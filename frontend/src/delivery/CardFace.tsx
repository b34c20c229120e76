import { CornerDownRight, Hand, LoaderCircle, UserRound } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { DeliveryCard } from "../api/generated";
import { TokenTotal } from "../usage/Tokens";
import { useDeliveryName } from "./names";

export function DeliveryCardFace({ card, showProject }: { card: DeliveryCard; showProject?: boolean }) {
  const name = useDeliveryName();
  const own = card.kind === "requirement";
  const about = [card.key, card.tier, card.severity, card.kind === "condition" && name("kind", card.kind)];
  const people = [...new Set(Object.values(card.assignees))].join(", ");
  return (
    <>
      <span className="task-title">{card.title}</span>
      <span className="row wrapping hint card-facts">
        <span className="wrap">
          {[showProject && card.project.split(/[\\/]/).at(-1), ...about].filter(Boolean).join(" · ")}
        </span>
        {!own && (
          <span className="row parent">
            <CornerDownRight />
            {card.requirement}
          </span>
        )}
        {card.tokens && <TokenTotal tokens={card.tokens} />}
      </span>
      {people && (
        <span className="row hint card-facts">
          <UserRound />
          <span className="clip">{people}</span>
        </span>
      )}
      {(card.needs || !toldByColumn.includes(card.status)) && <CardStatus card={card} />}
    </>
  );
}

const toldByColumn = ["created", "pending", "done", "open", "accepted"];
const atWork = ["in-progress", "pending-acceptance", "running"];

export function CardStatus({ card: { needs, status, stage } }: { card: DeliveryCard }) {
  const { t } = useTranslation();
  const name = useDeliveryName();
  if (needs) {
    return (
      <span className="badge status waiting">
        <Hand />
        <span className="clip">{t(status === "accepted" ? "delivery.readyToLand" : "board.needsYou")}</span>
      </span>
    );
  }
  const working = atWork.includes(status);
  return (
    <span className={`badge status ${working ? "running" : status}`}>
      {working && <LoaderCircle className="spin" />}
      <span className="clip">{working && stage ? name("stage", stage) : name("status", status)}</span>
    </span>
  );
}
