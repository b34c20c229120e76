import { type ReactNode, useEffect } from "react";

interface Props {
  title: string;
  /** Follows the title. */
  detail?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, detail, actions, children }: Props) {
  useEffect(() => {
    document.title = `${title} · Baton`;
  }, [title]);
  return (
    <>
      <header className="page-header">
        <h1 className="clip">{title}</h1>
        {detail}
        <div className="row push">{actions}</div>
      </header>
      {children}
    </>
  );
}

export function Section({ title, hint, actions, children }: Omit<Props, "detail"> & { hint?: string }) {
  return (
    <section className="section" aria-label={title}>
      <header>
        <div className="grow">
          <h2>{title}</h2>
          {hint && <p className="hint">{hint}</p>}
        </div>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** Labelled values. Those without a value are left out. */
export function Facts({ facts }: { facts: [string, ReactNode][] }) {
  return (
    <dl className="facts">
      {facts.map(
        ([label, value]) =>
          !!value && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
