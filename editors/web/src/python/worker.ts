// Starts Python, and hands each request to ic11.
import { loadPyodide } from "pyodide";
import lockFileContents from "pyodide/pyodide-lock.json?raw";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import wasmUrl from "pyodide/pyodide.asm.wasm?url";
import libraryUrl from "../../generated/library.zip?url";
import packagesUrl from "../../generated/packages.zip?url";
import type { FromWorker } from "./protocol";

declare const PYTHON_BYTES: number;

interface Service {
  answer(request: string): string;
}

const send = (message: FromWorker): void => postMessage(message);
const report = (fraction: number | null, caption: string): void =>
  send({ kind: "progress", progress: { fraction, caption } });
const fetchFromHost = fetch.bind(globalThis);
let received = 0;

async function download(url: string, type: string): Promise<Response> {
  const response = await fetchFromHost(url);
  if (!response.ok || !response.body) throw new Error(`the host answered ${response.status} for ${url}`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      received += chunk.length;
      if (received < PYTHON_BYTES) report(received / PYTHON_BYTES, "Loading Python");
      else report(null, "Starting Python");
      controller.enqueue(chunk);
    },
  });
  const body = await new Response(response.body.pipeThrough(counter)).blob();
  return new Response(body, { headers: { "Content-Type": type } });
}

async function start(): Promise<Service> {
  const [wasm, library, packages] = await Promise.all([
    download(wasmUrl, "application/wasm"),
    download(libraryUrl, "application/zip"),
    download(packagesUrl, "application/zip"),
  ]);
  // Pyodide fetches these two by fixed names, shows no progress, and trusts the host to know the type of a .wasm file.
  globalThis.fetch = (url) => Promise.resolve((url as URL).pathname.endsWith(".wasm") ? wasm : library);
  const pyodide = await loadPyodide({ indexURL: location.origin, lockFileContents, createPyodideModule });
  report(null, "Starting ic11");
  pyodide.unpackArchive(await packages.arrayBuffer(), "zip", { extractDir: "/packages" });
  pyodide.runPython("import os, sys; os.mkdir('/work'); sys.path.append('/packages')");
  const create = pyodide.pyimport(`ic11.playground.service.${self.name}_service`) as (
    folder: string,
    onProgress: typeof report,
  ) => Service;
  const service = create("/work", report);
  send({ kind: "ready" });
  return service;
}

function crash(error: unknown): void {
  // The browser's stack ends long before Python's recursion limit, and Python does not survive that.
  const isTooDeep = error instanceof Error && /call stack|too much recursion/.test(error.message);
  const reason = error instanceof Error ? error.message : String(error);
  send({ kind: "crash", reason: isTooDeep ? "the program nests too deeply to be compiled in a browser" : reason });
}

const starting = start();
starting.catch(crash);
onmessage = ({ data }: MessageEvent<string>) => {
  starting.then((service) => send({ kind: "answer", json: service.answer(data) })).catch(crash);
};
