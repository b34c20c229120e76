import { Bot, Check, CircleStop, CornerUpLeft, type LucideIcon, Pencil, RotateCw } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useRef } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Decision, ReviewDetail } from "../api/generated";
import { useAction } from "../api/queries";
import { forgetComments, useComments } from "../artifacts/comments";
import { useCommands } from "../shell/commands";
import { Button, ConfirmButton } from "../ui/Button";
import { Form } from "../ui/Form";
import { composing } from "../ui/keys";
import { ErrorNote } from "../ui/Note";
import { useWriting } from "../ui/store";
import {
  type Answers,
  acceptLabel,
  commentsOn,
  draftKey,
  editsCommand,
  hasOwnStep,
  type Step,
  toDecision,
} from "./decision";
import { AcceptFields, EditFields, RejectFields, RetryFields } from "./fields";
import { SavedCopies } from "./SavedCopies";
import { Key, useShortcuts } from "./shortcuts";

const fieldsOf = { accept: AcceptFields, retry: RetryFields, reject: RejectFields, edit: EditFields };
const icons = { accept: Check, retry: RotateCw, reject: CornerUpLeft, edit: Check };

interface Props {
  review: ReviewDetail;
  /** It is Baton's own request, not an agent's. */
  own?: boolean;
  /** A task here asks for a decision, and not for work to be done. */
  verdict?: boolean;
  /** Whether single keys decide it. */
  keyed?: boolean;
  /** Gets the execution that goes on from the decision. */
  onDecided: (execution: unknown) => unknown;
}

/** An action beside the main one. */
interface Other {
  id: string;
  title: string;
  icon?: LucideIcon;
  keys?: string;
  run(): void;
}

/**
 * The review's main action with the fields that it needs. Rejecting and editing need other
 * fields, so each is a step of its own.
 */
export function DecisionForm({ review, own, verdict, keyed, onDecided }: Props) {
  const { t } = useTranslation();
  const { kind } = review;
  const allows = (action: string) => review.actions.includes(action);
  const main = (["accept", "retry"] as const).find(allows);
  const draft = draftKey(review);
  const [step, setStep] = useWriting<Step | undefined>(`step ${draft}`, main);
  const [reason, setReason] = useWriting(`review ${draft} ${step}`, "");
  const [typed, setTyped] = useWriting<Omit<Answers, "reason" | "comments">>(`answers ${draft}`, { picked: [] });
  const answers = { ...typed, reason, comments: commentsOn(review, useComments(review.execution)) };

  const decide = useAction(async (send: () => Promise<unknown>) => onDecided(await send()));
  const settle = (decision: Omit<Decision, "review">) =>
    decide.mutate(async () => {
      const execution = await api.Decide({ review: review.id, ...decision });
      if (decision.action === "reject" && hasOwnStep(review)) forgetComments(review.execution, answers.comments);
      return execution;
    });
  const busy = decide.isPending || decide.isSuccess;

  const form = useRef<HTMLFormElement>(null);
  const find = (selector: string) => form.current?.querySelector<HTMLElement>(selector);
  const toFields = () => (find("textarea") ?? find("input"))?.focus();
  const toReview = () => form.current?.parentElement?.querySelector<HTMLElement>(".review-body")?.focus();
  function go(next?: Step) {
    decide.reset();
    flushSync(() => setStep(next));
    if (next === main) toReview();
    else toFields();
  }
  function onKeyDownCapture(event: KeyboardEvent) {
    if (event.key === "Escape" && !composing(event)) go(main);
  }
  // The second half of a double click must not decide the review that has just taken this place.
  const clicked = useRef(false);
  const onClickCapture = (event: MouseEvent) => {
    clicked.current ||= event.detail < 2;
    if (clicked.current) return;
    event.preventDefault();
    event.stopPropagation();
  };

  const conflict = kind === "conflict";
  const command = editsCommand(review);
  const decides = kind === "task" && (verdict || review.choices.length > 0);
  const titles = {
    accept: t(own ? "inbox.allowHere" : decides ? "reviews.accept" : acceptLabel(kind)),
    retry: t(conflict ? "inbox.handOver" : kind === "trouble" ? "reviews.retry" : "reviews.continue"),
    reject: t("reviews.sendBack"),
    edit: t(command ? "inbox.runCommand" : "reviews.saveEdit"),
  };
  const offered: (Other | false)[] = [
    kind === "permission" &&
      !own && { id: "always", title: t("reviews.always"), run: () => settle({ action: "accept", always: true }) },
    main !== "retry" &&
      allows("retry") &&
      (conflict
        ? { id: "retry", title: titles.retry, icon: Bot, keys: "H", run: () => go("retry") }
        : {
            id: "retry",
            title: t(command ? "inbox.runAgain" : "reviews.anotherRound"),
            icon: RotateCw,
            run: () => settle({ action: "retry" }),
          }),
    allows("reject") &&
      (hasOwnStep(review)
        ? { id: "reject", title: t("reviews.reject"), icon: CornerUpLeft, keys: "R", run: () => go("reject") }
        : {
            id: "reject",
            title: t(kind === "question" ? "reviews.decline" : own ? "inbox.goWithout" : "reviews.deny"),
            keys: kind === "question" ? undefined : "R",
            run: () => settle({ action: "reject", reason }),
          }),
    allows("edit") && {
      id: "edit",
      title: t(command ? "inbox.editCommand" : main === "retry" ? "reviews.supply" : "reviews.edit"),
      icon: Pencil,
      keys: "E",
      run: () => go("edit"),
    },
  ];
  const others = step === main ? offered.filter((other) => !!other) : [];

  // Where words are expected, a stray letter must not answer: there A only leads to the field.
  const worded = kind === "question" || kind === "task";
  const submitKeys = step === main && !worded ? "A" : "Mod+Enter";
  const submit = () => find("[type=submit]")?.click();
  const pick = (index: number) => () => form.current?.querySelectorAll<HTMLElement>(".choices input")[index]?.click();
  useShortcuts(
    keyed && !busy
      ? {
          a: step === main && (worded ? toFields : submit),
          "mod+enter": submit,
          r: step === "reject" && toFields,
          e: step === "edit" && toFields,
          ...Object.fromEntries(review.choices.slice(0, 9).map((_, index) => [index + 1, pick(index)])),
          ...Object.fromEntries(others.flatMap(({ keys, run }) => (keys ? [[keys.toLowerCase(), run]] : []))),
        }
      : {},
  );
  useCommands(
    busy
      ? []
      : [step && { title: titles[step], icon: icons[step], keys: submitKeys, run: submit }, ...others].map(
          (command) => command && { ...command, keys: keyed ? command.keys : undefined },
        ),
  );

  const Fields = step && fieldsOf[step];
  return (
    <Form
      ref={form}
      className="footer decision"
      onClickCapture={onClickCapture}
      onKeyDownCapture={onKeyDownCapture}
      onSubmit={() => step && settle(toDecision(review, step, answers))}
    >
      {Fields && (
        <div className="scroll stack">
          <Fields
            review={review}
            answers={answers}
            onChange={({ reason, ...rest }) =>
              reason === undefined ? setTyped({ ...typed, ...rest }) : setReason(reason)
            }
          />
        </div>
      )}
      {allows("edit") && !command && <SavedCopies review={review} busy={busy} onAccept={decide.mutate} />}
      <ErrorNote error={decide.error} />
      <div className="row wrapping">
        {step && (
          <Button
            type="submit"
            variant="primary"
            icon={icons[step]}
            busy={busy}
            data-testid={step === main ? step : `confirm-${step}`}
          >
            {titles[step]}
            {keyed && <Key keys={submitKeys} />}
          </Button>
        )}
        {step !== main && (
          <Button onClick={() => go(main)}>
            {t("common.cancel")}
            {keyed && <Key keys="Esc" />}
          </Button>
        )}
        {others.map(({ id, title, icon, keys, run }) => (
          <Button key={id} icon={icon} disabled={busy} data-testid={id} onClick={run}>
            {title}
            {id === "reject" && answers.comments.length > 0 && (
              <span className="badge" title={t("viewer.pending")}>
                {answers.comments.length}
              </span>
            )}
            {keyed && keys && <Key keys={keys} />}
          </Button>
        ))}
        {step === main && allows("terminate") && (
          <ConfirmButton
            variant="quiet"
            className="push"
            icon={CircleStop}
            disabled={busy}
            confirm={t("reviews.confirmTerminate")}
            data-testid="terminate"
            onConfirm={() => settle({ action: "terminate" })}
          >
            {t("reviews.terminate")}
          </ConfirmButton>
        )}
      </div>
    </Form>
  );
}
