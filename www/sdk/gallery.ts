// The headless API.

import type { Enrolled, Hand, OnClash, Outcome, Packed, Pose, Task } from "../../pkg/core";
import { Attempts, FullBuildNeeded } from "./attempts";
import { type Build, Engine, type EngineOptions } from "./engine";
import { coded, PalmarisError, unlessAborted } from "./errors";
import { type CaptureOptions, Job, type JobEvents, needsFullBuild } from "./job";
import { PROOF_LIFE, type Proof, Proofs } from "./proofs";
import { age } from "./storage/age";
import type { LockKind, Secret } from "./storage/keys";
import { type Problem, Store } from "./storage/store";

export interface GalleryOptions extends EngineOptions {
  /** The share of strangers' attempts that may pass. The default is 0.0001. */
  falseMatchRate?: number;
  /** Whether failures in a row earn a wait. The default is `true`: turn it off only if the gallery guards nothing. */
  rateLimit?: boolean;
}

export interface EnrolOptions extends CaptureOptions {
  /** Poses that this hand cannot make. Three of the six must be left. */
  skipPoses?: Pose[];
  /** Needed to add a hand to a name that has one. */
  proof?: Proof;
}

export interface RecogniseOptions extends CaptureOptions {
  /** Whether a camera asks for random poses. The default is `true`. */
  movementCheck?: boolean;
  /** For this call. If the gallery was opened with one too, the stricter holds. */
  falseMatchRate?: number;
}

/** An age file. */
export interface Export extends Blob {
  /** How many hands it holds. */
  exported: number;
  /** How many records it lacks, since they cannot be read. `problems()` lists them. */
  leftOut: number;
}

export interface GalleryEvents extends JobEvents {
  /** The hands, the problems or the lock changed, in this tab or another. */
  change: undefined;
}

/** Opens the gallery with this name in this browser. Nothing is downloaded until a hand is to be read. */
export async function openGallery(name = "default", options: GalleryOptions = {}): Promise<Gallery> {
  if (typeof isSecureContext === "undefined") {
    throw new PalmarisError("unsupported", "A gallery needs a browser. On a server, use compare() on two images.");
  }
  if (!isSecureContext) throw new PalmarisError("insecure");
  if (typeof name === "object") throw new PalmarisError("invalid", "A gallery's name comes first, and must be text.");
  return new Gallery(name, options);
}

/** A name that is missing must not turn a verification into a search, which anyone enrolled would pass. */
function checkName(name: string) {
  if (typeof name !== "string") throw new PalmarisError("invalid", "A name is needed, as text.");
}

export class Gallery {
  readonly #store: Store;
  readonly #attempts: Attempts;
  readonly #options: GalleryOptions;
  readonly #events = new EventTarget();
  readonly #tabs: BroadcastChannel;
  readonly #life = new AbortController();
  #proofs = new Proofs();
  #engine: Promise<Engine | undefined> = Promise.resolve(undefined);
  #busy = false;
  #forgetting?: ReturnType<typeof setTimeout>;

  /** @internal */
  constructor(name: string, options: GalleryOptions) {
    this.#store = new Store(name, () => this.#emit("change", undefined));
    this.#attempts = new Attempts(this.#store, (record) => this.#write([record]));
    this.#options = { ...options };
    this.#tabs = new BroadcastChannel(`palmaris/${name}`);
    this.#tabs.onmessage = () => this.#emit("change", undefined);
  }

  /** Calls `listener` for every such event, until the function that it returns is called. */
  on<Type extends keyof GalleryEvents>(type: Type, listener: (detail: GalleryEvents[Type]) => void): () => void {
    const hear = (event: Event) => listener((event as CustomEvent).detail ?? undefined);
    this.#events.addEventListener(type, hear, { signal: this.#life.signal });
    return () => this.#events.removeEventListener(type, hear);
  }

  /** Downloads what the camera needs now, so that the first capture starts at once. */
  async prepare() {
    await (await this.#start("core")).loadNetworks();
  }

  async enrol(name: string, options: EnrolOptions = {}): Promise<Enrolled> {
    checkName(name);
    const task = { enrol: { name, skipPoses: options.skipPoses ?? [] } };
    return (await this.#attempt(task, options, options.proof)).result as Enrolled;
  }

  /** Is this one of the hands enrolled under `name`? */
  async verify(name: string, options: RecogniseOptions = {}): Promise<Outcome> {
    checkName(name);
    return this.#recognise({ verify: { name } }, options);
  }

  /** Whose hand is this? */
  identify(options: RecogniseOptions = {}): Promise<Outcome> {
    return this.#recognise("identify", options);
  }

  /** Adds the view behind the latest outcome to its enrolment, so that this room and camera match more easily. */
  addRoom(outcome: Outcome): Promise<Hand> {
    const authority = this.#proofs.authorityOf(outcome);
    return this.#run({}, async (job) => {
      const first = await job.call("recogniser.addRoom", authority, Date.now());
      return (await this.#attempts.run(job, first)).result as Hand;
    });
  }

  /** The enrolled hands, oldest first. */
  async list(): Promise<Hand[]> {
    return (await this.#hands()).sort((a, b) => a.created - b.created);
  }

  /** Records that were found damaged or too new. They are left as they are until they are deleted. */
  async problems(): Promise<Problem[]> {
    await this.#hands();
    return this.#store.problems;
  }

  /** Deletes one hand by its id. This is always allowed. */
  delete(id: string): Promise<void> {
    return this.#change(() => this.#store.write([], [id]));
  }

  /** Deletes every hand, the lock and the keys. This is always allowed. */
  deleteEverything(): Promise<void> {
    this.#forget();
    return this.#change(() => this.#store.destroy());
  }

  /** Every readable hand, as an age file that the command line can import too. */
  export(passphrase: string, { proof, signal }: { proof?: Proof; signal?: AbortSignal } = {}): Promise<Export> {
    const authority = this.#proofs.authorityOf(proof);
    return this.#run({ signal }, async (job) => {
      const ids = (await this.#hands()).map(({ id }) => id);
      await job.call("authoriseExport", authority, ids);
      await job.call("checkPassphrase", passphrase);
      const records = await this.#store.enrolments(ids);
      const { bytes, unreadable } = await job.call(
        "packArchive",
        records.map((record) => record.bytes),
      );
      job.retireAfter(bytes);
      for (const [place, code] of unreadable) this.#store.report(records[place]?.id ?? "", code as Problem["code"]);
      const counts = { exported: records.length - unreadable.length, leftOut: this.#store.problems.length };
      if (counts.exported === 0) throw new PalmarisError(this.#store.problems[0]?.code ?? "empty-gallery");
      return Object.assign(new Blob([await age("encrypt", bytes, passphrase, job.signal)]), counts);
    });
  }

  /** Adds an export's hands, all or none. If names clash and `onClash` is not given, it throws `name-clash`. */
  import(
    file: Blob,
    passphrase: string,
    { onClash, signal }: { onClash?: OnClash; signal?: AbortSignal } = {},
  ): Promise<{ added: number; skipped: number }> {
    return this.#run({ signal }, async (job) => {
      await this.#hands();
      const archive = await age("decrypt", file, passphrase, job.signal);
      return this.#store.exclusively(async () => {
        const { added, skipped } = await job.call("mergeArchive", await this.#hands(), archive, onClash);
        job.retireAfter(archive);
        await this.#write(added);
        return { added: added.length, skipped };
      });
    });
  }

  async lockState(): Promise<{ kind: LockKind; locked: boolean }> {
    this.#life.signal.throwIfAborted();
    return this.#store.lockState();
  }

  /**
   * Sets or changes the lock, or with `undefined` removes it.
   *
   * Only a lock's own proof changes it. The first lock takes a verification, unless the gallery is empty.
   */
  async setLock(lock: Secret | undefined, { proof }: { proof?: Proof } = {}): Promise<void> {
    this.#life.signal.throwIfAborted();
    const [authority, epoch] = [this.#proofs.authorityOf(proof), this.#store.epoch];
    // It has an engine of its own, since `lock()` ends the gallery's, and a lock that is being set must still be set.
    const engine = await Engine.start("core", this.#options);
    await this.#change(async () => {
      const ids = (await this.#hands()).map(({ id }) => id);
      await engine.call("authoriseLock", authority, ids, (await this.#store.lockState()).kind !== "none");
      if (lock && "passphrase" in lock) await engine.call("checkPassphrase", lock.passphrase);
      await this.#store.setLock(lock, epoch);
    }).finally(() => engine.close());
  }

  /** Opens a locked gallery in this tab. On one that is open already, it serves to get a fresh proof. */
  async unlock(secret: Secret): Promise<Proof> {
    this.#life.signal.throwIfAborted();
    const proofs = this.#proofs;
    await this.#store.unlock(secret).finally(() => this.#life.signal.throwIfAborted());
    this.#emit("change", undefined);
    return proofs.issue({ unlocked: true }, "gallery");
  }

  /** Whether this gallery issued `proof` within the last two minutes. */
  isFresh(proof: Proof | undefined): boolean {
    return this.#proofs.authorityOf(proof) !== "nobody";
  }

  /** Forgets the keys, so that a gallery with a lock must be unlocked again. */
  lock() {
    this.#forget();
    this.#emit("change", undefined);
  }

  /** The bytes of wasm memory that the engine holds. It never shrinks, so this is also its peak. */
  async memory(): Promise<number> {
    return (await this.#engine)?.memory() ?? 0;
  }

  /** Ends any capture, and frees the camera, the worker and the keys. */
  close() {
    // Listeners end with the gallery, so they would not hear the capture end.
    if (this.#busy) this.#emit("camera", undefined);
    this.#life.abort(new PalmarisError("closed"));
    this.#tabs.close();
    this.#forget();
  }

  #forget() {
    this.#store.forget();
    this.#proofs = new Proofs();
    clearTimeout(this.#forgetting);
    // The worker holds the sketches and the last palm.
    this.#engine = this.#engine.then((engine) => void engine?.close(new PalmarisError("aborted")));
  }

  async #recognise(task: Task, options: RecogniseOptions): Promise<Outcome> {
    const proofs = this.#proofs;
    const end = await this.#attempt(task, options);
    return proofs.issue(end.result as Outcome, "authority" in end ? end.authority : "nobody");
  }

  #attempt(task: Task, options: RecogniseOptions, proof?: Proof) {
    const authority = this.#proofs.authorityOf(proof);
    const work = async (job: Job) => {
      const request = {
        ...(await job.request()),
        falseMatchRates: [this.#options.falseMatchRate, options.falseMatchRate],
        movementCheck: options.movementCheck,
        rateLimit: this.#options.rateLimit,
      };
      return this.#attempts.run(job, await job.call("recogniser.begin", task, request, authority, Date.now()));
    };
    return this.#run(options, work).catch((error) =>
      error instanceof FullBuildNeeded ? this.#run(options, work, "full") : Promise.reject(error),
    );
  }

  async #hands(): Promise<Hand[]> {
    this.#life.signal.throwIfAborted();
    return (await this.#store.entries()).map(({ hand }) => hand);
  }

  async #run<T>(options: CaptureOptions, work: (job: Job) => Promise<T>, build?: Build): Promise<T> {
    if (this.#busy) throw new PalmarisError("busy");
    const signal = AbortSignal.any([this.#life.signal, ...(options.signal ? [options.signal] : [])]);
    let job: Job | undefined;
    this.#busy = true;
    clearTimeout(this.#forgetting);
    try {
      signal.throwIfAborted();
      const engine = await unlessAborted(this.#start(build ?? (needsFullBuild(options) ? "full" : "core")), signal);
      job = new Job(engine, signal, options, (type, detail) => this.#emit(type, detail));
      return await work(job);
    } catch (cause) {
      throw coded(cause, signal.aborted ? "aborted" : "invalid");
    } finally {
      job?.releaseCamera();
      this.#busy = false;
      // The palm stays in the worker's memory for as long as `addRoom` can use it.
      const end = () => this.#engine.then((engine) => engine?.call("recogniser.end")).catch(() => {});
      if (!this.#life.signal.aborted) this.#forgetting = setTimeout(end, PROOF_LIFE);
    }
  }

  /** The running engine if it will do, and otherwise a new one. */
  #start(build: Build): Promise<Engine> {
    const starting = this.#engine.then((engine) => {
      this.#life.signal.throwIfAborted();
      if (engine?.alive && (engine.build === "full" || build === "core")) return engine;
      engine?.close();
      return Engine.start(build, this.#options);
    });
    this.#engine = starting.catch(() => undefined);
    return starting;
  }

  async #change(work: () => Promise<void>) {
    this.#life.signal.throwIfAborted();
    await this.#store.exclusively(work);
    this.#changed();
  }

  async #write(records: Packed[]) {
    await this.#store.write(records);
    this.#changed();
    // A browser may ask the person first, and the hands are stored whatever the answer is.
    navigator.storage.persist().catch(() => {});
  }

  #changed() {
    if (!this.#life.signal.aborted) this.#tabs.postMessage("change");
    this.#emit("change", undefined);
  }

  #emit(type: keyof GalleryEvents, detail: unknown) {
    this.#events.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
