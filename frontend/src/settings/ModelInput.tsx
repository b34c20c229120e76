import { useId, useState } from "react";
import { useApi } from "../api/queries";
import { Input, type TextProps } from "../ui/Form";

/** A model's id, with the agent's own as suggestions. Listing them starts the agent, so it waits for focus. */
export function ModelInput({ agent, ...rest }: TextProps<"input"> & { agent?: string }) {
  const listId = useId();
  const [wanted, setWanted] = useState(false);
  const models = useApi("Models", [agent ?? ""], { enabled: wanted && agent !== undefined, staleTime: 60_000 }).data;
  return (
    <>
      <Input list={listId} onFocus={() => setWanted(true)} {...rest} />
      <datalist id={listId}>
        {models?.map(({ id, name }) => (
          <option key={id} value={id} label={name} />
        ))}
      </datalist>
    </>
  );
}
