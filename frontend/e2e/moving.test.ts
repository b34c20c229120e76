import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { accessible } from "./rig/axe";
import { type Baton, startBaton } from "./rig/baton";
import { open, press, reaches, shoot, shows } from "./rig/browser";

const samples = join(import.meta.dirname, "../../backend/compat/dshworkflow/testdata");

let baton: Baton;
beforeAll(async () => {
  baton = await startBaton();
  return baton.close;
});

test("the data directory is offered once, asked about, reported on, and opens in the timeline", async () => {
  const source = join(baton.dshHome, "workflow-plugin");
  cpSync(join(samples, "data-dir"), source, { recursive: true });
  cpSync(join(samples, "chinese-windows.json"), join(source, "workflows/wf_mfk3x9q2.json"));
  writeFileSync(join(source, "workflows/cut.json"), '{"id": ');

  const page = await open(baton.url);
  await shows(page.getByTestId("import-offer"), source);
  await shoot(page, "moving-offer");
  await press(page, "Import…");
  const dialog = page.getByRole("dialog");
  const folder = dialog.getByLabel("Where is D:\\projects\\lantern on this machine?");
  await folder.fill("/no/such/folder");
  await page.keyboard.press("Enter");
  await shows(dialog.getByRole("alert"), "does not exist");
  await accessible(page);
  await shoot(page, "moving-questions");

  await folder.fill(baton.project);
  await page.keyboard.press("Enter");
  await shows(dialog.getByRole("region", { name: "Not imported" }), "workflows/cut.json");
  await shows(dialog.getByRole("region", { name: "Imported with a difference" }), "A time-out never accepts");
  await accessible(page);
  await shoot(page, "moving-report");
  await page.keyboard.press("Enter");
  await page.getByTestId("import-offer").waitFor({ state: "detached" });
  expect((await baton.call("Workflow", "wf_release_notes", 0)).workdir).toBe(baton.project);

  await page.getByTestId("last-result").last().click();
  await reaches(page, "completed");
  await shows(page.getByRole("main"), "Lead with the export fix.");
  await shoot(page, "moving-timeline");
});

test("a workflow's own file is imported through the same dialog, and asks nothing twice", async () => {
  const page = await open(baton.url);
  await press(page, "Import");
  await page.getByRole("dialog").getByRole("textbox").fill(join(samples, "bounded-loop.json"));
  await page.keyboard.press("Enter");
  const dialog = page.getByRole("dialog", { name: "Import from dsh-workflow" });
  await dialog.waitFor();
  expect(await dialog.locator("input").count()).toBe(0);
  await dialog.getByRole("button", { name: "Import" }).click();
  await press(page, "Open the workflow");
  await shows(page.getByRole("main"), "Brand editor");
  await shoot(page, "moving-editor");
});
