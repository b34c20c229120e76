import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { accessible } from "./rig/axe";
import { startBaton } from "./rig/baton";
import { open, press, reaches, review, shoot, shows } from "./rig/browser";
import { root } from "./rig/build";

const requirement = "Add discounts, tax and shipping to the checkout";
const triage = {
  tier: "medium",
  reasons: [
    "Three independent rules change what a customer pays.",
    "They share one total, so a design is worth writing.",
  ],
  slug: "checkout-rules",
  intent: "requirement",
  questions: [
    {
      question: "Is tax charged on shipping?",
      readings: ["Only on goods", "On goods and shipping"],
      changes: "Every total with paid shipping.",
      rework: "The order of the rules, and their tests.",
      guess: "Only on goods",
    },
  ],
};
const conditional = `mkdir -p {{match}}; printf '%s\\n' 'It lacks a note.' '' 'No defects found' '' 'Acceptance verdict: ⚠️ Conditional pass' > {{match}}/ACCEPTANCE.md`;

const baton = await startBaton([
  { when: "Let customers save a basket", replies: [{ text: "I cannot say." }] },
  { when: "Decide how much process", replies: [{ text: JSON.stringify(triage), hold: "triaged" }] },
  {
    when: "Decide whether the person has got",
    match: "docs/baton/\\d{8}-r[a-z0-9-]+",
    replies: [{ calls: [{ tool: "bash", args: { command: conditional, description: "Write" } }] }, { text: "Nearly." }],
  },
  ...JSON.parse(readFileSync(join(root, "backend/testrig/delivery.json"), "utf8")),
]);
afterAll(baton.close);
await baton.call("OpenProject", baton.project);

const person = { GIT_AUTHOR_NAME: "User", GIT_COMMITTER_NAME: "User", EMAIL: "user@example.com" };
const sh = (command: string) =>
  execFileSync("sh", ["-c", command], { cwd: baton.project, env: { ...baton.env, ...person }, stdio: "pipe" });

const viewport = { width: 1560, height: 860 };
const card = (page: Page, key: string) => page.locator(`.task-card[data-task$="/${key}"]`);
const tab = (page: Page, id: string) => page.getByTestId(`tab-${id}`).click();
const go = (page: Page, hash: string) => page.evaluate((hash) => location.assign(hash), hash);

/** Moves a card by keyboard, a number of columns to the right. */
async function carry(page: Page, key: string, columns: number) {
  await card(page, key).focus();
  await page.keyboard.press("Space");
  const over = page.locator(".kanban-column[data-over=true]");
  await over.waitFor();
  for (let step = 0; step < Math.abs(columns); step++) {
    const before = await over.getAttribute("data-testid");
    await expect
      .poll(
        async () => {
          if ((await over.getAttribute("data-testid")) === before)
            await page.keyboard.press(columns > 0 ? "ArrowRight" : "ArrowLeft");
          return over.getAttribute("data-testid");
        },
        { interval: 300 },
      )
      .not.toBe(before);
  }
  await page.keyboard.press("Space");
}

test("one sentence becomes a commit, through its plan, its reviews and its cards", { timeout: 240_000 }, async () => {
  const page = await open(baton.url, { viewport, permissions: ["clipboard-read", "clipboard-write"] });
  const box = page.getByTestId("requirement");
  await box.waitFor();
  await page.keyboard.press("Control+K");
  await page.keyboard.type("Deliver a req");
  await page.keyboard.press("Enter");
  await page.locator("[data-testid=requirement]:focus").waitFor();
  await page.keyboard.insertText(requirement);
  await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await shoot(page, "deliver-box");
  expect(await page.getByRole("dialog").count()).toBe(0);

  // A refusal loses nothing.
  writeFileSync(join(baton.project, ".gitignore"), "docs\n");
  await box.press("Enter");
  await page.getByRole("dialog").waitFor();
  await shoot(page, "deliver-no-repository");
  await press(page, "Make a repository");
  await shows(page.getByRole("alert"), "Git ignores docs/baton");
  expect(await box.inputValue()).toBe(requirement);
  sh("git rm -q .gitignore && git commit -qm 'Keep documents' && echo \"# mine\" >> solo.yaml");
  await box.press("Enter");
  await shows(page.locator(".deliver-box"), "Triage is reading it");
  await accessible(page);
  await baton.release("triaged");

  const intake = review(page, "intake");
  await shows(intake.getByTestId("reasons"), "Three independent rules");
  await press(page, "On goods and shipping");
  await intake.getByRole("radio", { name: /^full/ }).check();
  await shows(intake.getByRole("list", { name: "Stages" }), "Design review");
  await shows(intake.getByTestId("reasons"), "Triage picked medium, and full was asked for.");
  await intake.getByRole("radio", { name: /^medium/ }).check();
  await intake.getByLabel("Check command").fill("test -e missing");
  await page.reload();
  expect(await intake.getByLabel("Your answer").inputValue()).toBe("On goods and shipping");
  await shows(intake, "1 file has uncommitted edits");
  await accessible(page);
  await shoot(page, "deliver-intake");
  await press(page, "Start");

  const check = review(page, "check");
  await shows(check, "$ test -e missing");
  await shoot(page, "deliver-check");
  await press(page, "Edit the command");
  expect(await page.getByTestId("edited").inputValue()).toBe("test -e missing");
  await page.getByTestId("edited").fill("test ! -e broken");
  await press(page, "Run this command");

  const task = review(page, "task");
  await task.waitFor({ timeout: 150_000 });
  expect(await baton.heard()).toContain("1. On goods and shipping");
  expect(await page.getByTestId("node-scaffold").getAttribute("data-status")).toBe("skipped");
  await shoot(page, "deliver-conditions");

  // While it runs, the cards are its own.
  await page.getByTestId("delivery-cards").click();
  const drawer = page.getByTestId("drawer");
  await shows(page.getByRole("region", { name: "Dev task" }), /Shipping/);
  await task.getByRole("radio", { name: "Go on to Commit" }).waitFor();
  await carry(page, "COND-0", 2);
  await shows(page.getByRole("dialog"), "COND-0 is for the delivery's own agents");
  await page.keyboard.press("Escape");
  await task.getByRole("radio", { name: "Go on to Commit" }).check();
  await task.getByTestId("accept").click();

  const landing = review(page, "landing");
  await shows(landing.getByTestId("diff"), "discount.go");
  await tab(page, "overview");
  await shows(drawer.getByTestId("linked"), /BUG-1.*Verified/s);
  await drawer.getByLabel("QA", { exact: true }).fill("Checkout team");
  await page.keyboard.press("Enter");
  await shows(card(page, "req-1"), "Checkout team");
  await carry(page, "COND-0", 2);
  await shows(page.locator("[data-column=in_progress]"), "COND-0");
  await accessible(page);
  await shoot(page, "deliver-board");
  await tab(page, "documents");
  await drawer.getByRole("button", { name: /^QA-REPORT.md/ }).click();
  await shows(drawer.getByTestId("delivery-document").getByRole("table"), "BUG-1");
  await tab(page, "spent");
  await shows(drawer.getByTestId("by-role"), "QA engineer");
  await shoot(page, "deliver-spent");
  await card(page, "BUG-1").click();
  await page.reload();
  await shows(drawer.getByTestId("card-row"), "Discount(100, 150)");
  await shoot(page, "deliver-defect");
  await tab(page, "events");
  await shows(drawer.locator(".task-events"), /Verified.*Fixed.*Claimed.*Open/s);
  await page.getByTestId("filter-dev_task").click();
  await expect.poll(() => page.locator(".task-card").count()).toBe(3);
  await page.getByLabel("Search tasks").fill("tax");
  await expect.poll(() => page.locator(".task-card").count()).toBe(1);

  await drawer.getByRole("link", { name: /^req-1/ }).click();
  await drawer.getByRole("link", { name: "Timeline" }).click();
  await reaches(page, "completed");
  await page.getByTestId("branch").waitFor();
  expect(await page.getByRole("button", { name: "Merge", exact: true }).count()).toBe(0);
  await shoot(page, "deliver-timeline");
  await page.getByRole("link", { name: "Land it…" }).click();
  await shows(landing.getByTestId("delivery-document"), "It lacks a note.");
  await shows(landing.getByTestId("diff"), /tax\.go.*PRD\.md/s);
  await accessible(page);
  await shoot(page, "deliver-landing");
  await landing.getByRole("radio", { name: "Print the command" }).check();
  await landing.getByTestId("accept").click();
  await landing.getByTestId("landed").getByRole("button", { name: "Copy" }).click();
  await shoot(page, "deliver-landed");
  const command = await page.evaluate(() => navigator.clipboard.readText());
  expect(existsSync(join(baton.project, "tax.go"))).toBe(false);
  sh(command);
  expect(readFileSync(join(baton.project, "discount.go"), "utf8")).toContain("max(0");
});

test("teams and tiers are a person's to change, and a failed triage asks in Chinese", {
  timeout: 120_000,
}, async () => {
  const page = await open(baton.url, { viewport });
  await page.getByTestId("requirement").waitFor();
  await go(page, "#/settings/teams");
  await press(page, "Add a team");
  await page.keyboard.type("quick");
  const team = page.getByTestId("team").last();
  await team.getByRole("checkbox", { name: "QA" }).uncheck();
  await team.getByLabel("Developer: Agent").selectOption("dsh");
  await press(page, "Save");
  await shows(page.getByRole("status"), "Saved");
  await accessible(page);
  await shoot(page, "deliver-teams");
  await tab(page, "prices");
  await page.getByLabel("Currency").fill("EUR");
  await press(page, "Save");
  await expect
    .poll(() => baton.call("Settings"))
    .toMatchObject({
      currency: "EUR",
      teams: { quick: { stages: expect.not.arrayContaining(["qa"]), roles: { developer: { agent: "dsh" } } } },
    });

  await tab(page, "project");
  await page.getByLabel("Team").selectOption("quick");
  await page.getByLabel("Check command").fill("true");
  await press(page, "Save");
  await shows(page.getByRole("status"), "Saved");
  await accessible(page);
  await shoot(page, "deliver-project");
  await page.getByTestId("tier-full").getByRole("button", { name: "Adapt on the canvas" }).click();
  await page.getByTestId("node-prd").waitFor();
  await shoot(page, "deliver-canvas");
  await page.getByTestId("node-dev").click();
  await page.getByTestId("key-each.role").fill("Build your item.");
  await page.getByTestId("node-qa").click();
  await shoot(page, "deliver-inspector");
  await page.getByTestId("adopt-role").click();
  const role = page.locator("[data-testid=key-role]:focus");
  await role.fill(`${await role.inputValue()} Try it on a phone.`);
  await page.keyboard.press("Control+S");
  const { tiers } = await baton.call("DeliverySettings", baton.project);
  await expect
    .poll(async () => (await baton.call("Workflow", tiers.full ?? "", 0)).nodes.find(({ id }) => id === "qa")?.role)
    .toMatch(/^Find out whether.*Try it on a phone\.$/s);
  // The rest of the preset's inner node came along with the one key that was changed.
  expect((await baton.call("Workflow", tiers.full ?? "", 0)).source).toMatch(/Build your item\..*isolate: true/s);
  await go(page, "#/settings/project");
  await press(page, "Use the built-in one");
  await press(page, "Stop using the copy?");
  await page.getByTestId("tier-full").getByRole("link", { name: "View" }).waitFor();

  const chinese = await open(baton.url, { viewport: { width: 1024, height: 700 }, locale: "zh-CN" });
  await chinese.getByTestId("requirement").fill("Let customers save a basket in the database");
  await chinese.keyboard.press("Enter");
  const intake = review(chinese, "intake");
  await intake.waitFor({ timeout: 60_000 });
  await shows(intake.getByRole("alert"), "分诊失败");
  await shows(intake.getByTestId("reasons"), "建议使用 medium 档");
  await shows(intake.getByRole("list", { name: "阶段" }), /^需求\s+蓝图\s+开发\s+验收$/);
  await shoot(chinese, "deliver-failed-triage");
  const asked = new URL(chinese.url()).hash;
  await press(chinese, "演练");
  await reaches(chinese, "completed");
  await shows(chinese.getByTestId("node-prd"), "需求");
  await shoot(chinese, "deliver-rehearsal");
  await go(chinese, asked);
  await press(chinese, "重新分诊");
  await expect.poll(() => new URL(chinese.url()).hash, { timeout: 30_000 }).not.toBe(asked);
  await press(chinese, "放弃");
  await press(chinese, "再次点击以放弃");
  await expect.poll(async () => (await baton.call("Reviews")).map(({ kind }) => kind)).not.toContain("intake");
});
