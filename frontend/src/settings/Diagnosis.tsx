import { Stethoscope } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { useAction } from "../api/queries";
import { useBuiltin, useBuiltinLabel } from "../i18n/builtin";
import { useCommands } from "../shell/commands";
import { Button } from "../ui/Button";
import { ErrorNote } from "../ui/Note";
import { Section } from "../ui/Page";

const looks = { ok: "badge", warning: "badge status waiting", missing: "badge status failed" };

export function Diagnosis() {
  const say = useBuiltin();
  const label = useBuiltinLabel();
  const { t } = useTranslation();
  const doctor = useAction(() => api.Doctor());
  useCommands([{ title: t("diagnosis.run"), icon: Stethoscope, run: () => doctor.mutate() }]);
  return (
    <Section
      title={t("diagnosis.title")}
      hint={t("diagnosis.hint")}
      actions={
        <Button icon={Stethoscope} busy={doctor.isPending} onClick={() => doctor.mutate()}>
          {t("diagnosis.run")}
        </Button>
      }
    >
      <ErrorNote error={doctor.error} />
      {doctor.data && (
        <ul className="card rows">
          {doctor.data.findings.map(({ name, status, detail, remedy }) => (
            <li key={name} className="stack tight">
              <div className="row">
                <strong>{label(name)}</strong>
                <span className={looks[status as keyof typeof looks]}>
                  {t(`diagnosis.${status as keyof typeof looks}`)}
                </span>
              </div>
              <p className="hint wrap">{`${say(detail)}\n${say(remedy)}`.trim()}</p>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
