import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Delivery, DeliveryCard } from "../api/generated";
import { useAction } from "../api/queries";
import { ExecutionLink } from "../execution/ExecutionLink";
import { useBuiltin } from "../i18n/builtin";
import { links, navigate } from "../shell/route";
import { ConfirmButton } from "../ui/Button";
import { Field, Form, Input } from "../ui/Form";
import { ErrorNote, Note } from "../ui/Note";
import { Facts, Section } from "../ui/Page";
import { Asked } from "./Asked";
import { CardStatus } from "./CardFace";
import { Landed } from "./Landed";
import { duties, useDeliveryName } from "./names";
import { Reasons } from "./Plan";

interface Props {
  delivery: Delivery;
  card: DeliveryCard;
}

export function CardOverview({ delivery, card }: Props) {
  const { t } = useTranslation();
  const name = useDeliveryName();
  const linked = delivery.cards.filter(({ key }) => key !== card.key);
  const own = card.kind === "requirement";
  return (
    <>
      {own ? (
        <Requirement delivery={delivery} />
      ) : (
        <div className="card-row" data-testid="card-row">
          <Facts facts={(card.details ?? []).map(({ column, text }) => [name("cell", column), text])} />
        </div>
      )}
      {linked.length > 0 && (
        <Section title={t("delivery.linked")}>
          <div data-testid="linked">
            {linked.map((other) => (
              <a key={other.key} className="item" href={links.card(other.delivery, other.key)}>
                <span className="hint card-key clip">{other.key}</span>
                <span className="clip grow">{other.title}</span>
                {other.severity && <span className="hint fixed">{other.severity}</span>}
                <CardStatus card={other} />
              </a>
            ))}
          </div>
        </Section>
      )}
      <Section title={t("delivery.assignees")}>
        <div className="columns">
          {duties.map((duty) => (
            <Assignee key={`${duty} ${card.key}`} card={card} duty={duty} />
          ))}
        </div>
      </Section>
      {own && <Details delivery={delivery} />}
    </>
  );
}

function Requirement({ delivery }: { delivery: Delivery }) {
  const { t } = useTranslation();
  const say = useBuiltin();
  const { requirement, title, options, plan, executions } = delivery;
  const latest = executions.at(-1);
  return (
    <>
      <Landed delivery={delivery} />
      {latest?.error && <Note failed={latest.status === "failed"}>{say(latest.error)}</Note>}
      {requirement !== title && <Asked text={requirement} />}
      <Section title={t("delivery.why", { tier: plan.tier })}>
        <Reasons delivery={delivery} />
        <Facts facts={[[t("delivery.answers"), options.answers]]} />
      </Section>
    </>
  );
}

function Details({ delivery }: { delivery: Delivery }) {
  const { t } = useTranslation();
  const { id, branch, check, tolerated, options, executions, project } = delivery;
  const remove = useAction(() => api.DeleteDelivery(id).then(() => navigate(links.board)));
  return (
    <>
      {executions.length > 0 && (
        <Section title={t("nav.executions")}>
          <div>
            {executions.map((execution) => (
              <ExecutionLink key={execution.id} execution={execution} />
            ))}
          </div>
        </Section>
      )}
      <Section title={t("board.details")}>
        <Facts
          facts={[
            [t("board.branch"), branch && `${branch.name} · ${t(`branch.${branch.status as "open"}`)}`],
            [t("delivery.stage.check"), check && <code key="check">{check}</code>],
            [t("delivery.stage.baseline"), tolerated && t("delivery.tolerated")],
            [t("delivery.team"), options.team],
            [
              t("settings.project"),
              <span key="project" title={project}>
                {project.split(/[\\/]/).at(-1)}
              </span>,
            ],
          ]}
        />
        <ErrorNote error={remove.error} />
        <div className="row">
          <ConfirmButton icon={Trash2} confirm={t("delivery.confirmDelete")} onConfirm={() => remove.mutate()}>
            {t("common.delete")}
          </ConfirmButton>
        </div>
      </Section>
    </>
  );
}

/** A name that takes effect on Enter or on leaving. */
function Assignee({ card, duty }: { card: DeliveryCard; duty: string }) {
  const name = useDeliveryName();
  const saved = card.assignees[duty] ?? "";
  const [typed, setTyped] = useState<string>();
  const assign = useAction((assignee: string) =>
    api.ChangeCard({ delivery: card.delivery, card: card.key, duty, assignee }),
  );
  const commit = () => typed !== undefined && typed.trim() !== saved && assign.mutate(typed);
  return (
    <Form className="stack tight" onSubmit={commit}>
      <Field label={name("duty", duty)}>
        <Input value={typed ?? saved} onValue={setTyped} onBlur={commit} />
      </Field>
      <ErrorNote error={assign.error} />
    </Form>
  );
}
