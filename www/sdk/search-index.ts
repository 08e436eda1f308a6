// Keeps the sketches that an engine holds the same as those in the store.

import type { Engine } from "./engine";
import type { Job } from "./job";
import type { Entry, Store } from "./storage/store";

/** Copying more to the worker would hold up the page. */
const SKETCHES_AT_ONCE = 500;

export class SearchIndex {
  /** The entries whose sketches each engine holds. */
  readonly #indexed = new WeakMap<Engine, Entry[]>();

  constructor(private readonly store: Store) {}

  async update(job: Job) {
    const entries = await this.store.entries();
    let known = this.#indexed.get(job.engine);
    if (known === entries) return;
    this.#indexed.delete(job.engine);
    const ids = new Set(entries.map(({ hand }) => hand.id));
    if (!known?.every(({ hand }) => ids.has(hand.id))) {
      known = [];
      await job.call("recogniser.clearIndex");
    }
    const held = new Set(known);
    const fresh = entries.filter((entry) => !held.has(entry));
    while (fresh.length > 0) {
      const batch = fresh.splice(0, SKETCHES_AT_ONCE);
      const unreadable = await job.call(
        "recogniser.extendIndex",
        batch.map(({ hand }) => hand.id),
        batch.map(({ hand }) => hand.method ?? ""),
        batch.map(({ sketch }) => sketch),
      );
      // A sketch that was decrypted is as it was written, so only another release can have made it unreadable.
      for (const id of unreadable) this.store.report(id, "newer-format");
    }
    this.#indexed.set(job.engine, entries);
  }
}
