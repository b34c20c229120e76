import { keepPreviousData } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries";
import { IconButton } from "../ui/Button";
import { Field, Input } from "../ui/Form";

const mostFound = 5;

interface Props {
  dir: string;
  /** The slug of the task that depends on them. */
  own?: string;
  slugs: string[];
  onChange: (slugs: string[]) => void;
}

export function Dependencies({ dir, own, slugs, onChange }: Props) {
  const { t } = useTranslation();
  const [text, setText] = useState("");
  const { data } = useApi("Board", [{ dir, text, limit: mostFound }], {
    enabled: !!text,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const found = (text && data?.cards.filter(({ slug }) => slug !== own && !slugs.includes(slug))) || [];
  return (
    <div>
      <Field label={t("board.dependsOn")}>
        <Input
          placeholder={t("board.search")}
          value={text}
          onValue={setText}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      </Field>
      {found.slice(0, mostFound).map(({ slug, title }) => (
        <button
          key={slug}
          type="button"
          className="item"
          onClick={() => {
            onChange([...slugs, slug]);
            setText("");
          }}
        >
          <Plus />
          <span className="clip">{title}</span>
          <span className="hint clip grow">{slug}</span>
        </button>
      ))}
      {slugs.map((slug) => (
        <div key={slug} className="item">
          <span className="mono clip grow">{slug}</span>
          <IconButton
            icon={X}
            label={t("board.removeDependency", { slug })}
            onClick={() => onChange(slugs.filter((other) => other !== slug))}
          />
        </div>
      ))}
    </div>
  );
}
