import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";

/** Fails if axe finds a serious or critical problem in the page as it is now, in either theme. */
export async function accessible(page: Page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const { violations } = await page.evaluate((contrastOnly) => {
      const rules = contrastOnly ? { runOnly: ["color-contrast", "link-in-text-block"] } : {};
      return (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"], ...rules });
    }, colorScheme === "dark"); // the themes differ only in colour
    const problems = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
    expect(problems, `in the ${colorScheme} theme`).toEqual([]);
  }
}
