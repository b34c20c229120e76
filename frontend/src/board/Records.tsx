import { FileText } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Task, TaskDocument, TaskEvent } from "../api/generated";
import { useApi } from "../api/queries";
import { ExecutionLink } from "../execution/ExecutionLink";
import { useFormat } from "../i18n";
import { Markdown } from "../ui/Markdown";
import { Loaded } from "../ui/Note";
import { Section } from "../ui/Page";
import { PlainText } from "../ui/PlainText";
import { Ago } from "../ui/Time";
import { useName } from "./names";

export function Documents({ task: { id, documents } }: { task: Task }) {
  const { t } = useTranslation();
  const [picked, setPicked] = useState("");
  const shown = (documents.find(({ name }) => name === picked) ?? documents[0])?.name ?? "";
  const text = useApi("TaskDocument", [id, shown], { enabled: !!shown });
  if (!shown) return <p className="muted">{t("board.noDocuments")}</p>;
  return (
    <>
      <DocumentList documents={documents} shown={shown} onPick={setPicked} />
      <div className="card padded" data-testid="task-document">
        <Loaded query={text}>{(text) => <DocumentText name={shown} text={text} />}</Loaded>
      </div>
    </>
  );
}

interface ListProps {
  documents: TaskDocument[];
  shown: string;
  onPick: (name: string) => void;
}

export function DocumentList({ documents, shown, onPick }: ListProps) {
  const format = useFormat();
  return (
    <div>
      {documents.map(({ name, size }) => (
        <button key={name} type="button" className="item" aria-current={name === shown} onClick={() => onPick(name)}>
          <FileText />
          <span className="clip grow">{name}</span>
          <span className="hint fixed">{format.bytes(size)}</span>
        </button>
      ))}
    </div>
  );
}

export function DocumentText({ name, text }: { name: string; text: string }) {
  return /\.md$/i.test(name) ? <Markdown text={text} /> : <PlainText text={text} />;
}

export function History({ task }: { task: Task }) {
  const { t } = useTranslation();
  const name = useName();
  function about({ kind, subject, detail }: TaskEvent) {
    if (kind === "step")
      return `${task.steps.find(({ id }) => id === subject)?.title ?? subject} → ${name("step", detail)}`;
    if (kind === "status") return name("column", subject);
    if (kind === "committed") return subject.slice(0, 10);
    return ["stage", "skipped", "adopted"].includes(kind) && subject ? name("stage", subject) : subject;
  }
  const events = task.events.map((event, number) => ({ ...event, number })).reverse();
  return (
    <>
      {task.executions.length > 0 && (
        <Section title={t("nav.executions")}>
          <div>
            {task.executions.map((execution) => (
              <ExecutionLink key={execution.id} execution={execution} />
            ))}
          </div>
        </Section>
      )}
      <Section title={t("board.events")}>
        <ul className="task-events">
          {events.map((event) => (
            <li key={event.number}>
              <span className="muted">{name("event", event.kind)}</span>
              <span className="wrap">
                {about(event)}
                {event.note && <span className="hint">{event.note}</span>}
              </span>
              <span className="hint">
                <Ago time={event.at} />
              </span>
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}
