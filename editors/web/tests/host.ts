import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

export const DIST = join(import.meta.dirname, "../dist");
const FOLDER = "/some/where/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** The least that a static host does: it serves from a folder of its own, sets no special header and knows few types. */
export class Host {
  /** Python's files wait for this, and are missing if it gives false. */
  pythonGate = Promise.resolve(true);
  /** Browsers tell a new version by the text of the service worker. */
  hasNewVersion = false;

  readonly #server = createServer((request, response) => {
    const path = new URL(request.url ?? "", this.url).pathname.replace(/\/$/, "/index.html");
    const serve = async (): Promise<void> => {
      if (!path.startsWith(FOLDER) || (path.endsWith(".zip") && !(await this.pythonGate))) throw new Error(path);
      const body = await readFile(join(DIST, path.slice(FOLDER.length)));
      response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" });
      response.end(this.hasNewVersion && path.endsWith("/sw.js") ? `${body.toString()}\n// New` : body);
    };
    serve().catch(() => response.writeHead(404).end());
  });

  static async start(): Promise<Host> {
    const host = new Host();
    await new Promise<void>((resolve) => host.#server.listen(0, "127.0.0.1", resolve));
    return host;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}${FOLDER}`;
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
