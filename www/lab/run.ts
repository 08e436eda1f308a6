// An evaluation in workers. Each enrols every reference and scores a share of the probes; the first gathers the scores.

import { Engine, type Experiment, PalmarisError } from "palmaris";
import type { Data } from "./data";

/** Each holds every template, so more would cost much memory for little time. One core is left to the page. */
const WORKERS = Math.min(Math.max(navigator.hardwareConcurrency - 1, 1), 4);
/** Images that are timed for the estimate, after one that warms the engine up. */
const TRIED = 3;
/** A worker takes so many entries in a row, which are mostly of one person. */
const RUN = 4;

export type Tell = (doing: string, share?: number) => void;

export class Run {
  readonly #engines: Engine[] = [];
  readonly #tried = new Map<number, Uint8Array>();
  #cancelled?: PalmarisError;

  constructor(
    readonly data: Data,
    private experiment: Experiment,
  ) {}

  /** The engine that holds the results. */
  get lead(): Engine {
    return this.#engines[0] as Engine;
  }

  async #hire() {
    const engine = await Engine.start("full");
    this.#engines.push(engine);
    if (this.#cancelled) this.close();
    if (this.experiment.input === "hand" && this.data.read) await engine.loadNetworks();
  }

  async estimate() {
    await this.#hire();
    const { references, probes } = await this.lead.call("lab.begin", this.experiment);
    const all = [...references, ...probes];
    let start = 0;
    for (let step = 0; step <= TRIED; step++) {
      if (step === 1) start = performance.now();
      const entry = all[Math.floor((step * (all.length - 1)) / TRIED)] as number;
      this.#tried.set(entry, await this.data.features(this.lead, entry));
    }
    return this.lead.call(
      "lab.estimate",
      [...this.#tried.values()],
      (performance.now() - start) / 1000 / TRIED,
      WORKERS,
    );
  }

  async finish(tell: Tell, impostors = this.experiment.impostors) {
    this.experiment = { ...this.experiment, impostors };
    await Promise.all(Array.from({ length: WORKERS - 1 }, () => this.#hire()));
    const begin = (engine: Engine) => engine.call("lab.begin", this.experiment);
    const [{ references, probes }] = await Promise.all([begin(this.lead), ...this.#engines.slice(1).map(begin)]);
    const scorers = probes.length > 0 ? this.#engines : [this.lead];

    let done = 0;
    const share = async (
      doing: string,
      entries: number[],
      use: (engine: Engine, entry: number, features: Uint8Array) => Promise<unknown>,
    ) => {
      const left = [...entries];
      const work = async (engine: Engine) => {
        while (left.length > 0) {
          for (const entry of left.splice(0, RUN)) {
            tell(doing, done / (references.length + probes.length));
            await use(engine, entry, this.#tried.get(entry) ?? (await this.data.features(engine, entry)));
            done++;
          }
        }
      };
      await Promise.all(this.#engines.map(work));
    };

    await share("Reading references", references, (_, entry, features) =>
      Promise.all(scorers.map((engine) => engine.call("lab.addReference", entry, features))),
    );
    const train = async (engine: Engine) => {
      for (let part: number | undefined = 0; part !== undefined; part = await engine.call("lab.prepare")) {
        if (engine === this.lead) tell("Training and enrolling", part);
      }
    };
    await Promise.all(scorers.map(train));
    await share("Scoring probes", probes, async (engine, entry, features) =>
      this.lead.call("lab.addScores", await engine.call("lab.score", entry, features)),
    );
    for (const helper of this.#engines.splice(1)) helper.close();
    tell("Working out the rates");
    return this.lead.call("lab.findings");
  }

  /** Stops at once, even in the middle of training. */
  close() {
    this.#cancelled ??= new PalmarisError("aborted", "Cancelled.");
    for (const engine of this.#engines) engine.close(this.#cancelled);
  }
}
