import { TextQuote } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Attempt, Execution, Review } from "../api/generated";
import { useApi } from "../api/queries";
import { useFormat } from "../i18n";
import { useBuiltin } from "../i18n/builtin";
import { CopyButton } from "../ui/Button";
import { Empty, Loaded, Note } from "../ui/Note";
import { PlainText } from "../ui/PlainText";
import { StatusBadge } from "../ui/Status";
import { Tabs } from "../ui/Tabs";
import { TokenTotal } from "../usage/Tokens";
import { AttemptFiles } from "./AttemptFiles";
import { AttemptInputs } from "./AttemptInputs";
import { isLive, statusOf, useAttemptNotes } from "./attempt";
import { Decisions } from "./Decisions";
import type { Focus } from "./focus";
import { ReworkButton } from "./Rework";
import { useNodeName } from "./revision";
import { Scroll } from "./Scroll";
import { Tell } from "./Tell";
import { Transcript } from "./Transcript";
import { Versions } from "./Versions";

interface Props {
  execution: Execution;
  attempt: Attempt;
  reviews: Review[];
  onPick: (focus?: Focus) => void;
}

type Tab = "activity" | "output" | "files" | "inputs" | "prompt" | "reviews";

export function AttemptPanel({ execution, attempt, reviews, onPick }: Props) {
  const { t } = useTranslation();
  const say = useBuiltin();
  const format = useFormat();
  const nameOf = useNodeName(execution);
  const name = nameOf(attempt.node);
  const agent = attempt.type === "agent";
  const live = isLive(attempt);
  // A check's output is only an excerpt of its log, and the end of the log is what tells.
  const logged = attempt.type === "check" && !attempt.inherited && !execution.rehearsal;
  const [tab, setTab] = useState<Tab>(attempt.status === "completed" && !logged ? "output" : "activity");
  // The timeline stays on this attempt while a person reads or writes here.
  const hold = (held: boolean) => onPick(held ? { attempt: attempt.number } : undefined);
  const notes = [
    ...useAttemptNotes()(attempt),
    attempt.model,
    attempt.exit_code !== null && t("attempt.exitCode", { code: attempt.exit_code }),
    attempt.calls > 0 && t("attempt.calls", { count: attempt.calls }),
    attempt.hit_rate !== null && t("attempt.cached", { rate: format.percent(attempt.hit_rate) }),
  ].filter(Boolean);
  const ran = !attempt.inherited;
  const tabs: ([Tab, string] | false)[] = [
    ran && ["activity", t("attempt.activity")],
    ["output", t("attempt.output")],
    ["files", `${t("attempt.files")} ${attempt.files.length || ""}`],
    ran && ["inputs", t("inputs.title")],
    ran && ["prompt", t(agent ? "attempt.prompt" : "attempt.command")],
    reviews.length > 0 && ["reviews", `${t("nav.reviews")} ${reviews.length}`],
  ];
  // A model reports what a call cost at the end of it, so until then nothing is amiss.
  const metered = attempt.tokens || (agent && ran && !live);
  const of = { execution: execution.id, attempt };

  return (
    <section className="column attempt" aria-label={name} data-testid="attempt-panel">
      <header className="panel-header">
        <h2 className="clip">{name}</h2>
        <StatusBadge status={statusOf(attempt)} />
        <span className="hint clip grow" title={notes.join(" · ")}>
          {notes.join(" · ")}
        </span>
        {execution.ended_at && <ReworkButton execution={execution} node={attempt.node} />}
      </header>
      {attempt.error && attempt.error !== execution.error && (
        <Note failed={attempt.status === "failed"}>{say(attempt.error)}</Note>
      )}
      {attempt.notices.length > 0 && <Note>{attempt.notices.map(say).join("\n")}</Note>}
      <Tabs
        tabs={tabs.filter((tab) => tab !== false)}
        selected={tab}
        onSelect={(tab) => {
          setTab(tab);
          hold(true);
        }}
        aside={<span className="hint clip">{metered && <TokenTotal tokens={attempt.tokens} />}</span>}
      >
        {tab === "activity" && <Transcript {...of} />}
        {tab === "output" && (live ? <Nothing hint={t("attempt.whenEnded")} /> : <Output {...of} />)}
        {tab === "files" && <AttemptFiles {...of} />}
        {tab === "inputs" && <AttemptInputs execution={execution} attempt={attempt.number} />}
        {tab === "prompt" && <Prompt {...of} />}
        {tab === "reviews" && (
          <div className="scroll padded">
            <Decisions reviews={reviews} nameOf={nameOf} onPick={onPick} />
          </div>
        )}
      </Tabs>
      {agent && live && <Tell execution={execution.id} node={attempt.node} name={name} onHold={hold} />}
    </section>
  );
}

function Nothing({ hint }: { hint: string }) {
  const { t } = useTranslation();
  return (
    <Empty icon={TextQuote} title={t("common.nothing")}>
      {hint}
    </Empty>
  );
}

function Output({ execution, attempt }: { execution: string; attempt: Attempt }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useApi("AttemptArtifacts", [execution, attempt.number])}>
      {(artifacts) =>
        artifacts.length > 0 ? (
          <Scroll className="padded stack" data-testid="output">
            <Versions execution={execution} artifacts={artifacts} />
          </Scroll>
        ) : (
          <Nothing hint={t("attempt.seeActivity")} />
        )
      }
    </Loaded>
  );
}

function Prompt({ execution, attempt }: { execution: string; attempt: Attempt }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useApi("Attempt", [execution, attempt.number])}>
      {({ prompt }) =>
        prompt ? (
          <Scroll className="padded" data-testid="prompt">
            <div className="corner">
              <CopyButton text={prompt} />
            </div>
            <PlainText text={prompt} />
          </Scroll>
        ) : (
          <Nothing hint={t("attempt.seeActivity")} />
        )
      }
    </Loaded>
  );
}
