import { GraduationCap, Workflow } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { RunRequest, Task } from "../api/generated";
import { useAction } from "../api/queries";
import { links, navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { Markdown } from "../ui/Markdown";
import { ErrorNote, Note } from "../ui/Note";
import { Facts, Section } from "../ui/Page";
import { TokenTotal } from "../usage/Tokens";
import { Progress } from "./Card";
import { showTask } from "./move";
import { useName } from "./names";
import { Evidence, Steps } from "./Steps";

export function Overview({ task }: { task: Task }) {
  const { t } = useTranslation();
  const name = useName();
  const dependencies = task.depends_on.map((slug) =>
    task.waits_for.includes(slug) ? t("board.notCompleted", { slug }) : slug,
  );
  return (
    <>
      {task.problem && <Note failed>{task.problem}</Note>}
      {task.edits.length > 0 && <Edits task={task} />}
      {task.archive && (
        <div className="row card padded">
          <p className="grow muted">{t("board.archivedHint")}</p>
          <Button onClick={() => showTask(task, "changes")}>{t("board.seeChanges")}</Button>
        </div>
      )}
      {task.lessons && <Lessons request={task.lessons} />}
      {task.description && <Markdown text={task.description} />}
      <Section title={t("board.steps")} actions={<Progress steps={task.steps} />}>
        {task.steps.length > 0 ? <Steps task={task} /> : <p className="muted">{t("board.noSteps")}</p>}
      </Section>
      {task.check && (
        <Section title={t("board.fullCheck")}>
          <Evidence evidence={task.check} />
        </Section>
      )}
      <Section
        title={t("board.details")}
        actions={
          task.workflow && (
            <a className="button quiet" href={links.workflow(task.workflow)}>
              <Workflow />
              {t("common.workflow")}
            </a>
          )
        }
      >
        <Facts
          facts={[
            [t("board.slug"), task.slug],
            [t("common.folder"), task.project],
            [t("board.modeLabel"), task.folder && name("mode", task.mode)],
            [t("board.branch"), task.branch],
            [t("board.dependsOn"), dependencies.join("\n")],
            [t("board.start"), task.auto_start && t("board.autoStart")],
            [t("board.spent"), task.tokens && <TokenTotal key="tokens" tokens={task.tokens} />],
          ]}
        />
      </Section>
    </>
  );
}

function Edits({ task }: { task: Task }) {
  const { t } = useTranslation();
  const settle = useAction((accept: boolean) =>
    accept ? api.AcceptTaskEdits(task.id, task.edits_digest) : api.DiscardTaskEdits(task.id),
  );
  return (
    <div className="card padded task-edits">
      <Section title={t("board.gate.edited")} hint={t("board.editsHint")}>
        <ul className="stack tight">
          {task.edits.map(({ field, was, now }) => (
            <li key={field} className="wrap">
              <code>{field}</code> <del className="muted">{was || "–"}</del> → <ins>{now || "–"}</ins>
            </li>
          ))}
        </ul>
        <ErrorNote error={settle.error} />
        <div className="row end">
          <Button disabled={settle.isPending} onClick={() => settle.mutate(false)}>
            {t("board.discardEdits")}
          </Button>
          <Button variant="primary" disabled={settle.isPending} onClick={() => settle.mutate(true)}>
            {t("board.acceptEdits")}
          </Button>
        </div>
      </Section>
    </div>
  );
}

function Lessons({ request }: { request: RunRequest }) {
  const { t } = useTranslation();
  const run = useAction(async () => navigate(links.execution(await api.Run(request))));
  return (
    <>
      <div className="row card padded">
        <p className="grow muted">{t("board.lessonsHint")}</p>
        <Button icon={GraduationCap} busy={run.isPending} onClick={() => run.mutate()}>
          {t("board.lessons")}
        </Button>
      </div>
      <ErrorNote error={run.error} />
    </>
  );
}
