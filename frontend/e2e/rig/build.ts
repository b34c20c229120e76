import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";

export const root = join(import.meta.dirname, "../../..");
const frontend = join(root, "frontend");

/** A folder for the pages and programs of this run, so that several runs can share a checkout. */
const own = process.env.BATON_E2E_DIR && resolve(process.env.BATON_E2E_DIR);
export const headless = join(own || join(root, "build/bin"), "baton-headless");
export const scriptedModel = join(own || join(root, "build/tools"), "scripted-model");

/** Builds the pages into a folder, and returns the flag that makes Go embed them in place of dist. */
function buildPages(folder: string) {
  const outDir = join(folder, "pages");
  const options = { cwd: frontend, stdio: "inherit", env: { ...process.env, NODE_ENV: "production" } } as const;
  execFileSync("npx", ["vite", "build", "--logLevel=warn", "--emptyOutDir", `--outDir=${outDir}`], options);
  const embed = join(frontend, "embed.go");
  writeFileSync(join(folder, "embed.go"), readFileSync(embed, "utf8").replaceAll("dist", "pages"));
  const Replace = { [embed]: join(folder, "embed.go") };
  for (const entry of readdirSync(outDir, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    if (entry.isFile()) Replace[join(frontend, relative(folder, file))] = file;
  }
  writeFileSync(join(folder, "overlay.json"), JSON.stringify({ Replace }));
  return `-overlay=${join(folder, "overlay.json")}`;
}

/** Brings the programs up to date. Without a folder of their own, they embed what `npm run build` last wrote. */
export function setup() {
  const options = { cwd: root, stdio: "inherit", env: { ...process.env, CGO_ENABLED: "0" } } as const;
  execFileSync(join(root, "build/lib/dsh.sh"), options);
  execFileSync("go", ["build", ...(own ? [buildPages(own)] : []), "-o", headless, "."], options);
  execFileSync("go", ["build", "-o", scriptedModel, "./backend/testrig/scripted-model"], options);
}
