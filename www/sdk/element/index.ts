// <palmaris-capture>: the live view, and with a `mode` also the button that starts a capture and its result.

import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import {
  type Enrolled,
  type EnrolOptions,
  type ErrorCode,
  type Gallery,
  type Guidance,
  type Outcome,
  openGallery,
  PalmarisError,
  type Pose,
  type RecogniseOptions,
  TEXTS,
  type Texts,
} from "..";
import { overlay, posePicture } from "./pictures";
import { styles } from "./styles";

export { posePicture };

const MODES = ["enrol", "verify", "identify"] as const;

export class PalmarisCapture extends LitElement {
  static override styles = styles;
  static override properties = {
    mode: {},
    name: {},
    gallery: {},
    assets: {},
    noMovementCheck: { type: Boolean, attribute: "no-movement-check" },
    texts: { type: Object },
    options: { attribute: false },
    stream: { state: true },
    guidance: { state: true },
    running: { state: true },
    result: { state: true },
  };

  /** Without one, the element only shows the captures that a script runs on its `gallery`. */
  declare mode?: (typeof MODES)[number];
  declare name?: string;
  /** An open gallery, or the name of one for the element to open and close. */
  declare gallery?: Gallery | string | null;
  declare assets?: string;
  declare noMovementCheck?: boolean;
  /** Replaces any of `TEXTS`, and the message of any error by its code. */
  declare texts?: Partial<Texts & Record<ErrorCode, string>>;
  /** More options for the capture, such as a `proof` or `skipPoses`. */
  declare options?: EnrolOptions & RecogniseOptions;

  declare private stream?: MediaStream;
  declare private guidance?: Guidance;
  declare private running?: AbortController;
  declare private result?: string;
  /** Whether the hand was in the right half of the frame when the pose was asked for. */
  #handOnRight = false;
  #unlisten: (() => void)[] = [];

  /** Runs the capture, as the button does. It ends with a `palmaris-result` or a `palmaris-error` event. */
  async start() {
    if (this.running) return;
    this.running = new AbortController();
    this.result = "";
    const given = typeof this.gallery === "object" ? this.gallery : undefined;
    let own: Gallery | undefined;
    let event: CustomEvent;
    try {
      const mode = this.mode ?? "verify";
      if (!MODES.includes(mode)) throw new PalmarisError("invalid", `The mode must be one of: ${MODES.join(", ")}.`);
      own = given
        ? undefined
        : await openGallery((this.gallery as string | null) ?? undefined, { assets: this.assets });
      const gallery = (given ?? own) as Gallery;
      this.#listen(gallery);
      const signal = AbortSignal.any([this.running.signal, this.options?.signal ?? []].flat());
      const options = { movementCheck: !this.noMovementCheck, ...this.options, signal };
      const result = await (mode === "identify" ? gallery.identify(options) : gallery[mode](this.name ?? "", options));
      this.result = this.#describe(result);
      event = new CustomEvent("palmaris-result", { detail: result, bubbles: true });
    } catch (cause) {
      const error = cause as PalmarisError;
      this.result = this.texts?.[error.code] ?? error.message;
      event = new CustomEvent("palmaris-error", { detail: error, bubbles: true });
    }
    own?.close();
    this.running = undefined;
    this.dispatchEvent(event);
  }

  cancel() {
    this.running?.abort();
  }

  override connectedCallback() {
    super.connectedCallback();
    this.#listen(this.gallery);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.cancel();
    this.#listen();
    this.stream = this.guidance = undefined;
  }

  protected override willUpdate(changed: PropertyValues) {
    const knuckle = this.guidance?.joints[9];
    if (knuckle && !(changed.get("guidance") ?? this.guidance)?.pose) this.#handOnRight = knuckle[0] > 0.5;
    if (changed.has("gallery") && !this.running) this.#listen(this.gallery);
  }

  protected override render(): TemplateResult {
    const { stream, guidance, mode, running } = this;
    const video = this.renderRoot.querySelector("video");
    // People expect a camera that faces them to act as a mirror.
    const mirrored = stream?.getVideoTracks()[0]?.getSettings().facingMode !== "environment";
    const again = guidance?.instruction === "slower" ? html`<small>${this.#text("slower")}</small>` : nothing;
    return html`
      <div class="stage" part="stage">
        <slot ?hidden=${!!stream}>${posePicture("open")}</slot>
        <div class="view ${mirrored ? "mirrored" : ""}" ?hidden=${!stream}>
          <video autoplay playsinline .muted=${true} .srcObject=${guard([stream], () => stream ?? null)} aria-hidden="true"></video>
          ${guidance && video ? overlay(guidance, video.videoWidth, video.videoHeight) : nothing}
        </div>
        ${guidance?.joints.length === 0 && !guidance.pose ? html`<div class="ghost">${posePicture("open")}</div>` : nothing}
        ${guidance?.pose ? this.#movement(guidance.pose, mirrored) : nothing}
        <div class="sign" part="sign" ?hidden=${!stream && !running}>
          <p aria-live="polite">${this.#text(guidance?.pose ?? guidance?.instruction ?? "loading")}${again}</p>
          <progress aria-label=${this.#text("progress")} .value=${guidance?.progress ?? 0}></progress>
        </div>
      </div>
      ${
        mode
          ? html`<div class="controls">
              <button part="button" @click=${running ? this.cancel : this.start}>
                ${this.#text(running ? "cancel" : mode) ?? mode}
              </button>
              <p role="status" part="status">${this.result}</p>
            </div>`
          : nothing
      }
    `;
  }

  /** It stands in the corner that is further from the hand. */
  #movement(pose: Pose, mirrored: boolean): TemplateResult {
    const moving = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const side = this.#handOnRight === mirrored ? "" : "left";
    return html`<div class="pose ${side}" part="pose">${posePicture(pose, moving)}</div>`;
  }

  #listen(gallery?: Gallery | string | null) {
    for (const stop of this.#unlisten.splice(0)) stop();
    if (!gallery || typeof gallery === "string") return;
    this.#unlisten = [
      gallery.on("camera", (stream) => Object.assign(this, { stream, guidance: undefined })),
      gallery.on("guidance", (guidance) => Object.assign(this, { guidance })),
    ];
  }

  #text(key: keyof Texts): string {
    return this.texts?.[key] ?? TEXTS[key];
  }

  #describe(result: Enrolled | Outcome): string {
    if ("hand" in result) return `${this.#text("enrolled")}: ${result.hand.name}.`;
    const { matched, fault, liveness } = result;
    const [yes, no] =
      this.mode === "identify" ? (["identified", "not-recognised"] as const) : (["verified", "not-verified"] as const);
    const note = fault ?? (matched && liveness === "not-checked" ? liveness : undefined);
    return `${matched ? `${this.#text(yes)}: ${matched.name}` : this.#text(no)}. ${note ? this.#text(note) : ""}`;
  }
}

// A second copy of the package on one page must not throw.
if (!customElements.get("palmaris-capture")) customElements.define("palmaris-capture", PalmarisCapture);

declare global {
  interface HTMLElementTagNameMap {
    "palmaris-capture": PalmarisCapture;
  }
  interface GlobalEventHandlersEventMap {
    "palmaris-result": CustomEvent<Enrolled | Outcome>;
    "palmaris-error": CustomEvent<PalmarisError>;
  }
}
