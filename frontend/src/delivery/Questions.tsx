import { useTranslation } from "react-i18next";
import type { DeliveryQuestion } from "../api/generated";
import { Input } from "../ui/Form";

interface Props {
  questions: DeliveryQuestion[];
  replies: Record<number, string>;
  onReplies: (replies: Record<number, string>) => void;
}

/** Triage's questions. A reading is a quick answer, which can then be reworded. */
export function Questions({ questions, replies, onReplies }: Props) {
  const { t } = useTranslation();
  return questions.map(({ question, readings, changes, guess }, index) => {
    const reply = (text: string) => onReplies({ ...replies, [index]: text });
    return (
      <fieldset key={question} className="question stack tight" data-testid="question">
        <legend className="wrap">{question}</legend>
        <p className="hint wrap">{changes}</p>
        <div className="row wrapping">
          {readings.map((reading) => (
            <button
              key={reading}
              type="button"
              className="reading"
              aria-pressed={replies[index] === reading}
              onClick={() => reply(replies[index] === reading ? "" : reading)}
            >
              {reading}
            </button>
          ))}
        </div>
        <Input
          aria-label={t("reviews.yourAnswer")}
          placeholder={guess ? t("delivery.assumed", { guess }) : t("reviews.ownWords")}
          value={replies[index] ?? ""}
          onValue={reply}
          // Answering one question must not start the delivery.
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      </fieldset>
    );
  });
}

/** The answers as one text, numbered as the questions are when the first stage reads them. */
export function joinAnswers(replies: Record<number, string>, more: string): string {
  const given = Object.entries(replies).filter(([, reply]) => reply.trim());
  return [...given.map(([index, reply]) => `${Number(index) + 1}. ${reply.trim()}`), more.trim()].join("\n").trim();
}
