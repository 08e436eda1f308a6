// Calls into a worker that never hang: when it dies or is closed, they fail.

import { type Remote, wrap } from "comlink";
import { coded, type ErrorCode, PalmarisError, unlessAborted } from "../errors";

export class Bridge<Api> {
  readonly #worker: Worker;
  readonly #remote: Remote<Api>;
  readonly #life = new AbortController();

  /**
   * `worker` must come from a `?worker&inline` import. That starts it from a blob, so it inherits the page's
   * Content-Security-Policy; one that is started from an address would escape it.
   */
  constructor(worker: Worker) {
    this.#worker = worker;
    this.#remote = wrap(worker);
    worker.addEventListener("error", (event) => this.close(coded(event, "crashed")));
  }

  get alive(): boolean {
    return !this.#life.signal.aborted;
  }

  /** The worker throws a plain `{ code, message }` for what it expects. After anything else it cannot be trusted. */
  async run<T>(call: (remote: Remote<Api>) => Promise<T>): Promise<T> {
    try {
      return await unlessAborted(call(this.#remote), this.#life.signal);
    } catch (cause) {
      if (cause instanceof Error) {
        this.close(coded(cause, "crashed"));
        throw coded(cause, "crashed");
      }
      const { code, message, names } = cause as { code: ErrorCode; message?: string; names?: string[] };
      throw Object.assign(new PalmarisError(code, message), { names });
    }
  }

  close(reason = new PalmarisError("closed")) {
    this.#life.abort(reason);
    this.#worker.terminate();
  }
}
