import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { accessible } from "./rig/axe";
import { type Baton, startBaton } from "./rig/baton";
import { open, press, shoot, shows } from "./rig/browser";

let baton: Baton;
beforeAll(async () => {
  baton = await startBaton();
  await baton.call("OpenProject", baton.project);
  return baton.close;
});

const list = ".trellis/doc.json";
const guide = ".trellis/spec/guides/index.md";
const saved = () => JSON.parse(readFileSync(join(baton.project, list), "utf8"));

function write(name: string, text: string) {
  mkdirSync(dirname(join(baton.project, name)), { recursive: true });
  writeFileSync(join(baton.project, name), text);
}

test("a list is seeded from the spec, edited by keyboard and saved, and shows what agents get", async () => {
  const page = await open(baton.url);
  await page.getByTestId("project-documents").waitFor();
  await shoot(page, "documents-workbench");
  await page.getByTestId("project-documents").click();
  await page.getByText("No documents yet").waitFor();
  await shoot(page, "documents-none");

  write(guide, "# Working on shop\n\n- Use POSIX sh only. <img src=x onerror=alert(1)>\n");
  write("docs/style.md", "Prices are whole cents.\n".repeat(100));
  await page.getByText("Path only", { exact: true }).waitFor();
  await shoot(page, "documents-spec");
  await press(page, "List these files");
  await shows(page.getByTestId("sent"), "<img src=x onerror=alert(1)>");

  const rows = page.getByTestId("document");
  await press(page, "Add a document");
  await page.keyboard.type("../style.md");
  await shows(rows.last(), "Not a path inside the project");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("alert"), "Correct it or remove it");
  await accessible(page);
  expect(existsSync(join(baton.project, list))).toBe(false);

  await rows.last().getByRole("combobox").fill("docs/style.md");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator("[aria-label='Move document 1 up']:focus").waitFor();
  await page.getByLabel("Each document").fill("1");
  await shows(rows.first(), /Cut\s+1008 B of 2.3 KB/);
  await press(page, "Save");
  await page.getByText("Saved").waitFor();
  expect(saved()).toEqual({ files: ["docs/style.md", guide], budgets: { fileKB: 1 } });
  await shoot(page, "documents-list");
});

test("an edit on disk is never overwritten, unknown fields are kept, and a broken list is named", async () => {
  write("a.md", "A rule.");
  write(list, '{"files": ["a.md"]}');
  const page = await open(baton.url);
  await page.getByTestId("project").waitFor();
  await page.keyboard.press("Control+k");
  await page.keyboard.type("Project documents");
  await page.keyboard.press("Enter");
  await page.getByLabel("All documents").fill("5");
  write(list, '{"team": "shop", "files": ["a.md"]}');
  await press(page, "Save");
  await shows(page.getByRole("alert"), "has changed");
  await press(page, "Discard changes");
  await page.getByLabel("All documents").fill("6");
  await press(page, "Save");
  await expect.poll(saved).toEqual({ team: "shop", files: ["a.md"], budgets: { totalKB: 6 } });

  write(list, '{\n"files": [a.md]}');
  const chinese = await open(`${baton.url}#/settings/project`, { locale: "zh-CN" });
  await shows(chinese.getByTestId("project-documents"), "需要处理");
  await chinese.getByTestId("project-documents").click();
  await shows(chinese.getByRole("alert"), "第 2 行不是有效的 JSON");
  await shoot(chinese, "documents-broken");
  await accessible(chinese);
  await press(chinese, "删除列表");
  await press(chinese, "确定删除 doc.json？");
  await expect.poll(() => existsSync(join(baton.project, list))).toBe(false);
});
