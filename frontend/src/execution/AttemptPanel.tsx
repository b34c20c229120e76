import { File, FileCheck, SendHorizontal, TextQuote } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Attempt, Execution } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { useFormat } from "../i18n";
import { Button, CopyButton } from "../ui/Button";
import { Form, Input } from "../ui/Form";
import { Markdown } from "../ui/Markdown";
import { Empty, ErrorNote, Loaded, Note } from "../ui/Note";
import { PlainText } from "../ui/PlainText";
import { StatusBadge } from "../ui/Status";
import { useDraft } from "../ui/store";
import { Tabs } from "../ui/Tabs";
import { VirtualList } from "../ui/VirtualList";
import { TokenTotal } from "../usage/Tokens";
import { isLive } from "./focus";
import { ReworkButton } from "./Rework";
import { useNodeName } from "./revision";
import { Transcript } from "./Transcript";

/** What sets an attempt apart from its node's first. */
export function useAttemptNotes({ visit, attempt, inherited, superseded }: Attempt): string[] {
  const { t } = useTranslation();
  return [
    visit > 1 && t("attempt.visit", { visit }),
    attempt > 1 && t("attempt.attempt", { attempt }),
    inherited && t("attempt.inherited"),
    superseded && t("attempt.superseded"),
  ].filter((note) => note !== false);
}

interface Props {
  execution: Execution;
  attempt: Attempt;
  /** Keeps the timeline on this attempt while a person reads or writes here, or lets it follow the work again. */
  onHold: (held: boolean) => void;
}

export function AttemptPanel({ execution, attempt, onHold }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const name = useNodeName(execution)(attempt.node);
  const agent = attempt.type === "agent";
  const live = isLive(attempt);
  const [tab, setTab] = useState<"activity" | "output" | "prompt" | "files">(
    attempt.status === "completed" ? "output" : "activity",
  );
  const notes = [
    ...useAttemptNotes(attempt),
    attempt.model,
    attempt.exit_code !== null && t("attempt.exitCode", { code: attempt.exit_code }),
    attempt.calls > 0 && t("attempt.calls", { count: attempt.calls }),
    attempt.hit_rate !== null && t("attempt.cached", { rate: format.percent(attempt.hit_rate) }),
  ].filter(Boolean);

  return (
    <section className="column attempt" aria-label={name} data-testid="attempt-panel">
      <header className="panel-header">
        <h2 className="clip">{name}</h2>
        <StatusBadge status={attempt.passed === false ? "failed" : attempt.status} />
        <span className="hint clip grow" title={notes.join(" · ")}>
          {notes.join(" · ")}
        </span>
        {execution.ended_at && <ReworkButton execution={execution} node={attempt.node} />}
      </header>
      {attempt.error && attempt.error !== execution.error && (
        <Note failed={attempt.status === "failed"}>{attempt.error}</Note>
      )}
      <Tabs
        tabs={[
          ["activity", t("attempt.activity")],
          ["output", t("attempt.output")],
          ["prompt", t(agent ? "attempt.prompt" : "attempt.command")],
          ["files", `${t("attempt.files")} ${attempt.files.length || ""}`],
        ]}
        selected={tab}
        onSelect={(tab) => {
          setTab(tab);
          onHold(true);
        }}
        aside={
          agent && (
            <span className="hint">
              <TokenTotal tokens={attempt.tokens} />
            </span>
          )
        }
      >
        {tab === "activity" && (
          <Transcript execution={execution.id} attempt={attempt.number} live={live} plain={!agent} />
        )}
        {(tab === "output" || tab === "prompt") && <Words execution={execution.id} attempt={attempt} which={tab} />}
        {tab === "files" && <Files files={attempt.files} live={live} />}
      </Tabs>
      {agent && live && <Tell execution={execution.id} node={attempt.node} onHold={onHold} />}
    </section>
  );
}

function Words({ execution, attempt, which }: { execution: string; attempt: Attempt; which: "output" | "prompt" }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useApi("Attempt", [execution, attempt.number])}>
      {({ [which]: text }) =>
        text ? (
          <div className="scroll padded" data-testid={which}>
            <div className="corner">
              <CopyButton text={text} />
            </div>
            {which === "output" && attempt.type === "agent" && !/^\s*[{[]/.test(text) ? (
              <Markdown text={text} />
            ) : (
              <PlainText text={text} />
            )}
          </div>
        ) : (
          <Empty icon={TextQuote} title={t("common.nothing")}>
            {t(isLive(attempt) ? "attempt.whenEnded" : "attempt.seeActivity")}
          </Empty>
        )
      }
    </Loaded>
  );
}

function Files({ files, live }: { files: string[]; live: boolean }) {
  const { t } = useTranslation();
  if (files.length === 0) {
    return (
      <Empty icon={FileCheck} title={t(live ? "common.nothing" : "attempt.noFiles")}>
        {t(live ? "attempt.whenEnded" : "attempt.seeActivity")}
      </Empty>
    );
  }
  return (
    <VirtualList className="inset" label={t("attempt.files")} items={files} rowHeight={28} keyOf={(path) => path}>
      {(path) => (
        <div className="item">
          <File />
          <span className="mono clip">{path}</span>
        </div>
      )}
    </VirtualList>
  );
}

function Tell({ execution, node, onHold }: { execution: string; node: string } & Pick<Props, "onHold">) {
  const { t } = useTranslation();
  const [text, setText] = useDraft(`tell ${execution} ${node}`, "");
  const tell = useAction(async () => {
    await api.Tell(execution, node, text);
    setText("");
    onHold(false);
  });
  const label = t("attempt.tell", { node });
  return (
    <Form className="footer stack" onSubmit={tell.mutate}>
      <ErrorNote error={tell.error} />
      <div className="row">
        <Input
          className="grow"
          aria-label={label}
          placeholder={label}
          data-testid="tell"
          value={text}
          onValue={(text) => {
            setText(text);
            onHold(true);
          }}
        />
        <Button type="submit" icon={SendHorizontal} busy={tell.isPending} disabled={!text.trim()}>
          {t("attempt.send")}
        </Button>
      </div>
    </Form>
  );
}
