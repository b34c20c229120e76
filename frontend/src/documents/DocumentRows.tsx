import { ArrowDown, ArrowUp, X } from "lucide-react";
import { useId } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";
import type { ProjectdocsDocument } from "../api/generated";
import { IconButton } from "../ui/Button";
import { Input } from "../ui/Form";
import { statusOf, toneOf, useSize } from "./summary";

interface Props {
  files: string[];
  /** What each of the files gives, in the same order. */
  documents: ProjectdocsDocument[];
  candidates: string[];
  onChange: (files: string[]) => void;
}

/** Moves the focus to a control of a row, or to "Add" if that row is gone. */
export function focusRow(index: number, control = "input") {
  const row = document.querySelectorAll(".document")[index];
  (row?.querySelector<HTMLElement>(control) ?? document.getElementById("add-document"))?.focus();
}

export function DocumentRows({ files, documents, candidates, onChange }: Props) {
  const { t } = useTranslation();
  const id = useId();
  function move(from: number, to: number, control: string) {
    if (to < 0 || to === files.length) return;
    flushSync(() => onChange(files.with(from, files[to] as string).with(to, files[from] as string)));
    focusRow(to, control);
  }
  function remove(index: number) {
    flushSync(() => onChange(files.toSpliced(index, 1)));
    focusRow(index);
  }
  return (
    <>
      {files.map((path, index) => {
        const number = index + 1;
        const given = documents[index];
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row is a place in the order, and its path is being typed
          <div key={index} className="document" data-testid="document">
            <div className="row">
              <Input
                className="grow mono"
                aria-label={t("documents.path", { number })}
                aria-describedby={`${id}${index}`}
                aria-invalid={given && toneOf(given) === "failed"}
                list={id}
                value={path}
                onValue={(typed) => onChange(files.with(index, typed))}
              />
              <IconButton
                name="up"
                icon={ArrowUp}
                label={t("documents.up", { number })}
                aria-disabled={index === 0}
                onClick={() => move(index, index - 1, "[name=up]")}
              />
              <IconButton
                name="down"
                icon={ArrowDown}
                label={t("documents.down", { number })}
                aria-disabled={number === files.length}
                onClick={() => move(index, index + 1, "[name=down]")}
              />
              <IconButton icon={X} label={t("documents.remove", { number })} onClick={() => remove(index)} />
            </div>
            <div className="row share" id={`${id}${index}`}>
              {given && <Share document={given} />}
            </div>
          </div>
        );
      })}
      <datalist id={id}>
        {candidates.map((path) => !files.includes(path) && <option key={path} value={path} />)}
      </datalist>
    </>
  );
}

export function Share({ document }: { document: ProjectdocsDocument }) {
  const { t } = useTranslation();
  const size = useSize();
  const tone = toneOf(document);
  const given = size(new TextEncoder().encode(document.text).length);
  return (
    <>
      <span className={`badge status ${tone}`}>{t(`documents.status.${statusOf(document)}`)}</span>
      <span className="hint">
        {document.status === "full" && given}
        {tone === "waiting" && t("documents.given", { given, size: size(document.size) })}
      </span>
    </>
  );
}
