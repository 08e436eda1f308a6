// Evidence that the person asking for a change may make it.

import type { Authority, Outcome } from "../../pkg/core";

/** A matching outcome of `verify` or `identify`, or what `unlock` returned. A copy of one is not a proof. */
export type Proof = Outcome | { readonly unlocked: true };

/** In milliseconds: long enough to type a passphrase, and short enough that the person is still there. */
export const PROOF_LIFE = 120_000;

/** Which objects are proofs, and until when. What an authority allows is for the engine to say. */
export class Proofs {
  readonly #issued = new WeakMap<Proof, { authority: Authority; time: number }>();

  issue<P extends Proof>(proof: P, authority: Authority): P {
    this.#issued.set(proof, { authority, time: Date.now() });
    return proof;
  }

  authorityOf(proof: Proof | undefined): Authority {
    const issued = proof && this.#issued.get(proof);
    return issued && Math.abs(Date.now() - issued.time) < PROOF_LIFE ? issued.authority : "nobody";
  }
}
