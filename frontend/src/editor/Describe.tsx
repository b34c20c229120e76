import { X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { useAction, useApi } from "../api/queries";
import { useBuiltin } from "../i18n/builtin";
import { useProject } from "../project/project";
import { Button, IconButton } from "../ui/Button";
import { Form, Select, TextArea } from "../ui/Form";
import { composing } from "../ui/keys";
import { ErrorNote, Note } from "../ui/Note";
import { useSession } from "./session";

/** How often the page looks at what the agent has said and changed, while it works. */
const followPeriod = 200;

/** Where a person tells their agent what the draft should be. It stays in sight while the agent works. */
export function Describe({ shown, onClose }: { shown: boolean; onClose(): void }) {
  const { t } = useTranslation();
  const say = useBuiltin();
  const session = useSession();
  const project = useProject();
  const [text, setText] = useState("");
  const [agent, setAgent] = useState("");
  const field = useRef<HTMLTextAreaElement>(null);
  const agents = useApi("Agents", [], { enabled: shown }).data ?? [];
  const progress = useApi("Description", [session.id], {
    refetchInterval: ({ state }) => state.data?.working && followPeriod,
  });
  const { working, said, error } = progress.data ?? {};
  const ask = useAction(() =>
    api.Describe({ draft: session.id, text, agent, dir: project?.dir }).then(() => progress.refetch()),
  );

  const looked = (working || ask.isSuccess) && progress.dataUpdatedAt;
  useEffect(() => void (looked && session.sync()), [looked, session]);
  useEffect(() => void (shown && field.current?.focus()), [shown]);

  if (!shown && !working) return null;
  return (
    <section className="describe stack" aria-label={t("builder.describe")}>
      <Form className="row" onSubmit={() => !working && text.trim() && ask.mutate()}>
        <TextArea
          ref={field}
          className="grow"
          rows={2}
          aria-label={t("builder.describe")}
          placeholder={t("builder.placeholder")}
          data-testid="describe-request"
          value={text}
          onValue={setText}
          onKeyDown={(event) => event.key === "Escape" && !composing(event) && onClose()}
        />
        {agents.length > 1 && (
          <Select
            aria-label={t("common.agent")}
            value={agent || agents.find((listed) => listed.default)?.name}
            onValue={setAgent}
            options={agents.map(({ name, available }) => [name, available ? name : t("run.unavailable", { name })])}
          />
        )}
        {working ? (
          <Button key="stop" onClick={() => api.StopDescribing(session.id)}>
            {t("builder.stop")}
          </Button>
        ) : (
          <Button type="submit" variant="primary" disabled={!text.trim()} busy={ask.isPending}>
            {t("builder.send")}
          </Button>
        )}
        <IconButton icon={X} label={t("common.close")} disabled={working} onClick={onClose} />
      </Form>
      {(said || working) && (
        <p className="muted said" role="status" aria-busy={working} data-testid="agent-said">
          {said || t("builder.working")}
        </p>
      )}
      <ErrorNote error={ask.error} />
      {error && !ask.error && <Note failed>{say(error)}</Note>}
    </section>
  );
}
