import "./delivery.css";
import { ArrowUpRight, CornerLeftUp } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Delivery, DeliveryCard, DeliveryEvent } from "../api/generated";
import { useApi } from "../api/queries";
import { idOf } from "../board/cards";
import { DrawerFrame, DrawerPart } from "../board/DrawerFrame";
import { useBuiltin } from "../i18n/builtin";
import { ReviewPanel } from "../reviews/ReviewPanel";
import { useCommands } from "../shell/commands";
import { links } from "../shell/route";
import { Button } from "../ui/Button";
import { ErrorNote, Note } from "../ui/Note";
import { Tabs } from "../ui/Tabs";
import { Ago } from "../ui/Time";
import { CardStatus } from "./CardFace";
import { CardOverview } from "./CardOverview";
import { Documents } from "./Documents";
import { useCardMove } from "./move";
import { useDeliveryName } from "./names";
import { StageTrack } from "./Plan";
import { Spent } from "./Spent";

interface Props {
  delivery: Delivery;
  card: DeliveryCard;
}

/** One of a delivery's cards, among the rest. With no key, it is the requirement's. */
export function DeliveryDrawer({ id, cardKey }: { id: string; cardKey: string }) {
  const { t } = useTranslation();
  const { data: delivery, error } = useApi("Delivery", [id]);
  const card = delivery?.cards.find(({ key }) => !cardKey || key.toLowerCase() === cardKey.toLowerCase());
  return (
    <DrawerFrame card={card && idOf(card)} label={t("delivery.card")} title={card?.title}>
      <ErrorNote error={error} />
      {delivery && !card && <Note failed>{t("delivery.noCard", { requirement: delivery.key, key: cardKey })}</Note>}
      {delivery && card && (
        <>
          <Standing delivery={delivery} card={card} />
          <Parts delivery={delivery} card={card} />
        </>
      )}
    </DrawerFrame>
  );
}

function Standing({ delivery, card }: Props) {
  const { t } = useTranslation();
  const name = useDeliveryName();
  const move = useCardMove();
  const own = card.kind === "requirement";
  const nodes = useApi("Timeline", [delivery.execution], { enabled: own && !!delivery.execution }).data?.nodes;
  const moves = card.moves.map(({ status }) => ({ title: name("move", status), run: () => move.give(card, status) }));
  useCommands(moves);
  const latest = delivery.executions.at(-1);
  return (
    <div className="stack tight standing">
      <div className="row wrapping">
        <span className="muted clip" data-testid="standing">
          {[name("kind", card.kind), card.key, card.tier, card.severity].filter(Boolean).join(" · ")}
        </span>
        <CardStatus card={card} />
        <span className="push" />
        {moves.map(({ title, run }) => (
          <Button key={title} disabled={move.busy} onClick={run}>
            {title}
          </Button>
        ))}
        {own && latest && (
          <a className="button" href={links.execution(latest.id)}>
            {t("execution.timeline")}
            <ArrowUpRight />
          </a>
        )}
      </div>
      {own ? (
        <StageTrack stages={delivery.stages} nodes={nodes} />
      ) : (
        <a className="row" href={links.card(delivery.id, delivery.key)}>
          <CornerLeftUp />
          <span className="clip">
            {delivery.key} · {delivery.title}
          </span>
        </a>
      )}
      {move.dialog}
    </div>
  );
}

type Tab = "overview" | "review" | "documents" | "spent" | "events";

function Parts({ delivery, card }: Props) {
  const name = useDeliveryName();
  const own = card.kind === "requirement";
  const review = own ? delivery.waiting[0] : delivery.waiting.find(({ node }) => node === `dev[${card.key}]`);
  // A tab that was asked for holds until a review comes or goes.
  const [asked, setAsked] = useState<{ tab: Tab; at?: string }>();
  const tab = asked && asked.at === review?.id ? asked.tab : review ? "review" : "overview";
  const tabs = (
    ["overview", review && "review", "documents", own && delivery.usage && "spent", "events"] as const
  ).filter((tab) => !!tab);
  return (
    <Tabs
      tabs={tabs.map((id) => [id, name("tab", id)])}
      selected={tab}
      onSelect={(tab) => setAsked({ tab, at: review?.id })}
    >
      {tab === "review" && review ? (
        <ReviewPanel key={review.id} id={review.id} onDecided={() => setAsked(undefined)} />
      ) : (
        <DrawerPart key={tab} label={name("tab", tab)}>
          {tab === "overview" && <CardOverview delivery={delivery} card={card} />}
          {tab === "documents" && <Documents delivery={delivery} />}
          {tab === "spent" && delivery.usage && <Spent usage={delivery.usage} />}
          {tab === "events" && <Events delivery={delivery} card={card} />}
        </DrawerPart>
      )}
    </Tabs>
  );
}

function Events({ delivery, card }: Props) {
  const { t } = useTranslation();
  const name = useDeliveryName();
  const say = useBuiltin();
  function why({ by, to, reason }: DeliveryEvent) {
    if (!to) {
      const [, duty = "", assignee] = /^(\w+): (.*)$/s.exec(reason) ?? [];
      return `${name("duty", duty)}: ${assignee || t("editor.none")}`;
    }
    if (by !== "baton") return reason;
    if (delivery.executions.some(({ id }) => id === reason)) {
      return <a href={links.execution(reason)}>{t("reviews.openExecution")}</a>;
    }
    return /^\w+$/.test(reason) ? name("stage", reason) : say(reason);
  }
  const events = (card.events ?? []).map((event, number) => ({ ...event, number })).reverse();
  return (
    <ul className="task-events">
      {events.map((event) => (
        <li key={event.number}>
          <span className="muted">{name("by", event.by)}</span>
          <span className="wrap">
            {event.to ? name("status", event.to) : t("delivery.assigned")}
            {event.reason && <span className="hint">{why(event)}</span>}
          </span>
          <span className="hint">
            <Ago time={event.at} />
          </span>
        </li>
      ))}
    </ul>
  );
}
