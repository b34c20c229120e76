import { useTranslation } from "react-i18next";
import type { ReviewDetail } from "../api/generated";
import { useApi } from "../api/queries";
import { isChanges, isFolder } from "../artifacts/ArtifactView";
import { PendingComments } from "../artifacts/CommentViews";
import { useBuiltin } from "../i18n/builtin";
import { ModelInput } from "../settings/ModelInput";
import { Choice, Field, Input, Select, TextArea } from "../ui/Form";
import { PathInput } from "../ui/PathInput";
import { type Answers, editable, edited, editsByFile, editsCommand } from "./decision";

interface Props {
  review: ReviewDetail;
  answers: Answers;
  onChange: (change: Partial<Answers>) => void;
}

function Reason({ label, answers, onChange, required }: Omit<Props, "review"> & { label: string; required?: boolean }) {
  return (
    <Field label={label}>
      <TextArea
        rows={2}
        required={required}
        data-testid="reason"
        value={answers.reason}
        onValue={(reason) => onChange({ reason })}
      />
    </Field>
  );
}

const legends = { question: "reviews.options", conflict: "inbox.settle", landing: "delivery.howToLand" } as const;

export function AcceptFields({ review, answers, onChange }: Props) {
  const { t } = useTranslation();
  const say = useBuiltin();
  const { kind, choices, multiple } = review;
  const others = (id: string) => (multiple ? answers.picked.filter((picked) => picked !== id) : []);
  return (
    <>
      {choices.length > 0 && (
        <fieldset className="choices">
          <legend>{t(legends[kind as keyof typeof legends] ?? "reviews.wayOn")}</legend>
          {choices.map(({ id, label }) => (
            <Choice
              key={id}
              type={multiple ? "checkbox" : "radio"}
              name={review.id}
              required={kind === "landing"}
              label={kind === "conflict" ? t(`inbox.sides.${id as "node"}`) : kind === "question" ? label : say(label)}
              checked={answers.picked.includes(id)}
              onChecked={(on) => onChange({ picked: on ? [...others(id), id] : others(id) })}
            />
          ))}
        </fieldset>
      )}
      {kind === "question" && (
        <Reason
          label={t(choices.length > 0 ? "reviews.ownWords" : "reviews.yourAnswer")}
          answers={answers}
          onChange={onChange}
        />
      )}
      {kind === "task" && <Reason label={t("reviews.taskOutput")} answers={answers} onChange={onChange} />}
    </>
  );
}

export function RejectFields({ review, answers, onChange }: Props) {
  const { t } = useTranslation();
  return (
    <>
      <Reason
        label={t("reviews.reason")}
        required={answers.comments.length === 0}
        answers={answers}
        onChange={onChange}
      />
      <PendingComments execution={review.execution} comments={answers.comments} />
      {review.producers.length > 1 && (
        <Field label={t("reviews.sendTo")}>
          <Select
            options={[["", t("reviews.nearest")], ...review.producers]}
            value={answers.to ?? ""}
            onValue={(to) => onChange({ to })}
          />
        </Field>
      )}
    </>
  );
}

export function RetryFields({ review, answers, onChange }: Props) {
  const { t } = useTranslation();
  const agent = useApi("Timeline", [review.execution]).data?.agent ?? "";
  // Only a review of one agent's work lets a person supply its output.
  const oneAgent = review.actions.includes("edit") || review.kind === "conflict";
  return (
    <>
      {oneAgent && <Reason label={t("reviews.advice")} answers={answers} onChange={onChange} />}
      <div className="columns">
        {oneAgent && (
          <Field label={t("common.model")}>
            <ModelInput
              agent={agent}
              placeholder={t("reviews.unchanged")}
              value={answers.model ?? ""}
              onValue={(model) => onChange({ model })}
            />
          </Field>
        )}
        {(oneAgent || review.kind === "budget") && (
          <Field label={t("reviews.budget")}>
            <Input
              type="number"
              min={1}
              placeholder={t(review.kind === "budget" ? "reviews.raised" : "reviews.unchanged")}
              value={answers.budget ?? ""}
              onValue={(budget) => onChange({ budget })}
            />
          </Field>
        )}
      </div>
      {review.kind === "guard" && (
        <Choice label={t("reviews.mute")} checked={answers.mute ?? false} onChecked={(mute) => onChange({ mute })} />
      )}
    </>
  );
}

export function EditFields({ review, answers, onChange }: Props) {
  const { t } = useTranslation();
  const artifacts = editable(review);
  const artifact = edited(review, answers);
  if (editsCommand(review)) {
    return (
      <Field label={t("editor.keys.run")} hint={t("inbox.commandHint")}>
        <TextArea
          className="mono"
          rows={2}
          required
          spellCheck={false}
          data-testid="edited"
          value={answers.text ?? review.command}
          onValue={(text) => onChange({ text })}
        />
      </Field>
    );
  }
  return (
    <>
      {artifacts.some(({ name }) => name !== "output") && (
        <Field label={t("reviews.artifact")}>
          <Select
            options={[...new Set(["output", ...artifacts.map(({ name }) => name)])]}
            value={answers.artifact ?? "output"}
            onValue={(name) => onChange({ artifact: name, text: undefined, file: undefined })}
          />
        </Field>
      )}
      {!editsByFile(review, answers) ? (
        <Field
          label={t("reviews.newVersion")}
          hint={review.contents.some(isChanges) ? t("inbox.editInProject") : undefined}
        >
          <TextArea
            className="mono"
            rows={9}
            data-testid="edited"
            value={answers.text ?? artifact?.text ?? ""}
            onValue={(text) => onChange({ text })}
          />
        </Field>
      ) : (
        <Field label={t("reviews.replacement")}>
          <PathInput
            kind={artifact && isFolder(artifact) ? "folder" : "file"}
            dialogTitle={t("reviews.replacement")}
            required
            value={answers.file ?? ""}
            onValue={(file) => onChange({ file })}
          />
        </Field>
      )}
    </>
  );
}
