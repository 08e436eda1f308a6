// Two images against each other, with no gallery. It works in Node too.

import type { Comparison } from "../../pkg/full";
import { Engine, type EngineOptions } from "./engine";
import { PalmarisError, unlessAborted } from "./errors";
import { aboutImage, giveImage, type Still } from "./images";

export interface CompareOptions extends EngineOptions {
  /** The share of strangers' pairs that may match. The default is 0.0001. */
  falseMatchRate?: number;
  /** What the images show: a hand, which is the default, or a palm that is already cut out. */
  input?: "hand" | "patch";
  signal?: AbortSignal;
}

/** In milliseconds: an engine is kept for the next pair, but does not hold its memory for good. */
const IDLE = 30_000;

interface Shared {
  engine?: Engine;
  /** The latest pair. They take turns, so that a thousand calls at once do not copy a thousand files. */
  last: Promise<unknown>;
  closing?: ReturnType<typeof setTimeout>;
}

/** By the address of its assets. */
const engines = new Map<string, Shared>();

/** Says whether two images show the same palm, as `palmaris compare` does. */
export function compare(reference: Still, probe: Still, options: CompareOptions = {}): Promise<Comparison> {
  const { signal = new AbortController().signal, input = "hand", falseMatchRate } = options;
  const work = inTurn(options, signal, async (engine) => {
    const give = (image: Still, place: number, role: string) =>
      giveImage(
        image,
        (file) => engine.call("pair.setFile", file, place, input),
        (picture) => engine.callOn(picture, "pair.setPixels", place, input),
      ).catch((cause) => Promise.reject(aboutImage(image, cause, role)));
    await give(reference, 0, "The first image");
    await give(probe, 1, "The second image");
    return engine.call("pair.decide", falseMatchRate);
  });
  return unlessAborted(work, signal);
}

function inTurn<T>({ assets }: EngineOptions, signal: AbortSignal, work: (engine: Engine) => Promise<T>): Promise<T> {
  const shared: Shared = engines.get(`${assets}`) ?? { last: Promise.resolve() };
  engines.set(`${assets}`, shared);
  const turn = shared.last.then(async () => {
    if (signal.aborted) throw new PalmarisError("aborted");
    clearTimeout(shared.closing);
    if (!shared.engine?.alive) shared.engine = await Engine.start("full", { assets });
    const { engine } = shared;
    try {
      await engine.loadNetworks();
      return await work(engine);
    } finally {
      shared.closing = setTimeout(() => engine.close(), IDLE);
      // Node must not wait for it.
      shared.closing.unref?.();
    }
  });
  shared.last = turn.catch(() => {});
  return turn;
}
