import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const root = join(import.meta.dirname, "../../..");
export const headless = join(root, "build/bin/baton-headless");
export const scriptedModel = join(root, "build/tools/scripted-model");

/** Brings the programs up to date. They embed the pages that `npm run build` last wrote. */
export function setup() {
  const options = { cwd: root, stdio: "inherit", env: { ...process.env, CGO_ENABLED: "0" } } as const;
  execFileSync(join(root, "build/lib/dsh.sh"), options);
  execFileSync("go", ["build", "-o", headless, "."], options);
  execFileSync("go", ["build", "-o", scriptedModel, "./backend/testrig/scripted-model"], options);
}
