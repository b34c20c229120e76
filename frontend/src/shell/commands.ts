import type { LucideIcon } from "lucide-react";
import { useEffect, useRef } from "react";
import { createStore } from "../ui/store";

/** An action that the command palette offers. */
export interface Command {
  /** In the person's language. It is also what they search. */
  title: string;
  icon?: LucideIcon;
  /** Shown beside the title, such as "Mod+S". Binding the keys is up to the page. */
  keys?: string;
  /** Called once the palette has closed and the focus is back where it was. */
  run(): unknown;
}

export const paletteOpen = createStore(false);

type Offer = (Command | false | undefined)[];

const offers = new Set<{ current: Offer }>();

/** Offers commands in the palette while the component is mounted. The list needs no memoizing. */
export function useCommands(commands: Offer) {
  const offer = useRef(commands);
  useEffect(() => {
    offer.current = commands;
  });
  useEffect(() => {
    offers.add(offer);
    return () => void offers.delete(offer);
  }, []);
}

/** What the current page offers at this moment. */
export const offeredCommands = () => [...offers].flatMap((offer) => offer.current).filter((command) => !!command);
