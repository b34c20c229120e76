import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Button } from "./Button";

const stretch = 100_000;

/** Text exactly as it is. A very long one is laid out a stretch at a time. */
export function PlainText({ text }: { text: string }) {
  const { t } = useTranslation();
  const [shown, setShown] = useState(stretch);
  return (
    <>
      <pre className="plain">{text.slice(0, shown)}</pre>
      {text.length > shown && (
        <Button className="more" onClick={() => setShown(shown * 2)}>
          {t("common.showMore", { count: text.length - shown })}
        </Button>
      )}
    </>
  );
}
