import { batch, signal } from "@preact/signals";
import type { FromWorker, Progress, Services } from "./protocol";

/** The request was given up, so there is nothing to tell the user. */
export class Stopped extends Error {}

type Pending = PromiseWithResolvers<unknown> & { json: string };
type Request<Method> = Method extends (request: infer Arguments) => unknown ? Arguments : never;
type Result<Method> = Method extends (request: never) => infer Value ? Value : never;

/** One of ic11's services in a worker, which starts when it is first needed and again after it has been stopped. */
export class Python<Name extends keyof Services> {
  readonly isReady = signal(false);
  /** Of the start, and then of the request that is being answered. */
  readonly progress = signal<Progress | null>(null);
  /** How long the last start took, once its files were there. */
  startMs = 0;
  #loadedAt = 0;
  #worker: Worker | undefined;
  /** The worker is given one at a time, so that the others can still be taken back. */
  #current: Pending | undefined;
  #waiting: Pending[] = [];

  constructor(private readonly name: Name) {}

  /** Aborting it leaves the other requests alone. */
  ask<Method extends keyof Services[Name]>(
    method: Method,
    request: Request<Services[Name][Method]>,
    abort?: AbortSignal,
  ): Promise<Result<Services[Name][Method]>> {
    const pending = { json: JSON.stringify({ method, arguments: request }), ...Promise.withResolvers<unknown>() };
    abort?.addEventListener("abort", () => {
      this.#waiting = this.#waiting.filter((each) => each !== pending);
      pending.reject(new Stopped());
      if (pending === this.#current) this.#restart();
    });
    this.#waiting.push(pending);
    this.#proceed();
    return pending.promise as Promise<Result<Services[Name][Method]>>;
  }

  /** Interrupting Python would need shared memory, which needs headers that static hosts do not set. */
  #restart(): void {
    this.#worker?.terminate();
    this.#worker = this.#current = undefined;
    batch(() => {
      this.isReady.value = false;
      this.progress.value = null;
    });
    this.#proceed();
  }

  #proceed(): void {
    if (this.#current || !this.#waiting.length) return;
    this.#worker ??= this.#start();
    if (!this.isReady.peek()) return;
    this.#current = this.#waiting.shift();
    this.#worker.postMessage(this.#current?.json);
  }

  #start(): Worker {
    const worker = new Worker(
      new URL("./worker.ts", import.meta.url),
      /* @vite-ignore */ { type: "module", name: this.name },
    );
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.#receive(data);
    worker.onerror = () => this.#receive({ kind: "crash", reason: "its script could not be loaded" });
    this.progress.value = { caption: "Loading Python", fraction: 0 };
    return worker;
  }

  #receive(message: FromWorker): void {
    this.progress.value = message.kind === "progress" ? message.progress : null;
    if (message.kind === "progress" && message.progress.fraction !== null) this.#loadedAt = performance.now();
    if (message.kind === "ready") {
      this.startMs = performance.now() - this.#loadedAt;
      this.isReady.value = true;
    }
    if (message.kind === "crash") {
      if (this.#current) this.#current.reject(new Error(message.reason));
      else
        for (const each of this.#waiting.splice(0)) each.reject(new Error(`Python did not start: ${message.reason}`));
      this.#restart();
    }
    if (message.kind === "answer") {
      const { result, error } = JSON.parse(message.json) as { result?: unknown; error?: string };
      if (error === undefined) this.#current?.resolve(result);
      else this.#current?.reject(new Error(error));
      this.#current = undefined;
    }
    this.#proceed();
  }
}

export const editing = new Python("editing");
export const building = new Python("building");

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
