import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import type { File, FileRef } from "../api/generated";
import { useApi } from "../api/queries";
import { Markdown } from "../ui/Markdown";
import { Loaded } from "../ui/Note";
import { indentJson } from "./json";
import { Lines } from "./Lines";
import { textLines } from "./patch";

interface TextProps {
  text: string;
  /** Says what language it is in. */
  name: string;
  at: FileRef;
  /** Whether Markdown is shown as it was written. */
  source: boolean;
}

export function TextContent({ text, name, at, source }: TextProps) {
  const { t } = useTranslation();
  const lines = useMemo(() => textLines(name.endsWith(".json") ? indentJson(text) : text), [text, name]);
  if (!text.trim()) return <p className="padded muted">{t("artifacts.empty")}</p>;
  if (source || !name.endsWith(".md")) return <Lines lines={lines} name={name} at={at} />;
  return (
    <div className="padded">
      <Markdown text={text} />
    </div>
  );
}

/** A stored file, in whatever way suits it. An image is only ever an <img>, where SVG runs and fetches nothing. */
export function FileContent({ file, at, source }: { file: File; at?: FileRef; source: boolean }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useApi("Preview", [file], { staleTime: Infinity })}>
      {({ kind, text, image }) => {
        if (kind === "image" && !(source && text)) {
          return (
            <div className="picture">
              <img src={image} alt={file.path} />
            </div>
          );
        }
        if (kind === "unreadable") return <p className="padded muted">{text}</p>;
        if (!at || kind === "binary" || kind === "too_large") {
          return <p className="padded muted">{t(kind === "too_large" ? "viewer.tooLarge" : "viewer.noPreview")}</p>;
        }
        return (
          <>
            {kind === "document" && <p className="hint file-remark">{t("viewer.textOnly")}</p>}
            <TextContent text={text} name={kind === "document" ? ".md" : file.path} at={at} source={source} />
          </>
        );
      }}
    </Loaded>
  );
}
