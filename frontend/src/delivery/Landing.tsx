import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import type { Delivery, ReviewDetail } from "../api/generated";
import { useApi } from "../api/queries";
import { Patches } from "../artifacts/DiffView";
import { useBuiltin } from "../i18n/builtin";
import { DecisionForm } from "../reviews/DecisionForm";
import { links, navigate } from "../shell/route";
import { ErrorNote, Note } from "../ui/Note";
import { Section } from "../ui/Page";
import { Document } from "./Documents";

interface Props {
  review: ReviewDetail;
  delivery: Delivery;
  keyed?: boolean;
}

/** A delivery's commit, with the choice of how it lands. What comes of that takes this place, for the person to read. */
export function Landing({ review, delivery, keyed }: Props) {
  const { t } = useTranslation();
  const say = useBuiltin();
  const { id, folder, documents, branch } = delivery;
  const { data: diff, error } = useApi("DeliveryChanges", [id], { gcTime: 0 });
  // The code comes before the delivery's own documents.
  const files = useMemo(() => {
    const rank = ({ path }: { path: string }) => Number(path.includes(`${folder}/`));
    return diff?.files.toSorted((a, b) => rank(a) - rank(b));
  }, [diff, folder]);
  const report = documents.find(({ name }) => name === "ACCEPTANCE.md");
  const [lead = "", ...warnings] = review.message.split("\n\n").map(say);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <section className="scroll padded stack review-body" aria-label={t("inbox.content")} tabIndex={0}>
        <p>{lead}</p>
        {warnings.length > 0 && <Note>{warnings.join("\n\n")}</Note>}
        {report && (
          <Section title={t("delivery.report")}>
            <Document document={report} />
          </Section>
        )}
        <Section title={t("delivery.changes")} hint={branch?.name}>
          <ErrorNote error={error} />
          {files && (
            <div className="card clipped">
              <Patches files={files} />
            </div>
          )}
        </Section>
      </section>
      <DecisionForm
        review={review}
        keyed={keyed}
        // Sending it back, or merging into a base that has moved, starts another execution.
        onDecided={(execution) => execution !== delivery.execution && navigate(links.execution(`${execution}`))}
      />
    </>
  );
}
