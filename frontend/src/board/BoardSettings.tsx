import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import type { TaskSettings } from "../api/generated";
import { useAction, useApi } from "../api/queries";
import { links, navigate } from "../shell/route";
import { Button, ConfirmButton } from "../ui/Button";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Choice, Field, Form, Input } from "../ui/Form";
import { ErrorNote, Loaded } from "../ui/Note";
import { Section } from "../ui/Page";
import { tracks, useName } from "./names";

interface Props {
  dir: string;
  onClose: () => void;
}

export function BoardSettings(props: Props) {
  const { t } = useTranslation();
  return (
    <Dialog title={t("board.settings")} onClose={props.onClose}>
      <Loaded query={useApi("TaskSettings", [props.dir])}>
        {(saved) => <SettingsForm {...props} saved={saved} />}
      </Loaded>
    </Dialog>
  );
}

function SettingsForm({ dir, onClose, saved }: Props & { saved: TaskSettings }) {
  const { t } = useTranslation();
  const name = useName();
  const [limit, setLimit] = useState(`${saved.limit}`);
  const [strict, setStrict] = useState(saved.strict);
  const [branches, setBranches] = useState(saved.branches);
  const save = useAction(() =>
    api.SaveTaskSettings(dir, { ...saved, limit: Number(limit), strict, branches }).then(onClose),
  );
  const adapt = useAction(async (track: string) => navigate(links.workflow(await api.AdaptTrack(dir, track))));
  const reset = useAction((track: string) => api.ResetTrack(dir, track));
  return (
    <Form className="stack" onSubmit={() => save.mutate()}>
      <Field label={t("board.limit")} hint={t("board.limitHint")}>
        <Input type="number" required min={1} value={limit} onValue={setLimit} />
      </Field>
      <Choice label={t("board.strict")} hint={t("board.strictHint")} checked={strict} onChecked={setStrict} />
      <Choice label={t("board.branches")} hint={t("board.branchesHint")} checked={branches} onChecked={setBranches} />
      <Section title={t("board.tracks")} hint={t("board.tracksHint")}>
        {tracks.map((track) => (
          <div key={track} className="row" data-testid={`track-${track}`}>
            <span className="grow">{name("kind", track)}</span>
            {!saved.tracks[track]?.includes(":") && (
              <ConfirmButton variant="quiet" confirm={t("board.resetConfirm")} onConfirm={() => reset.mutate(track)}>
                {t("board.reset")}
              </ConfirmButton>
            )}
            <Button onClick={() => adapt.mutate(track)}>{t("board.adapt")}</Button>
          </div>
        ))}
      </Section>
      <ErrorNote error={save.error ?? adapt.error ?? reset.error} />
      <DialogActions submit={t("common.save")} busy={save.isPending} onCancel={onClose} />
    </Form>
  );
}
