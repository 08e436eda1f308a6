// Evidence that the person asking for a change may make it.

import type { Outcome } from "../../pkg/core";
import { PalmarisError } from "./errors";

/** A matching outcome of `verify` or `identify`, or what `unlock` returned. A copy of one is not a proof. */
export type Proof = Outcome | { readonly unlocked: true };

/** In milliseconds: long enough to type a passphrase, and short enough that the person is still there. */
export const PROOF_LIFE = 120_000;

export class Proofs {
  readonly #issued = new WeakMap<Proof, { id?: string; time: number }>();

  /** Without an `id`, the proof is the lock's and speaks for every hand. */
  issue<P extends Proof>(proof: P, id?: string): P {
    this.#issued.set(proof, { id, time: Date.now() });
    return proof;
  }

  /** Throws unless `proof` was fresh at the time `asked` and speaks for one of `hands`. */
  require(proof: Proof | undefined, hands: { id: string }[], asked = Date.now(), advice?: string) {
    const issued = this.fresh(proof, asked);
    if (!issued || (issued.id && !hands.some(({ id }) => id === issued.id))) {
      throw new PalmarisError("proof-needed", advice);
    }
  }

  fresh(proof: Proof | undefined, now = Date.now()) {
    const issued = proof && this.#issued.get(proof);
    return issued && Math.abs(now - issued.time) < PROOF_LIFE ? issued : undefined;
  }
}
