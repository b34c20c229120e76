import "./delivery.css";
import { useTranslation } from "react-i18next";
import { PlainText } from "../ui/PlainText";

/** A requirement in full. A long one scrolls by itself, so that what comes after it stays in sight. */
export function Asked({ text }: { text: string }) {
  const { t } = useTranslation();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
    <section className="prose asked" aria-label={t("delivery.asked")} tabIndex={0}>
      <PlainText text={text} />
    </section>
  );
}
