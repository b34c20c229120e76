import { join } from "node:path";
import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { accessible } from "./rig/axe";
import { type Baton, startBaton } from "./rig/baton";
import { open, press, reaches, shoot, shows } from "./rig/browser";

let baton: Baton;
beforeAll(async () => {
  baton = await startBaton();
  await baton.call("OpenProject", baton.project);
  return baton.close;
});

const selected = (page: Page) => page.getByRole("dialog").getByRole("option", { selected: true });

async function command(page: Page, typed: string, title = typed) {
  await page.getByTestId("project").waitFor();
  await page.keyboard.press("Control+k");
  await page.keyboard.type(typed);
  await shows(selected(page), title);
  await page.keyboard.press("Enter");
}

test("with an agent, the first steps show until something has run", async () => {
  const agents = { mine: { kind: "acp", command: [process.execPath] } }; // it is looked for, and never started
  await baton.call("SaveSettings", { ...(await baton.call("Settings")), agents });
  const page = await open(baton.url);
  const steps = page.getByRole("region", { name: "Get started" });
  await shows(steps, /mine is ready.*shop.*3\s+Run a workflow/s);
  await shoot(page, "first-steps");
  await accessible(page);
  await baton.run("solo.yaml", "Open the shop", true);
  await steps.waitFor({ state: "detached" });
});

test("the palette reaches pages, files, executions and preferences by keyboard, and waits out an input method", async () => {
  await baton.run("solo.yaml", "Sweep the stockroom", true);
  const page = await open(baton.url);
  await page.getByTestId("nav-reviews").focus();
  await page.keyboard.press("Control+k");
  await shows(page.getByRole("dialog"), "Sweep the stockroom");
  await shoot(page, "palette");
  await accessible(page);
  await page.keyboard.type("no such thing");
  await shows(page.getByRole("dialog"), "Nothing matches");
  await accessible(page);
  await page.keyboard.press("Escape");
  await page.locator("[data-testid=nav-reviews]:focus").waitFor();

  await page.keyboard.press("Control+k");
  await page.keyboard.type("prices");
  const keys = await page.context().newCDPSession(page);
  await keys.send("Input.dispatchKeyEvent", { type: "keyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await keys.send("Input.imeSetComposition", { text: " ", selectionStart: 1, selectionEnd: 1 });
  await page.keyboard.press("Enter");
  await keys.send("Input.insertText", { text: " " });
  await shows(selected(page), "Settings: Prices");
  expect(new URL(page.url()).hash).toBe("");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("tab", { selected: true }), "Prices");
  await page.getByText("No prices yet").waitFor();
  await command(page, "Add price");
  await page.getByLabel("Cache read").waitFor();

  await command(page, "stockroom");
  await reaches(page, "completed");
  await command(page, "fix.yaml");
  await expect.poll(() => page.url()).toContain("fix.yaml");
  await command(page, "theme dark", "Theme: Dark");
  await page.locator("html[data-theme=dark]").waitFor();
  await command(page, "简体");
  await command(page, "工作台");
  await shows(page.getByTestId("template"), /修到测试通过\s+智能体修改代码/);
});

test("the workbench imports a file, and shows last results and the shapes of templates", async () => {
  const page = await open(baton.url);
  await command(page, "Import a workflow");
  await page.getByLabel("Path").fill(join(baton.project, "broken.yaml"));
  await press(page, "Open");
  await shows(page.getByRole("alert"), /line 5.*retrys/s);
  await page.getByLabel("Path").fill(join(baton.project, "fix.yaml"));
  await press(page, "Open");
  await page.waitForURL(/workflows/);

  const [saved] = await baton.call("Workflows");
  await page.getByTestId("nav-workbench").click();
  const list = page.getByRole("region", { name: "Saved workflows" });
  await shows(list, /Fix until green.*Never run/s);
  await baton.call("Run", { workflow: saved?.id ?? "", request: "Mend the till", rehearse: true });
  await list.getByRole("link", { name: "Needs you" }).waitFor();

  const { nodes, edges } = await baton.call("Workflow", "template:two-viewpoints", 0);
  const picture = page.getByTestId("template").filter({ hasText: "Two viewpoints" });
  await expect.poll(() => picture.locator("rect").count()).toBe(nodes.length);
  expect(await picture.locator("path").count()).toBe(edges.length);
  await shoot(page, "workbench");
  await accessible(page);

  await list.getByTestId("last-result").click();
  await shows(page.getByRole("main"), "Mend the till");
});
