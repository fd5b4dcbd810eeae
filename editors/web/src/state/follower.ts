import { computed, effect, signal, type ReadonlySignal } from "@preact/signals";
import { reasonOf, Stopped } from "../python/client";

export interface Outcome<Question, Answer> {
  question: Question;
  answer?: Answer;
  /** Why there is no answer. Without either, the user stopped it. */
  failure?: string;
}

interface Worker {
  isReady: ReadonlySignal<boolean>;
  startMs: number;
}

const QUIET_MS = 100;

/** Keeps the answer to a changing question up to date, with at most one request under way. */
export class Follower<Question, Answer> {
  readonly outcome = signal<Outcome<Question, Answer> | null>(null);
  readonly isFresh = computed(() => this.outcome.value?.question === this.question.value);
  #asked: Question | undefined;
  #request = new AbortController();

  constructor(
    private readonly question: ReadonlySignal<Question>,
    private readonly worker: Worker,
    private readonly ask: (question: Question, abort: AbortSignal) => Promise<Answer>,
  ) {}

  start(): void {
    void this.#catchUp();
    effect(() => {
      const question = this.question.value;
      const isReady = this.worker.isReady.value;
      const timers = [
        setTimeout(() => void this.#catchUp(), QUIET_MS),
        // An answer that nobody wants is worth waiting for only as long as a new worker would take.
        setTimeout(() => {
          if (isReady && this.#asked !== undefined && this.#asked !== question) this.#request.abort();
        }, this.worker.startMs),
      ];
      return () => timers.forEach(clearTimeout);
    });
  }

  /** Until the question changes, or `retry` is called. */
  giveUp(): void {
    if (!this.isFresh.value) this.outcome.value = { question: this.question.value };
    this.#request.abort();
  }

  retry(): void {
    this.outcome.value = null;
    void this.#catchUp();
  }

  async #catchUp(): Promise<void> {
    while (this.#asked === undefined && !this.isFresh.value) {
      const question = (this.#asked = this.question.value);
      this.#request = new AbortController();
      try {
        this.outcome.value = { question, answer: await this.ask(question, this.#request.signal) };
      } catch (error) {
        if (!(error instanceof Stopped)) this.outcome.value = { question, failure: reasonOf(error) };
      }
      this.#asked = undefined;
    }
  }
}
