import "./delivery.css";
import { useMutationState } from "@tanstack/react-query";
import { Drama, PackageCheck } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { DeliverRequest } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { useFormat } from "../i18n";
import { useProject } from "../project/project";
import { links, navigate, parseRoute } from "../shell/route";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Form, TextArea } from "../ui/Form";
import { composing } from "../ui/keys";
import { ErrorNote } from "../ui/Note";
import { useDraft, useStore, useWriting } from "../ui/store";
import { useNow } from "../ui/Time";
import { boxWanted } from "./wanted";

const mostRows = 8;

/** The way into a delivery. Triage goes on, and its error waits here, while a person visits other pages. */
export function DeliverBox() {
  const { t } = useTranslation();
  const dir = useProject()?.dir ?? "";
  const [text, setText] = useWriting("requirement", "");
  const [error, setError] = useDraft<Error | null>("deliver error", null);
  const [unversioned, setUnversioned] = useDraft("deliver unversioned", false);

  const deliver = useAction(async (how: Partial<DeliverRequest>) => {
    setError(null);
    setUnversioned(false);
    try {
      if (Object.keys(how).length === 0 && (await api.Repository(dir)).problem) return setUnversioned(true);
      const { waiting, execution } = await api.Deliver({ dir, requirement: text, confirm: true, ...how });
      if (!how.rehearse) setText("");
      // A person who has moved on finds it in the inbox.
      if (parseRoute(location.hash).page !== "workbench") return;
      navigate(waiting[0] ? links.review(waiting[0].id) : links.execution(execution));
    } catch (error) {
      setError(error as Error);
    }
  }, "deliver");
  const [pending] = useMutationState({ filters: { mutationKey: ["deliver"], status: "pending" } });
  const rehearsing = !!(pending?.variables as DeliverRequest | undefined)?.rehearse;
  const ready = !!dir && text.trim() !== "" && !pending;
  const submit = () => ready && deliver.mutate({});

  // The host starts while the person types. If it cannot, triage says why.
  const agent = useApi("Agents", []).data?.find((agent) => agent.default && agent.available);
  const toWarm = text !== "" && agent?.name;
  useEffect(() => {
    if (toWarm) api.Warm(toWarm).catch(console.warn);
  }, [toWarm]);

  const field = useRef<HTMLTextAreaElement>(null);
  const wanted = useStore(boxWanted);
  useEffect(() => {
    if (wanted) field.current?.focus();
    boxWanted.set(false);
  }, [wanted]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || composing(event)) return;
    event.preventDefault();
    submit();
  }

  return (
    <Form className="deliver-box stack tight" aria-label={t("delivery.title")} onSubmit={submit}>
      <div className="deliver-field">
        <TextArea
          ref={field}
          rows={Math.min(Math.max(text.split("\n").length, 2), mostRows)}
          aria-label={t("delivery.requirement")}
          placeholder={t("delivery.placeholder")}
          readOnly={!!pending}
          data-testid="requirement"
          value={text}
          onValue={setText}
          onKeyDown={onKeyDown}
        />
        <div className="row">
          <span className="hint grow">
            <span role="status">
              {pending && !rehearsing ? t("delivery.triaging") : t(dir ? "delivery.boxHint" : "board.noProject")}
            </span>
            {pending && !rehearsing && <Waited since={pending.submittedAt} />}
          </span>
          <Button
            variant="quiet"
            icon={Drama}
            title={t("run.rehearseHint")}
            disabled={!ready}
            busy={rehearsing}
            onClick={() => deliver.mutate({ rehearse: true })}
          >
            {t("delivery.rehearse")}
          </Button>
          <Button type="submit" variant="primary" icon={PackageCheck} disabled={!ready} busy={pending && !rehearsing}>
            {t("delivery.deliver")}
          </Button>
        </div>
      </div>
      <ErrorNote error={error} />
      {unversioned && <NoRepository dir={dir} onChoose={deliver.mutate} onClose={() => setUnversioned(false)} />}
    </Form>
  );
}

function Waited({ since }: { since: number }) {
  const waited = useNow(1000) - since;
  const format = useFormat();
  return waited >= 1000 && <span className="fixed"> {format.duration(waited)}</span>;
}

interface NoRepositoryProps {
  dir: string;
  onChoose: (how: Partial<DeliverRequest>) => void;
  onClose: () => void;
}

function NoRepository({ dir, onChoose, onClose }: NoRepositoryProps) {
  const { t } = useTranslation();
  return (
    <Dialog title={t("delivery.noRepository")} onClose={onClose}>
      <div className="stack">
        <p className="mono muted wrap">{dir}</p>
        <p>{t("delivery.initHint")}</p>
        <p>{t("delivery.inPlaceHint")}</p>
        <div className="row end">
          <Button onClick={onClose}>{t("common.cancel")}</Button>
          <Button onClick={() => onChoose({ in_place: true })}>{t("delivery.inPlace")}</Button>
          <Button variant="primary" onClick={() => onChoose({ init: true })}>
            {t("delivery.init")}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
