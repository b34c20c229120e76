import clsx from "clsx";
import type { ComponentProps } from "react";

/** A pane that the keyboard can scroll, even when nothing in it takes the focus. */
export function Scroll({ className, ...rest }: ComponentProps<"div">) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
  return <div tabIndex={0} className={clsx("scroll", className)} {...rest} />;
}
