import { statSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

const downloads = ["node_modules/pyodide/pyodide.asm.wasm", "generated/library.zip", "generated/packages.zip"];
const sizes = downloads.map((file) => statSync(join(import.meta.dirname, file)).size);

export default defineConfig({
  base: "./",
  // A host that compresses gives no length by which to measure progress.
  define: { PYTHON_BYTES: sizes.reduce((sum, size) => sum + size) },
  worker: {
    format: "es",
    rolldownOptions: {
      // Pyodide has code for Node.js too, which a browser never runs.
      external: [/^node:/, "ws"],
      checks: { commonJsVariableInEsm: false, eval: false },
    },
  },
  build: { chunkSizeWarningLimit: 1000, license: { fileName: "licenses.txt" } },
  server: { fs: { allow: [".", "../../samples"] } },
  plugins: [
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
