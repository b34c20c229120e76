import { SendHorizontal } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api } from "../api/client";
import { useAction } from "../api/queries";
import { Button } from "../ui/Button";
import { Form, Input } from "../ui/Form";
import { ErrorNote } from "../ui/Note";
import { useWriting } from "../ui/store";

interface Props {
  execution: string;
  node: string;
  name: string;
  /** Says whether a person is in the middle of writing. */
  onHold: (held: boolean) => void;
}

/** A message to a running agent. */
export function Tell({ execution, node, name, onHold }: Props) {
  const { t } = useTranslation();
  const [text, setText] = useWriting(`tell ${execution} ${node}`, "");
  const tell = useAction(async () => {
    await api.Tell(execution, node, text);
    setText("");
    onHold(false);
  });
  const label = t("attempt.tell", { node: name });
  return (
    <Form className="footer stack" onSubmit={tell.mutate}>
      <ErrorNote error={tell.error} />
      <div className="row">
        <Input
          className="grow"
          aria-label={label}
          placeholder={label}
          data-testid="tell"
          value={text}
          onValue={(text) => {
            setText(text);
            onHold(true);
          }}
        />
        <Button type="submit" icon={SendHorizontal} busy={tell.isPending} disabled={!text.trim()}>
          {t("attempt.send")}
        </Button>
      </div>
    </Form>
  );
}
