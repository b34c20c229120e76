import "./agent-change.css";
import type { UseQueryResult } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { AgentChange } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { Patches } from "../artifacts/DiffView";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { ErrorNote, Loaded } from "../ui/Note";

/** What is shown must not change under the reader, as it is what they agree to. */
export const asShown = { gcTime: 0, staleTime: Infinity };

interface Props {
  query: UseQueryResult<AgentChange>;
  words(change: AgentChange): { title: string; submit: string; hint?: string };
  /** Takes on exactly the version that was shown. If that is refused, the newer one is shown. */
  accept(version: number): Promise<unknown>;
  onClose(): void;
}

/** What an agent has written, with the commands first, for a person to take on. */
export function AgentChangeDialog({ query, words, accept, onClose }: Props) {
  const { t } = useTranslation();
  const action = useAction((version: number) => accept(version).then(onClose));
  if (!query.data && !query.error) return null;
  const said = query.data && words(query.data);
  return (
    <Dialog title={said?.title ?? t("builder.difference")} className="agent-change" onClose={onClose}>
      <Loaded query={query}>
        {({ version, commands, diff }) => (
          <Form className="stack" onSubmit={() => action.mutate(version, { onError: () => query.refetch() })}>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and takes the focus so that reading starts at its top */}
            <section className="stack shown" tabIndex={0} aria-label={t("builder.difference")}>
              {said?.hint && <p className="muted">{said.hint}</p>}
              <h3>{t("builder.commands")}</h3>
              {commands.length === 0 && <p className="muted">{t("builder.noCommands")}</p>}
              <ul data-testid="commands">
                {commands.map((command, index) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: subworkflows may repeat a node's id
                  <li key={index}>
                    <span className="hint mono">{command.node}</span>
                    <code>{command.command}</code>
                    {command.new && <span className="badge status waiting">{t("builder.new")}</span>}
                  </li>
                ))}
              </ul>
              <h3>{t("builder.difference")}</h3>
              <Patches files={diff.files} />
            </section>
            <ErrorNote error={action.error} />
            <DialogActions submit={said?.submit ?? ""} busy={action.isPending || query.isFetching} onCancel={onClose} />
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}

export function EnableDialog({ id, onClose }: { id: string; onClose(): void }) {
  const { t } = useTranslation();
  return (
    <AgentChangeDialog
      query={useApi("WorkflowChange", [id], asShown)}
      words={({ name, version, since }) => ({
        title: t("builder.enableTitle", { name }),
        hint: since > 0 ? t("builder.since", { version, since }) : t("builder.whole", { version }),
        submit: t("builder.enable", { version }),
      })}
      accept={(version) => api.ApproveWorkflow(id, version)}
      onClose={onClose}
    />
  );
}
