import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  build: {
    license: { fileName: "licenses.md" }, // of all that is bundled, for the packages
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1500, // they are read from this machine
    cssCodeSplit: false, // a page must look the same whichever others have loaded
    // xyflow ships a directive for the React compiler, which is not in use here.
    rolldownOptions: { onLog: (level, log, report) => log.code === "MODULE_LEVEL_DIRECTIVE" || report(level, log) },
  },
  test: {
    projects: [
      { test: { name: "unit", include: ["src/**/*.test.{ts,tsx}"] } },
      {
        test: {
          name: "e2e",
          include: ["e2e/*.test.ts"],
          globalSetup: "e2e/rig/build.ts",
          fileParallelism: false,
          testTimeout: 90_000,
          hookTimeout: 90_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
    ],
  },
});
