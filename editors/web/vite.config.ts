import { appendFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { manual } from "./scripts/manual.ts";

const downloads = ["node_modules/pyodide/pyodide.asm.wasm", "generated/library.zip", "generated/packages.zip"];
const sizes = downloads.map((file) => statSync(join(import.meta.dirname, file)).size);
const generated = (name: string): string => readFileSync(join(import.meta.dirname, "generated", name), "utf8");
const LICENSES = "licenses.txt";

export default defineConfig({
  base: "./",
  define: {
    // A host that compresses gives no length by which to measure progress.
    PYTHON_BYTES: sizes.reduce((sum, size) => sum + size),
    FACTS: generated("facts.json"),
  },
  worker: {
    format: "es",
    rolldownOptions: {
      // Pyodide has code for Node.js too, which a browser never runs.
      external: [/^node:/, "ws"],
      checks: { commonJsVariableInEsm: false, eval: false },
    },
  },
  build: { chunkSizeWarningLimit: 1000, license: { fileName: LICENSES } },
  plugins: [
    manual,
    { name: "licenses", writeBundle: ({ dir = "" }) => appendFileSync(join(dir, LICENSES), generated(LICENSES)) },
    VitePWA({
      manifest: false,
      injectRegister: false,
      workbox: {
        globPatterns: ["**/*"],
        maximumFileSizeToCacheInBytes: Math.max(...sizes),
        inlineWorkboxRuntime: true,
        clientsClaim: true,
        navigateFallback: null,
        ignoreURLParametersMatching: [/./],
      },
    }),
  ],
});
