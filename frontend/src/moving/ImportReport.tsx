import { useTranslation } from "react-i18next";
import type { ImportCounts, ImportRemark, ImportReport as Report } from "../api/generated";
import { useBuiltin } from "../i18n/builtin";
import { links, navigate } from "../shell/route";
import { Button, CopyButton } from "../ui/Button";

const kinds = ["workflows", "versions", "templates", "presets", "executions"] as const;
const mostShown = 200;

export function Counts({ counts, before }: { counts: ImportCounts; before?: ImportCounts }) {
  const { t } = useTranslation();
  return (
    <dl className="counts">
      {kinds
        .filter((kind) => counts[kind] > 0 || !!before?.[kind])
        .map((kind) => (
          <div key={kind}>
            <dt>{t(`moving.kind.${kind}`)}</dt>
            <dd>{counts[kind]}</dd>
            {!!before?.[kind] && <dd className="hint">{t("moving.unchanged", { count: before[kind] })}</dd>}
          </div>
        ))}
    </dl>
  );
}

export function ImportReport({ report, onClose }: { report: Report; onClose: () => void }) {
  const { t } = useTranslation();
  const say = useBuiltin();
  const { workflow, failed, notes } = report;
  const asText = (title: string, remarks: ImportRemark[]) =>
    remarks.length > 0 ? [title, ...remarks.map((remark) => `  ${placeOf(remark)}: ${say(remark.message)}`)] : [];
  const text = [...asText(t("moving.failed"), failed), ...asText(t("moving.notes"), notes)].join("\n");
  const finish = () => {
    onClose();
    if (workflow) navigate(links.workflow(workflow.id));
  };
  return (
    <div className="stack" data-testid="import-report">
      <h3>{t("moving.added")}</h3>
      <Counts counts={report.added} before={report.unchanged} />
      <Remarks title={t("moving.failed")} remarks={failed} />
      <Remarks title={t("moving.notes")} remarks={notes} />
      <div className="row end">
        {text && <CopyButton text={text} />}
        <Button variant="primary" autoFocus onClick={finish}>
          {t(workflow ? "moving.open" : "common.close")}
        </Button>
      </div>
    </div>
  );
}

const placeOf = ({ file, node }: ImportRemark) => [file, node].filter(Boolean).join(" · ");

function Remarks({ title, remarks }: { title: string; remarks: ImportRemark[] }) {
  const { t } = useTranslation();
  const say = useBuiltin();
  if (remarks.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <ul className="problems">
        {remarks.slice(0, mostShown).map((remark) => (
          <li key={placeOf(remark) + remark.message}>
            <span className="hint mono">{placeOf(remark)}</span>
            {say(remark.message)}
          </li>
        ))}
      </ul>
      {remarks.length > mostShown && <p className="hint">{t("moving.more", { count: remarks.length - mostShown })}</p>}
    </section>
  );
}
