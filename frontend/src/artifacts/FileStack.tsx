import { ChevronDown, ChevronRight, File, FileDiff, FileMinus, FilePlus } from "lucide-react";
import { Fragment, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";
import type { FileRef } from "../api/generated";
import { useFormat } from "../i18n";
import { Button } from "../ui/Button";
import { Input } from "../ui/Form";
import { VirtualList } from "../ui/VirtualList";
import { useFileActions } from "./FileActions";

/** How many files are read and drawn at a time. */
const batch = 4;

interface Listed {
  path: string;
  change?: string;
  size?: number;
}

const icons: Record<string, typeof File> = { added: FilePlus, removed: FileMinus, modified: FileDiff };

function FileName({ file: { path, change } }: { file: Listed }) {
  const Icon = icons[change ?? ""] ?? File;
  const name = path.lastIndexOf("/") + 1;
  return (
    <>
      <Icon />
      <span className="mono file-name" title={path}>
        <span className="muted clip">{path.slice(0, name)}</span>
        <span className="clip">{path.slice(name)}</span>
      </span>
    </>
  );
}

function useFileHint() {
  const { t } = useTranslation();
  const format = useFormat();
  return ({ change, size = 0 }: Listed) => (change ? t(`diff.${change as "added"}`) : format.bytes(size));
}

interface Props<T> {
  files: T[];
  children: (file: T) => ReactNode;
}

/** Files one under another, with an index. Only those that a person has scrolled or jumped to are read. */
export function FileStack<T extends Listed>({ files, children }: Props<T>) {
  const { t } = useTranslation();
  const hint = useFileHint();
  const [filter, setFilter] = useState("");
  const [[start, end], setRange] = useState([0, batch]);
  const matching = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    return wanted ? files.filter(({ path }) => path.toLowerCase().includes(wanted)) : files;
  }, [files, filter]);

  const cards = useRef<HTMLDivElement>(null);
  function jump(index: number) {
    const drawn = index >= start && index < end;
    if (!drawn) flushSync(() => setRange([index, index + batch]));
    const card = cards.current?.children[drawn ? index - start : 0];
    card?.scrollIntoView();
    card?.querySelector("button")?.focus();
  }

  const more = useRef<HTMLButtonElement>(null);
  const left = matching.length - end;
  useEffect(() => {
    if (left <= 0 || !more.current) return;
    const observer = new IntersectionObserver(([seen]) => seen?.isIntersecting && setRange([start, end + batch]));
    observer.observe(more.current);
    return () => observer.disconnect();
  }, [start, end, left]);

  const indexed = files.length > batch;
  return (
    <>
      {files.length > 1 && (
        <div className="file-tools">
          <span className="hint grow">{t("viewer.files", { count: files.length })}</span>
          {indexed && (
            <Input
              aria-label={t("viewer.filter")}
              placeholder={t("viewer.filter")}
              value={filter}
              onValue={(typed) => {
                setFilter(typed);
                setRange([0, batch]);
              }}
            />
          )}
        </div>
      )}
      {matching.length === 0 && <p className="padded muted">{t("viewer.noMatch")}</p>}
      {indexed && matching.length > 0 && (
        <VirtualList
          className="file-index"
          label={t("viewer.index")}
          items={matching}
          rowHeight={26}
          keyOf={({ path }) => path}
        >
          {(file) => (
            <button
              type="button"
              className="item"
              tabIndex={file === matching[start] ? 0 : -1}
              data-testid="file-row"
              onClick={() => jump(matching.indexOf(file))}
            >
              <FileName file={file} />
              <span className="hint fixed">{hint(file)}</span>
            </button>
          )}
        </VirtualList>
      )}
      {start > 0 && (
        <Button className="more" onClick={() => setRange([Math.max(start - batch, 0), end])}>
          {t("viewer.earlier", { count: start })}
        </Button>
      )}
      <div ref={cards}>
        {matching.slice(start, end).map((file) => (
          <Fragment key={file.path}>{children(file)}</Fragment>
        ))}
      </div>
      {left > 0 && (
        <Button ref={more} className="more" onClick={() => setRange([start, end + batch])}>
          {t("viewer.later", { count: left })}
        </Button>
      )}
    </>
  );
}

interface CardProps {
  file: Listed;
  /** Absent where there is no content to open. */
  at?: FileRef;
  /** More controls for its header. */
  tools?: ReactNode;
  children: ReactNode;
}

export function FileCard({ file, at, tools, children }: CardProps) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(true);
  const hint = useFileHint();
  const { buttons, outcome } = useFileActions(at);
  return (
    <div className="file-card" data-testid="file">
      <div className="file-header">
        <button type="button" className="row grow" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? <ChevronDown /> : <ChevronRight />}
          <FileName file={file} />
          <span className="hint fixed">{hint(file)}</span>
        </button>
        {tools}
        {buttons}
      </div>
      {outcome}
      {open && (
        <div className="file-body" data-wait={t("viewer.reading")}>
          {children}
        </div>
      )}
    </div>
  );
}
