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
  #waiting: Pending[] = [];

  constructor(private readonly name: Name) {}

  ask<Method extends keyof Services[Name]>(
    method: Method,
    request: Request<Services[Name][Method]>,
  ): Promise<Result<Services[Name][Method]>> {
    const answer = Promise.withResolvers<unknown>();
    this.#send({ json: JSON.stringify({ method, arguments: request }), ...answer });
    return answer.promise as Promise<Result<Services[Name][Method]>>;
  }

  /**
   * Gives up the request that is under way by ending the worker, and hands those behind it to a new one.
   * Interrupting Python would need shared memory, which needs headers that static hosts do not set.
   */
  stop(reason: Error = new Stopped()): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const pending of this.#waiting.splice(0, this.isReady.value ? 1 : Infinity)) pending.reject(reason);
    batch(() => {
      this.isReady.value = false;
      this.progress.value = null;
    });
    for (const pending of this.#waiting.splice(0)) this.#send(pending);
  }

  #send(pending: Pending): void {
    this.#waiting.push(pending);
    (this.#worker ??= this.#start()).postMessage(pending.json);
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
      this.stop(new Error(this.isReady.value ? message.reason : `Python did not start: ${message.reason}`));
    }
    if (message.kind === "answer") {
      const { result, error } = JSON.parse(message.json) as { result?: unknown; error?: string };
      const answer = this.#waiting.shift();
      if (error === undefined) answer?.resolve(result);
      else answer?.reject(new Error(error));
    }
  }
}

export const editing = new Python("editing");
export const building = new Python("building");

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
