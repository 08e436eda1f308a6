// A figure on the page: its controls go to the engine, and its panels show what comes back.

import { html, nothing, render } from "lit";
import { live } from "lit/directives/live.js";
import type { Scene } from "palmaris";
import { picture } from "../figures/picture";
import type { Choice, Figure, Slider, View } from "./chapter";
import type { Room } from "./room";

const PLAY_MS = 2200;
const ONE_PHOTO = "There is only one picture of your hand, so the second is a bent copy. A real one would score lower.";

export class LiveFigure {
  readonly element = document.createElement("div");
  readonly #values: Record<string, number>;
  #shown?: { scene: Scene; values: Record<string, number> };
  #progress?: number;
  #problem = "";
  #stale = false;
  #busy = false;
  #playing = 0;

  constructor(
    private readonly figure: Figure,
    private readonly room: Room,
  ) {
    this.#values = Object.fromEntries(Object.entries(figure.controls).map(([name, { value }]) => [name, value ?? 0]));
    Object.assign(this.element, { className: "card figure", id: `figure-${figure.name}` });
  }

  /** Asks for one scene at a time, so a slow engine skips values and never falls behind the pointer. */
  async refresh() {
    this.#stale = true;
    if (this.#busy) return this.#draw();
    this.#busy = true;
    while (this.#stale && this.element.isConnected) {
      this.#stale = false;
      this.#draw();
      const values = { ...this.#values };
      try {
        const scene = await this.room.scene(this.figure.name, values);
        this.#progress = scene.waiting;
        this.#problem = "";
        if (scene.waiting === undefined) this.#shown = { scene, values };
        else this.#stale = true;
      } catch (error) {
        this.#problem = (error as Error).message;
      }
    }
    this.#busy = false;
    this.#draw();
  }

  /** Drops the pictures of a hand that is no longer the chosen one. */
  forget() {
    this.#shown = undefined;
    this.#draw();
  }

  #set(name: string, value: number) {
    const control = this.figure.controls[name];
    const [min, max, step] = control && "range" in control ? control.range : [0, value, 1];
    const held = Number((Math.round(Math.min(Math.max(value, min), max) / step) * step).toFixed(4));
    if (held === this.#values[name]) return;
    this.#values[name] = held;
    this.refresh();
  }

  #play(name: string, [min, max]: Slider["range"]) {
    cancelAnimationFrame(this.#playing);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches)
      return this.#set(name, this.#values[name] === max ? min : max);
    const start = performance.now();
    const step = () => {
      const share = Math.min((performance.now() - start) / PLAY_MS, 1);
      this.#set(name, min + (max - min) * (0.5 - Math.cos(Math.PI * share) / 2));
      if (share < 1) this.#playing = requestAnimationFrame(step);
    };
    step();
  }

  #slider(name: string, { label, range, format = String, play }: Slider) {
    const [value, id] = [this.#values[name] ?? 0, `${this.figure.name}-${name}`];
    const moved = (event: Event) => {
      cancelAnimationFrame(this.#playing);
      this.#set(name, (event.target as HTMLInputElement).valueAsNumber);
    };
    return html`<div class="slider">
      <label for=${id}>${label}</label><span aria-hidden="true">${format(value)}</span>
      <div>
        ${play ? html`<button type="button" class="small" @click=${() => this.#play(name, range)}>Play</button>` : nothing}
        <input id=${id} type="range" min=${range[0]} max=${range[1]} step=${range[2]} .value=${live(`${value}`)}
          aria-valuetext=${format(value)} @input=${moved} />
      </div>
    </div>`;
  }

  #choice(name: string, { label, options }: Choice) {
    const option = (text: string, index: number) =>
      html`<label class="choice"><input type="radio" name="${this.figure.name}-${name}"
        .checked=${this.#values[name] === index} @change=${() => this.#set(name, index)} />${text}</label>`;
    return html`<fieldset><legend>${label}</legend><div class="segments">${options.map(option)}</div></fieldset>`;
  }

  #view(): View | undefined {
    if (!this.#shown) return undefined;
    const { scene, values } = this.#shown;
    return {
      scene,
      picture: (key, ...rest) =>
        picture(
          scene.pictures.find((it) => it.key === key),
          ...rest,
        ),
      series: (name) => scene.series[name] ?? [],
      number: (name) => scene.numbers[name] ?? Number.NaN,
      value: (name) => values[name] ?? 0,
      set: (name, value) => this.#set(name, value),
    };
  }

  #draw() {
    const { figure } = this;
    const view = this.#view();
    const controls = Object.entries(figure.controls).map(([name, control]) => {
      if (control.poses && this.room.showsPhoto) return nothing;
      return "range" in control ? this.#slider(name, control) : this.#choice(name, control);
    });
    const [drawing, done] = [this.#progress !== undefined && this.#progress < 1, this.#progress ?? 0];
    const waiting = html`<div class="waiting">
      <p class="note">${drawing ? "Drawing twenty synthetic people…" : "Working it out…"}</p>
      ${drawing ? html`<progress aria-label="People drawn" .value=${done}></progress>` : nothing}
    </div>`;
    this.element.ariaBusy = `${this.#busy}`;
    render(
      html`${view ? html`<div class="panels ${figure.layout}">${figure.panels(view)}</div>` : this.#problem ? nothing : waiting}
        <div class="controls">${controls}</div>
        <p class="says ${this.#problem ? "error" : ""}" role="status">${this.#problem || (view && figure.says(view))}</p>
        ${figure.again && this.room.showsPhoto ? html`<p class="note">${ONE_PHOTO}</p>` : nothing}`,
      this.element,
    );
  }
}
