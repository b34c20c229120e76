import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { accessible } from "./rig/axe";
import { type Baton, startBaton } from "./rig/baton";
import { open, press, shoot, shows } from "./rig/browser";
import { headless, root } from "./rig/build";
import { report } from "./rig/report";

/** Makes up a history of executions with 20 attempts each, which ends today. */
function fill(baton: Baton, executions: number, days: number) {
  const program = join(baton.bin, "history");
  execFileSync("go", ["build", "-o", program, "./backend/testrig/history"], {
    cwd: root,
    env: { ...process.env, CGO_ENABLED: "0" },
  });
  execFileSync(program, [`${executions}`, `${days}`], { env: baton.env });
}

async function afterRehearsal() {
  const baton = await startBaton();
  onTestFinished(baton.close);
  await baton.run("solo.yaml", "Only a rehearsal", true);
  return baton;
}

test("costs are charted, filtered, priced and exported", async () => {
  const baton = await afterRehearsal();
  const page = await open(baton.url, { viewport: { width: 1280, height: 1000 } });
  await page.getByTestId("nav-costs").click();
  await shows(page.getByRole("main"), "Nothing was spent in this period");
  await accessible(page);
  await shoot(page, "costs-empty");

  fill(baton, 300, 200);
  await shows(page.getByTestId("total-time"), "Attempts: 900");
  await shows(page.getByTestId("by-stage"), /^By stage\s+dev\s/);
  await shows(page.getByTestId("by-role"), /Checks\s+No tokens used\s+\d+[hm]/);
  await shows(page.getByRole("main"), /Without one: (large, small|small, large)/);
  expect(await page.getByTestId("days").getByRole("rowheader").count()).toBe(30);
  await accessible(page);

  const price = { input: 1, cache_read: 0.1, cache_write: 0, output: 4 };
  await baton.call("SaveSettings", { ...(await baton.call("Settings")), prices: { large: price, small: price } });
  await page.reload();
  await shows(page.getByTestId("total-cost"), /\d+\.\d\d USD/);
  await shoot(page, "costs");

  await page.getByRole("radio", { name: "Tokens" }).press("ArrowRight");
  await shows(page.getByTestId("days"), /Cache hit rate.*\d\d%/s);
  await page.getByLabel("Period").selectOption("All time");
  await shows(page.getByTestId("total-time"), "Attempts: 6,000");
  await page.getByRole("heading", { name: "By month" }).waitFor();
  await shoot(page, "costs-months");

  await press(page, "订单服务");
  await expect.poll(() => page.getByTestId("by-project").getByRole("button").allInnerTexts()).toEqual(["订单服务"]);
  const saved = page.waitForEvent("download");
  await press(page, "Export CSV");
  expect((await saved).suggestedFilename()).toBe("baton-costs.csv");
  const file = readFileSync(await (await saved).path());
  expect(file.toString()).toMatch(/^\ufeffday,project,stage.*\r\n(\d{4}-\d\d-\d\d,\/code\/订单服务,.*\r\n)+$/);
  expect(file).toEqual(execFileSync(headless, ["usage", "--dir=/code/订单服务", "--csv=-"], { env: baton.env }));

  await page.getByLabel("Period").selectOption("Between two days");
  await page.getByLabel("First day").fill("2020-02-01");
  await page.getByLabel("Last day").fill("2020-01-01");
  await shows(page.getByRole("alert"), "Swap the two days");

  const chinese = await open(`${baton.url}#/costs`, { locale: "zh-CN" });
  await shows(chinese.getByTestId("by-role"), /按角色.*检查/s);
  await shoot(chinese, "costs-chinese");
});

/** Runs in the page: the time from choosing a period until its figures are painted. */
async function timed(period: string) {
  const total = () => document.querySelector("[data-testid=total-time]")?.textContent;
  const [before, started] = [total(), performance.now()];
  const select = document.querySelector("[aria-label=Period]") as HTMLSelectElement;
  select.value = period;
  select.dispatchEvent(new Event("change", { bubbles: true }));
  while (total() === before) await new Promise(requestAnimationFrame);
  await new Promise((painted) => setTimeout(painted));
  return performance.now() - started;
}

// A benchmark, which build/bench.sh runs.
test.runIf(process.env.BATON_BENCH)("the speed of costs with a long history", { timeout: 600_000 }, async () => {
  const baton = await afterRehearsal();
  fill(baton, 10_000, 365);
  const repeats = Array.from({ length: 7 });
  for (const flags of ["--days=30", "--days=90", "", "--csv=-"]) {
    const times = repeats.map(() => {
      const started = performance.now();
      execFileSync(headless, `usage --all ${flags}`.trim().split(" "), { env: baton.env, stdio: "ignore" });
      return performance.now() - started;
    });
    report(`Costs: usage --all ${flags}`, times);
  }
  const page = await open(`${baton.url}#/costs`, { viewport: { width: 1920, height: 1080 } });
  for (const period of ["7", "90", "all"]) {
    const times: number[] = [];
    for (const _ of repeats) {
      await page.reload(); // so that no answer is remembered
      await page.getByTestId("total-time").waitFor();
      await page.waitForTimeout(500); // for the other pages to load
      times.push(await page.evaluate(timed, period));
    }
    report(`Costs: page, period ${period}`, times);
  }
});
