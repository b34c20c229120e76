import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Info, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Problem } from "../api/generated";
import { CallError } from "../api/transport";
import { useBuiltin } from "../i18n/builtin";

export function Note({ failed, icon, children }: { failed?: boolean; icon?: LucideIcon; children: ReactNode }) {
  const Icon = icon ?? (failed ? CircleAlert : Info);
  return (
    <div className={failed ? "note failed" : "note"} role={failed ? "alert" : "note"}>
      <Icon />
      <div className="grow">{children}</div>
    </div>
  );
}

export function ErrorNote({ error }: { error: Error | null }) {
  const say = useBuiltin();
  if (!error) return null;
  return (
    <Note failed>
      {say(error.message)}
      {error instanceof CallError && error.problems.length > 0 && <Problems problems={error.problems} />}
    </Note>
  );
}

function Problems({ problems }: { problems: Problem[] }) {
  const say = useBuiltin();
  const { t } = useTranslation();
  return (
    <ul className="problems">
      {problems.map(({ line, node, message }) => (
        <li key={`${line} ${node} ${message}`}>
          <span className="hint mono">
            {[line > 0 && t("common.line", { line }), node].filter(Boolean).join(" · ")}
          </span>
          {say(message)}
        </li>
      ))}
    </ul>
  );
}

/** Says that there is nothing here, and what to do next. */
export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children: ReactNode }) {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** Shows a query's answer or its error. Answers come too fast for a spinner to be anything but a flicker. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  return query.data === undefined ? <ErrorNote error={query.error} /> : children(query.data);
}
