import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { beforeAll, expect, onTestFinished } from "vitest";

const executablePath = process.env.PATH?.split(delimiter)
  .flatMap((dir) => ["chromium", "chromium-browser"].map((name) => join(dir, name)))
  .find(existsSync);
if (!executablePath) throw new Error("The browser tests need chromium on the PATH.");

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath });
  return () => browser.close();
});

/** Opens a page for one test, which fails if the page throws or breaks its content policy. */
export async function open(url: string, options?: BrowserContextOptions): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1024, height: 700 }, locale: "en-US", ...options });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") await shoot(page, `failed-${task.id}`);
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

export async function shows(locator: Locator, text: string | RegExp) {
  await expect.poll(async () => (await locator.allInnerTexts()).join("\n")).toMatch(text);
}

export const reaches = (page: Page, status: string) =>
  page.locator(`[data-testid=status][data-status=${status}]`).waitFor();

export const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

export const review = (page: Page, kind: string) => page.locator(`[data-testid=review][data-kind=${kind}]`);

/** Saves a picture of the page in both themes, if BATON_SHOTS names a folder for them. */
export async function shoot(page: Page, name: string) {
  const folder = process.env.BATON_SHOTS;
  if (!folder) return;
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) });
  }
}
