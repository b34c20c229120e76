import "./board.css";
import { useTranslation } from "react-i18next";
import { PlainText } from "../ui/PlainText";
import { Criteria } from "./Criteria";
import type { Plan } from "./plan";

/** A plan as the checklist that it will become. */
export function PlanView({ plan: { steps, check } }: { plan: Plan }) {
  const { t } = useTranslation();
  return (
    <div className="padded stack plan-view" data-testid="plan">
      <ol>
        {steps.map((step, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: an agent may have used an id twice
          <li key={index}>
            <div className="stack tight">
              <div className="row">
                <strong className="grow wrap">{step.title}</strong>
                {step.verification === "human" && <span className="badge">{t("board.human")}</span>}
                {step.verification === "none" && <span className="badge">{t("board.unverified")}</span>}
              </div>
              {step.spec && <p className="wrap muted">{step.spec}</p>}
              <Criteria step={step} />
              {step.command && <PlainText text={`$ ${step.command}`} />}
            </div>
          </li>
        ))}
      </ol>
      <div className="stack tight">
        <strong>{t("board.fullCheck")}</strong>
        <PlainText text={`$ ${check}`} />
      </div>
    </div>
  );
}
