import { keepPreviousData } from "@tanstack/react-query";
import { Drama, Play, RotateCw, X } from "lucide-react";
import { useRef } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Delivery, DeliveryOptions, DeliverySettings } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { useBuiltin } from "../i18n/builtin";
import { Key, useShortcuts } from "../reviews/shortcuts";
import { useCommands } from "../shell/commands";
import { links, navigate } from "../shell/route";
import { Button, ConfirmButton } from "../ui/Button";
import { Choice, Field, Form, Select, TextArea } from "../ui/Form";
import { ErrorNote, Note } from "../ui/Note";
import { Section } from "../ui/Page";
import { useWriting } from "../ui/store";
import { RunBranch } from "../workflow/RunBranch";
import { Asked } from "./Asked";
import { tiers, useDeliveryName } from "./names";
import { Reasons, StageTrack } from "./Plan";
import { joinAnswers, Questions } from "./Questions";

interface Props {
  review: string;
  delivery: Delivery;
  /** Whether keys start it from anywhere on the page. */
  keyed?: boolean;
  onDecided: () => unknown;
}

/** What triage proposes, for a person to change and to start. */
export function Intake({ review, delivery, keyed, onDecided }: Props) {
  const { t } = useTranslation();
  const say = useBuiltin();
  const { id, project: dir, requirement, triage, triage_error } = delivery;
  const { data: settings, error: unsettled } = useApi("DeliverySettings", [dir]);
  const [changed, setChanged] = useWriting<DeliveryOptions>(`intake ${id}`, {});
  const [replies, setReplies] = useWriting<Record<number, string>>(`replies ${id}`, {});
  const options: DeliveryOptions = {
    ...delivery.options,
    tier: delivery.options.tier && delivery.plan.tier, // an agent's may have been raised
    check: delivery.options.check || settings?.check || settings?.suggested,
    ...changed,
  };
  const change = (to: DeliveryOptions) => setChanged({ ...changed, ...to });
  const { tier, design, scaffold, team } = options;
  const planned = useApi("PlanDelivery", [id, { tier, design, scaffold, team }], {
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const preview = planned.data ?? delivery;

  const answered = { ...options, answers: joinAnswers(replies, options.answers ?? "") };
  const start = useAction(async () => navigate(links.execution(await api.StartDelivery(review, answered))));
  const rehearse = useAction(async () => {
    const { tier, design, scaffold } = preview.plan;
    const { execution } = await api.Deliver({ ...answered, tier, design, scaffold, dir, requirement, rehearse: true });
    navigate(links.execution(execution));
  });
  const retry = useAction(async () => {
    const [again] = (await api.Deliver({ ...delivery.options, dir, requirement, confirm: true })).waiting;
    if (again && location.hash === links.review(review)) location.replace(links.review(again.id));
  });
  const discard = useAction(() => api.Decide({ review, action: "terminate" }).then(onDecided));
  const actions = [start, rehearse, retry, discard];
  const busy = actions.some(({ isPending }) => isPending);
  function run(action: (typeof actions)[number]) {
    for (const other of actions) other.reset();
    action.mutate();
  }

  const submit = useRef<HTMLButtonElement>(null);
  const pressStart = () => submit.current?.click();
  useShortcuts({ "mod+enter": keyed && pressStart });
  useCommands([
    !busy && { title: t("delivery.start"), icon: Play, run: pressStart },
    !busy && { title: t("delivery.rehearse"), icon: Drama, run: () => run(rehearse) },
  ]);

  const questions = triage?.questions ?? [];
  const musing = !!triage && triage.intent !== "requirement";
  return (
    <Form className="column intake" onSubmit={() => run(start)}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <section className="scroll review-body" aria-label={t("inbox.content")} tabIndex={0}>
        <div className="sections">
          <Asked text={requirement} />
          {triage_error && (
            <div className="stack tight">
              <Note failed>{t("delivery.triageFailed", { reason: say(triage_error) })}</Note>
              <div className="row">
                <Button icon={RotateCw} busy={retry.isPending} disabled={busy} onClick={() => run(retry)}>
                  {t("delivery.triageAgain")}
                </Button>
              </div>
            </div>
          )}
          {(questions.length > 0 || musing) && (
            <Section
              title={t(questions.length > 0 ? "delivery.questions" : "delivery.musing")}
              hint={t(questions.length > 0 ? "delivery.questionsHint" : "delivery.musingHint")}
            >
              <Questions questions={questions} replies={replies} onReplies={setReplies} />
              {musing && <More options={options} onChange={change} />}
            </Section>
          )}
          <Section title={t("delivery.plan")}>
            <Tiers delivery={preview} options={options} onChange={change} />
          </Section>
          {settings && (
            <Section title={t("delivery.how")}>
              <Setup dir={dir} settings={settings} options={options} onChange={change} />
              {!musing && <More options={options} onChange={change} />}
            </Section>
          )}
        </div>
      </section>
      <footer className="footer decision">
        <ErrorNote error={actions.find(({ error }) => error)?.error ?? planned.error ?? unsettled} />
        <div className="row wrapping">
          <Button
            ref={submit}
            type="submit"
            variant="primary"
            icon={Play}
            busy={start.isPending}
            disabled={busy || !settings}
          >
            {t("delivery.start")}
            {keyed && <Key keys="Mod+Enter" />}
          </Button>
          <Button icon={Drama} title={t("run.rehearseHint")} disabled={busy} onClick={() => run(rehearse)}>
            {t("delivery.rehearse")}
          </Button>
          <ConfirmButton
            variant="quiet"
            className="push"
            icon={X}
            disabled={busy}
            confirm={t("delivery.confirmDiscard")}
            data-testid="terminate"
            onConfirm={() => run(discard)}
          >
            {t("delivery.discard")}
          </ConfirmButton>
        </div>
      </footer>
    </Form>
  );
}

interface Part {
  options: DeliveryOptions;
  onChange: (change: DeliveryOptions) => void;
}

function More({ options, onChange }: Part) {
  const { t } = useTranslation();
  return (
    <Field label={t("delivery.more")}>
      <TextArea rows={2} value={options.answers ?? ""} onValue={(answers) => onChange({ answers })} />
    </Field>
  );
}

function Tiers({ delivery, options, onChange }: Part & { delivery: Delivery }) {
  const { t } = useTranslation();
  const name = useDeliveryName();
  const { id, plan, triage, stages } = delivery;
  return (
    <>
      <fieldset className="tiers" aria-label={t("delivery.tierLabel")}>
        {tiers.map((tier) => (
          <div key={tier} className="card">
            <Choice
              type="radio"
              name={`tier ${id}`}
              value={tier}
              label={tier}
              hint={name("tierHint", tier)}
              checked={tier === (options.tier || plan.tier)}
              onChecked={() => onChange({ tier })}
            />
            {tier === triage?.tier && <span className="badge">{t("delivery.triagePick")}</span>}
          </div>
        ))}
      </fieldset>
      <Reasons delivery={delivery} />
      <div className="columns">
        {(["design", "scaffold"] as const).map((stage) => (
          <Choice
            key={stage}
            label={name("stage", stage)}
            hint={t(`delivery.${stage}Hint`)}
            checked={options[stage] ?? plan[stage]}
            onChecked={(on) => onChange({ [stage]: on })}
          />
        ))}
      </div>
      <StageTrack stages={stages} />
    </>
  );
}

function Setup({ dir, settings, options, onChange }: Part & { dir: string; settings: DeliverySettings }) {
  const { t } = useTranslation();
  const agents = useApi("Agents", []).data ?? [];
  const team = options.team || settings.team;
  const { check = "", in_place, from_edits, branch_name } = options;
  const known = settings.check ? "own" : settings.suggested ? "suggested" : "unknown";
  return (
    <>
      <Field label={t("delivery.check")} hint={t(`delivery.checkHint.${known}`)}>
        <TextArea
          className="mono"
          rows={check.split("\n").length}
          spellCheck={false}
          required={known !== "unknown"}
          value={check}
          onValue={(check) => onChange({ check })}
        />
      </Field>
      <div className="columns">
        <Field label={t("delivery.team")}>
          <Select
            options={[...new Set([...settings.teams, team])]}
            value={team}
            onValue={(team) => onChange({ team })}
          />
        </Field>
        <Field label={t("common.agent")}>
          <Select
            value={options.agent || (agents.find((agent) => agent.default)?.name ?? "")}
            onValue={(agent) => onChange({ agent })}
            options={agents.map(({ name, available }) => [name, available ? name : t("run.unavailable", { name })])}
          />
        </Field>
      </div>
      <RunBranch
        dir={dir}
        branch={in_place ? undefined : { name: branch_name, from: from_edits ? "edits" : "head" }}
        onBranch={(branch) =>
          onChange({ in_place: !branch, branch_name: branch?.name ?? "", from_edits: branch?.from === "edits" })
        }
      />
      {in_place && <Note>{t("delivery.inPlaceHint")}</Note>}
    </>
  );
}
