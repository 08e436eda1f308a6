// Calls into a worker that never hang: when it dies or is closed, they fail.

import { type Remote, wrap } from "comlink";
import { coded, type ErrorCode, PalmarisError, unlessAborted } from "../errors";
import { startThread, type Thread } from "./host";

export class Bridge<Api> {
  readonly #thread: Thread;
  readonly #remote: Remote<Api>;
  readonly #life = new AbortController();
  #calls = 0;

  /** `source` is the text of a worker, from a `?source` import. */
  constructor(source: string) {
    this.#thread = startThread(source, (cause) => this.close(coded(cause, "crashed")));
    this.#remote = wrap(this.#thread.endpoint);
  }

  get alive(): boolean {
    return !this.#life.signal.aborted;
  }

  /** The worker throws a plain `{ code, message }` for what it expects. After anything else it cannot be trusted. */
  async run<T>(call: (remote: Remote<Api>) => Promise<T>): Promise<T> {
    try {
      this.#thread.setBusy?.(++this.#calls > 0);
      return await unlessAborted(call(this.#remote), this.#life.signal);
    } catch (cause) {
      if (cause instanceof Error) {
        this.close(coded(cause, "crashed"));
        throw coded(cause, "crashed");
      }
      const { code, message, ...details } = cause as { code: ErrorCode; message?: string };
      throw Object.assign(new PalmarisError(code, message), details);
    } finally {
      this.#thread.setBusy?.(--this.#calls > 0);
    }
  }

  close(reason = new PalmarisError("closed")) {
    this.#life.abort(reason);
    this.#thread.terminate();
  }
}
