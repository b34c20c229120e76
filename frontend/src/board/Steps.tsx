import { Circle, CircleCheck, CircleDashed, CircleDot, CircleEllipsis, CircleX, type LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { StepMove, Task, TaskEvidence, TaskStep } from "../api/generated";
import { useAction } from "../api/queries";
import { links } from "../shell/route";
import { Button } from "../ui/Button";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Field, Form, TextArea } from "../ui/Form";
import { ErrorNote } from "../ui/Note";
import { PlainText } from "../ui/PlainText";
import { Ago } from "../ui/Time";
import { Criteria } from "./Criteria";
import { Gate } from "./Gate";
import { useName } from "./names";

const icons: Record<string, LucideIcon> = {
  pending: CircleDashed,
  in_progress: CircleDot,
  verifying: CircleEllipsis,
  blocked: CircleX,
  completed: CircleCheck,
};

const urgency = ["blocked", "in_progress", "verifying", "pending"];

export const activeStep = (steps: TaskStep[]) =>
  urgency.flatMap((status) => steps.filter((step) => step.status === status))[0];

export function Steps({ task }: { task: Task }) {
  const { t } = useTranslation();
  const active = activeStep(task.steps);
  return (
    <ul className="steps">
      {task.steps.map((step) => (
        <StepItem key={step.id} step={step} active={step === active}>
          {step.spec && <p className="wrap muted">{step.spec}</p>}
          <Criteria step={step} />
          {step.verificationNotes && !step.evidence && <p className="wrap hint">{step.verificationNotes}</p>}
          {step.waived && <p className="wrap hint">{t("board.waived", { reason: step.waived })}</p>}
          {step.evidence ? (
            <Evidence evidence={step.evidence} />
          ) : (
            step.command && <code className="wrap muted">$ {step.command}</code>
          )}
          <Moves task={task} step={step} />
        </StepItem>
      ))}
    </ul>
  );
}

export function StepItem({ step, active, children }: { step: TaskStep; active: boolean; children: ReactNode }) {
  const { t } = useTranslation();
  const name = useName();
  const Icon = icons[step.status] ?? Circle;
  return (
    <li data-step={step.status} data-testid="step" aria-current={active && "step"}>
      <Icon role="img" aria-label={name("step", step.status)} />
      <div className="stack tight grow">
        <div className="row">
          <span className="grow wrap step-title">{step.title}</span>
          {step.verification === "human" && <span className="badge">{t("board.human")}</span>}
        </div>
        {step.blockedReason && <p className="wrap status failed">{step.blockedReason}</p>}
        {children}
      </div>
    </li>
  );
}

export function Evidence({ evidence }: { evidence: TaskEvidence }) {
  const { t } = useTranslation();
  return (
    <details className="evidence" open={!evidence.passed} data-testid="evidence">
      <summary>
        <code className="wrap">{evidence.command}</code>{" "}
        <span className={evidence.passed ? "badge" : "badge status failed"}>
          {t(evidence.passed ? "board.passed" : "board.exited", { code: evidence.exit_code })}
        </span>
      </summary>
      <PlainText text={evidence.output} />
      <div className="row hint wrapping">
        <Ago time={evidence.at} />
        {evidence.snapshot && <span>{t("board.snapshot", { id: evidence.snapshot.slice(0, 10) })}</span>}
        <a className="push" href={links.execution(evidence.execution)}>
          {t("reviews.openExecution")}
        </a>
      </div>
    </details>
  );
}

function verbOf(from: string, to: string) {
  if (to === "blocked") return "block";
  if (to === "completed") return from === "verifying" ? "signOff" : "waive";
  return from === "verifying" ? "sendBack" : "unblock";
}

function Moves({ task, step }: { task: Task; step: TaskStep }) {
  const { t } = useTranslation();
  const [asking, setAsking] = useState("");
  const [reason, setReason] = useState("");
  const close = () => setAsking("");
  const move = useAction(async (request: Pick<StepMove, "to" | "reason" | "waive">) => {
    const { gate } = await api.MoveStep({ task: task.id, step: step.id, ...request });
    close();
    setReason("");
    return gate;
  });
  const offered = task.step_moves[step.id] ?? [];
  const verb = verbOf(step.status, asking);
  return (
    <>
      {offered.length > 0 && (
        <div className="row">
          {offered.map((to) => {
            const verb = verbOf(step.status, to);
            return (
              <Button
                key={to}
                variant={verb === "signOff" ? "primary" : undefined}
                disabled={move.isPending}
                onClick={() => (verb === "signOff" ? move.mutate({ to }) : setAsking(to))}
              >
                {t(`board.verb.${verb}`)}
              </Button>
            );
          })}
        </div>
      )}
      {move.data && <Gate gate={move.data} />}
      {asking ? (
        <Dialog title={step.title} onClose={close}>
          <Form className="stack" onSubmit={() => move.mutate({ to: asking, reason, waive: verb === "waive" })}>
            <Field label={t(verb === "unblock" ? "board.advice" : "board.reason")}>
              <TextArea rows={3} required={verb !== "unblock"} value={reason} onValue={setReason} />
            </Field>
            <ErrorNote error={move.error} />
            <DialogActions submit={t(`board.verb.${verb}`)} busy={move.isPending} onCancel={close} />
          </Form>
        </Dialog>
      ) : (
        <ErrorNote error={move.error} />
      )}
    </>
  );
}
