import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { AttemptInput, Execution } from "../api/generated";
import { useApi } from "../api/queries";
import { Loaded } from "../ui/Note";
import { Facts } from "../ui/Page";
import { PlainText } from "../ui/PlainText";
import { Scroll } from "./Scroll";
import { Version } from "./Versions";

/** With more inputs than this, each is read only when it is opened. */
const fewInputs = 3;

export function AttemptInputs({ execution, attempt }: { execution: Execution; attempt: number }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useApi("AttemptInputs", [execution.id, attempt], { staleTime: Infinity })}>
      {({ inputs, feedback, answers, failure, round, rounds }) => (
        <Scroll className="padded stack" data-testid="inputs">
          <Facts
            facts={[
              [
                t("run.request"),
                execution.request && (
                  <div className="prose">
                    <PlainText text={execution.request} />
                  </div>
                ),
              ],
              [t("inputs.loop"), round > 0 && t("inputs.round", { round, rounds })],
              [t("inputs.feedback"), feedback.join("\n\n")],
              [t("inputs.answers"), answers.join("\n\n")],
              [t("inputs.failure"), failure],
            ]}
          />
          {inputs.length === 0 && <p className="hint">{t("inputs.none")}</p>}
          {inputs.map((input) => (
            <Input key={input.name} execution={execution.id} input={input} opened={inputs.length <= fewInputs} />
          ))}
        </Scroll>
      )}
    </Loaded>
  );
}

function Input({ execution, input, opened }: { execution: string; input: AttemptInput; opened: boolean }) {
  const [open, setOpen] = useState(opened);
  const { name, instruction, artifact, text } = input;
  return (
    <div className="stack tight">
      <button type="button" className="item discloses" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        <strong className="mono clip">{name}</strong>
        <span className="hint clip grow">{instruction}</span>
      </button>
      {open &&
        (artifact.version > 0 ? (
          <Version execution={execution} artifact={artifact} />
        ) : (
          <div className="card padded">
            <PlainText text={text} />
          </div>
        ))}
    </div>
  );
}
