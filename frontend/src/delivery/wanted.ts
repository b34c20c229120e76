import { links, navigate } from "../shell/route";
import { createStore } from "../ui/store";

/** Whether the workbench's box is to take the focus, as soon as it is there. */
export const boxWanted = createStore(false);

export function goToBox() {
  boxWanted.set(true);
  navigate(links.workbench);
}
