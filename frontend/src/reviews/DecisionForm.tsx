import { Check, CircleStop, CornerUpLeft, Pencil, RotateCw } from "lucide-react";
import { type MouseEvent, useRef } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { Decision, ReviewDetail } from "../api/generated";
import { useAction } from "../api/queries";
import { Button, ConfirmButton } from "../ui/Button";
import { Form } from "../ui/Form";
import { ErrorNote } from "../ui/Note";
import { useDraft } from "../ui/store";
import { type Answers, acceptLabel, hasOwnStep, type Step, toDecision } from "./decision";
import { AcceptFields, EditFields, RejectFields, RetryFields } from "./fields";

const fieldsOf = { accept: AcceptFields, retry: RetryFields, reject: RejectFields, edit: EditFields };

/**
 * The review's main action with the fields that it needs. Rejecting and editing need other
 * fields, so each is a step of its own.
 */
export function DecisionForm({ review, onDecided }: { review: ReviewDetail; onDecided: () => unknown }) {
  const { t } = useTranslation();
  const allows = (action: string) => review.actions.includes(action);
  const main = (["accept", "retry"] as const).find(allows);
  const [step, setStep] = useDraft<Step | undefined>(`step ${review.id}`, main);
  const [reason, setReason] = useDraft(`review ${review.id} ${step}`, "");
  const [typed, setTyped] = useDraft<Omit<Answers, "reason">>(`answers ${review.id}`, { picked: [] });
  const answers = { ...typed, reason };

  const decide = useAction(async (decision: Omit<Decision, "review">) => {
    await api.Decide({ review: review.id, ...decision });
    await onDecided();
  });
  const go = (next?: Step) => {
    decide.reset();
    setStep(next);
  };
  // The second half of a double click must not decide the review that has just taken this place.
  const clicked = useRef(false);
  const onClickCapture = (event: MouseEvent) => {
    clicked.current ||= event.detail < 2;
    if (clicked.current) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const busy = decide.isPending || decide.isSuccess;
  const Fields = step && fieldsOf[step];
  const submitLabels = {
    accept: t(acceptLabel(review.kind)),
    retry: t(review.kind === "trouble" ? "reviews.retry" : "reviews.continue"),
    reject: t("reviews.sendBack"),
    edit: t("reviews.saveEdit"),
  };

  return (
    <Form
      className="footer decision"
      onClickCapture={onClickCapture}
      onSubmit={() => step && decide.mutate(toDecision(review, step, answers))}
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
      <ErrorNote error={decide.error} />
      <div className="row wrapping">
        {step && (
          <Button
            type="submit"
            variant="primary"
            icon={step === "retry" ? RotateCw : step === "reject" ? CornerUpLeft : Check}
            busy={busy}
            data-testid={step === main ? step : `confirm-${step}`}
          >
            {submitLabels[step]}
          </Button>
        )}
        {step !== main ? (
          <Button onClick={() => go(main)}>{t("common.cancel")}</Button>
        ) : (
          <fieldset className="contents" disabled={busy}>
            {review.kind === "permission" && (
              <Button data-testid="always" onClick={() => decide.mutate({ action: "accept", always: true })}>
                {t("reviews.always")}
              </Button>
            )}
            {main !== "retry" && allows("retry") && (
              <Button icon={RotateCw} data-testid="retry" onClick={() => decide.mutate({ action: "retry" })}>
                {t("reviews.anotherRound")}
              </Button>
            )}
            {allows("reject") &&
              (hasOwnStep(review) ? (
                <Button icon={CornerUpLeft} data-testid="reject" onClick={() => go("reject")}>
                  {t("reviews.reject")}
                </Button>
              ) : (
                <Button data-testid="reject" onClick={() => decide.mutate({ action: "reject", reason })}>
                  {t(review.kind === "question" ? "reviews.decline" : "reviews.deny")}
                </Button>
              ))}
            {allows("edit") && (
              <Button icon={Pencil} data-testid="edit" onClick={() => go("edit")}>
                {t(main === "retry" ? "reviews.supply" : "reviews.edit")}
              </Button>
            )}
            {allows("terminate") && (
              <ConfirmButton
                variant="quiet"
                className="push"
                icon={CircleStop}
                confirm={t("reviews.confirmTerminate")}
                data-testid="terminate"
                onConfirm={() => decide.mutate({ action: "terminate" })}
              >
                {t("reviews.terminate")}
              </ConfirmButton>
            )}
          </fieldset>
        )}
      </div>
    </Form>
  );
}
