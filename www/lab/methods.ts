// The choice of methods, their options and their fusion, as the engine's registry lists them.

import { html, nothing, render } from "lit";
import type { Menu, MenuOption } from "palmaris";
import { byId } from "../site/dom";

const FIRST_CHOICE = ["palm", "widths", "contour-pca"];

export class Methods {
  readonly #chosen = new Set(FIRST_CHOICE);
  /** By `method:option`, or `:option` for the fusion. */
  readonly #values = new Map<string, string>();
  #fused = false;
  #collected = false;

  constructor(private readonly menu: Menu) {
    this.#draw();
  }

  /** A class's collection has the features of some methods only. */
  set collected(collected: boolean) {
    this.#collected = collected;
    this.#draw();
  }

  get #offered() {
    return this.menu.methods.filter(({ collected }) => collected || !this.#collected);
  }

  get #ticked() {
    return this.#offered.filter(({ name }) => this.#chosen.has(name));
  }

  /** As `palmaris eval` takes them. */
  get recipes(): string[] {
    const changes = (owner: string, options: MenuOption[]) =>
      options.map(({ name, default: usual }) => {
        const value = this.#values.get(`${owner}:${name}`) || usual;
        return value === usual ? "" : `:${name}=${value}`;
      });
    const parts = this.#ticked.map(({ name, options }) => name + changes(name, options).join(""));
    return this.#fused && parts.length > 1
      ? [...parts, parts.join("+") + changes("", this.menu.fusion).join("")]
      : parts;
  }

  #options(owner: string, options: MenuOption[]) {
    const field = ({ name, help, default: usual, allowed, choices }: MenuOption) => {
      const key = `${owner}:${name}`;
      const value = this.#values.get(key) ?? usual;
      const changed = (event: Event) => this.#values.set(key, (event.target as HTMLInputElement).value.trim());
      const control = choices.length
        ? html`<select @change=${changed}>${choices.map((it) => html`<option .selected=${it === value}>${it}</option>`)}</select>`
        : html`<input type="number" step="any" .value=${value} title=${allowed} @input=${changed} />`;
      return html`<label class="field">${name}${control}<small class="note">${help}</small></label>`;
    };
    const summary = `Options of ${owner || "the fusion"}`;
    return options.length
      ? html`<details><summary>${summary}</summary><div class="fields">${options.map(field)}</div></details>`
      : nothing;
  }

  #draw() {
    const tick = (name: string) => () => {
      if (!this.#chosen.delete(name)) this.#chosen.add(name);
      this.#draw();
    };
    const fuse = () => {
      this.#fused = !this.#fused;
      this.#draw();
    };
    const method = ({ name, summary, source }: Menu["methods"][number]) =>
      html`<label class="check" title=${source}>
        <input type="checkbox" value=${name} .checked=${this.#chosen.has(name)} @change=${tick(name)} />
        <span><b>${name}</b> <small class="note">${summary}</small></span>
      </label>`;
    const offered = this.#offered;
    render(
      html`<div class="catalogue">${this.menu.methods.map((it) => (offered.includes(it) ? method(it) : nothing))}</div>
        <div class="options">
          <label class="check">
            <input type="checkbox" .checked=${this.#fused} ?disabled=${this.#ticked.length < 2} @change=${fuse} />
            Also fuse the chosen methods
          </label>
          ${this.#fused ? this.#options("", this.menu.fusion) : nothing}
          ${this.menu.methods.map((it) => (this.#ticked.includes(it) ? this.#options(it.name, it.options) : nothing))}
        </div>`,
      byId("methods"),
    );
  }
}
