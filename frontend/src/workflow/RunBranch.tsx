import { useId } from "react";
import { useTranslation } from "react-i18next";
import type { BranchRequest } from "../api/generated";
import { useApi } from "../api/queries";
import { Choice, Field, Input } from "../ui/Form";
import { Loaded, Note } from "../ui/Note";

const namedFiles = 3;

interface Props {
  dir: string;
  branch?: BranchRequest;
  onBranch: (branch?: BranchRequest) => void;
}

/** The offer of a branch, and the one question about uncommitted edits. */
export function RunBranch({ dir, branch, onBranch }: Props) {
  const { t } = useTranslation();
  const group = useId();
  const repository = useApi("Repository", [dir], { enabled: !!branch && !!dir, gcTime: 0 });
  return (
    <>
      <Choice
        label={t("branch.option")}
        hint={t("branch.optionHint")}
        checked={!!branch}
        onChecked={(on) => onBranch(on ? {} : undefined)}
      />
      {branch && (
        <Loaded query={repository}>
          {({ problem, current, dirty }) =>
            problem ? (
              <Note>{problem}</Note>
            ) : (
              <div className="stack run-branch">
                <Field label={t("common.optional", { name: t("branch.name") })}>
                  <Input
                    className="mono"
                    placeholder="baton/…"
                    value={branch.name ?? ""}
                    onValue={(name) => onBranch({ ...branch, name })}
                  />
                </Field>
                {dirty.length > 0 && (
                  <fieldset className="stack tight">
                    <legend>{t("branch.dirty", { count: dirty.length })}</legend>
                    <p className="hint mono clip">
                      {dirty.slice(0, namedFiles).join(", ")}
                      {dirty.length > namedFiles && ", …"}
                    </p>
                    {(["edits", "head"] as const).map((from) => (
                      <Choice
                        key={from}
                        type="radio"
                        name={group}
                        required
                        label={t(`branch.from.${from}`, { current: current || "HEAD" })}
                        checked={branch.from === from}
                        onChecked={() => onBranch({ ...branch, from })}
                      />
                    ))}
                    <p className="hint">{t("branch.dirtyHint")}</p>
                  </fieldset>
                )}
              </div>
            )
          }
        </Loaded>
      )}
    </>
  );
}
