import { FileMinus, FilePen, FilePlus } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { RestorePreview as Preview, RestoreStep } from "../api/generated";
import { Choice } from "../ui/Form";
import { VirtualList } from "../ui/VirtualList";

const icons = { restore: FilePen, delete: FileMinus, create: FilePlus };

const urgency = ({ conflict, unrestorable }: RestoreStep) => Number(conflict) * 2 + Number(unrestorable);

interface Props {
  preview: Preview;
  overwrite: boolean;
  onOverwrite: (overwrite: boolean) => void;
}

/** What a restore would do to each file, with what needs a second look first. */
export function RestorePreview({ preview: { steps, note }, overwrite, onOverwrite }: Props) {
  const { t } = useTranslation();
  const conflicts = steps.filter(({ conflict }) => conflict).length;
  return (
    <div className="stack tight restore-preview" data-testid="restore-preview">
      {steps.length === 0 ? (
        <p className="card padded muted">{t("restore.nothing")}</p>
      ) : (
        <VirtualList
          className="card"
          label={t("attempt.files")}
          items={steps.toSorted((a, b) => urgency(b) - urgency(a))}
          rowHeight={28}
          keyOf={({ path }) => path}
        >
          {({ path, action, conflict, unrestorable }) => {
            const Icon = icons[action as "restore"];
            return (
              <div className="item" title={path}>
                <Icon />
                <span className="mono clip grow">{path}</span>
                {conflict && <span className="badge status waiting">{t("restore.conflict")}</span>}
                <span className="hint fixed">
                  {t(unrestorable ? "restore.unrestorable" : `restore.action.${action as "restore"}`)}
                </span>
              </div>
            );
          }}
        </VirtualList>
      )}
      {note && <p className="hint">{note}</p>}
      {conflicts > 0 && (
        <Choice
          label={t("restore.overwrite", { count: conflicts })}
          hint={t("restore.kept")}
          checked={overwrite}
          onChecked={onOverwrite}
        />
      )}
    </div>
  );
}
