// A class's hands, taken from the camera. The engine keeps their features in memory, and no picture.

import { html, nothing, render } from "lit";
import { age, type Engine, type Manifest, PalmarisError } from "palmaris";
import { takePhoto } from "../figures/photo";
import { ask } from "../site/dialog";
import { byId, counted, save } from "../site/dom";
import { bytes, type Data } from "./data";

/** Stands for this laptop in the device column, for as long as the page is open. */
const DEVICE = `laptop ${crypto.randomUUID().slice(0, 4)}`;

export class Collection {
  #manifest: Manifest = {};
  #unsaved = false;

  constructor(
    private readonly desk: Engine,
    /** Does some work, and shows what it says or why it failed. */
    private readonly report: (work: () => Promise<string | undefined>) => void,
  ) {
    addEventListener("beforeunload", (event) => this.#unsaved && event.preventDefault());
    this.#draw();
  }

  /** A copy, so that a run is not disturbed by hands that come or go meanwhile. */
  async data(): Promise<Data> {
    const manifest = this.#manifest;
    if (!manifest.entries?.length) throw new PalmarisError("invalid", "Add some hands first, or merge a collection.");
    const features = await Promise.all(
      manifest.entries.map((_, entry) => this.desk.call("collection.features", entry)),
    );
    return { manifest, features: async (_, entry) => features[entry] as Uint8Array };
  }

  async #changed() {
    this.#manifest = await this.desk.call("collection.manifest");
    this.#unsaved = Boolean(this.#manifest.entries?.length);
    this.#draw();
  }

  /** Consent is asked of each new name. `agreed` is one that has given it. */
  async #add(agreed?: string) {
    const body = html`<label class="field">A nickname that nobody else has<input name="name" required autocomplete="off" /></label>
      <p class="note">No picture is kept, but measurements of your hand are, and they can identify you. They stay in this
        tab unless the collection is exported. You may have them removed, and you may say no.</p>
      <label class="check"><input type="checkbox" name="consent" required />It is my hand, and I agree</label>`;
    const answer = async (form: FormData) => {
      await this.desk.call("nameKey", `${form.get("name")}`);
      return { name: `${form.get("name")}`, consent: form.has("consent") };
    };
    const person = agreed
      ? { name: agreed, consent: true }
      : await ask({ title: "Add your hand", body, actions: { Continue: answer } });
    if (!person) return undefined;
    await this.desk.loadNetworks();
    const participant = { ...person, session: new Date().toLocaleDateString("sv"), device: DEVICE };
    if (!(await takePhoto((file) => this.desk.call("collection.add", participant, file)))) return undefined;
    await this.#changed();
    return "Added. Take three or four shots of the same hand, and lower it between them.";
  }

  async #remove(name: string) {
    await this.desk.call("collection.remove", name);
    await this.#changed();
    return `Removed ${name}.`;
  }

  #export() {
    const body = html`<label class="field">A passphrase
      <input name="passphrase" type="password" required autocomplete="new-password" /></label>
      <label class="field">The same again<input name="again" type="password" required autocomplete="new-password" /></label>`;
    const write = async (form: FormData, signal: AbortSignal) => {
      if (form.get("passphrase") !== form.get("again")) throw new Error("The two passphrases differ. Type them again.");
      await this.desk.call("checkPassphrase", `${form.get("passphrase")}`);
      const file = await age("encrypt", await this.desk.call("collection.file"), `${form.get("passphrase")}`, signal);
      save(new Blob([file]), "collection.age");
      this.#unsaved = false;
      return "Exported.";
    };
    return ask({ title: "Export the collection", body, actions: { Export: write } });
  }

  #merge() {
    const body = html`<label class="field">An exported collection<input name="file" type="file" required /></label>
      <label class="field">Its passphrase<input name="passphrase" type="password" required autocomplete="off" /></label>`;
    const read = async (form: FormData, signal: AbortSignal) => {
      const plain = await age("decrypt", await bytes(form.get("file") as File), `${form.get("passphrase")}`, signal);
      const shared = await this.desk.call("collection.merge", plain);
      await this.#changed();
      return `Merged.${shared.length ? ` These nicknames were in both, and count as one hand each: ${shared.join(", ")}.` : ""}`;
    };
    return ask({ title: "Merge a collection", body, actions: { Merge: read } });
  }

  #draw() {
    const shots = new Map<string, number>();
    for (const { subject = "" } of this.#manifest.entries ?? []) shots.set(subject, (shots.get(subject) ?? 0) + 1);
    const button = (label: string, work: () => Promise<string | undefined>, name?: string) =>
      html`<button type="button" class="small" aria-label=${name ? `${label}: ${name}` : nothing}
        @click=${() => this.report(work)}>${label}</button>`;
    const row = ([name, count]: [string, number]) =>
      html`<li><span><bdi>${name}</bdi> <small class="note">${counted(count, "shot")}</small></span>
        ${button("Add a shot", () => this.#add(name), name)}${button("Remove", () => this.#remove(name), name)}</li>`;
    render(
      html`<p class="note">Collect hands from the camera, with each person’s consent. Only features are kept, for the methods
          that cannot be turned back into a picture, with their usual options. They are gone when this tab closes.</p>
        ${shots.size ? html`<ul class="sitters">${[...shots].map(row)}</ul>` : nothing}
        <div class="row">
          ${button("Add a person", () => this.#add())}${button("Merge", () => this.#merge())}
          ${shots.size ? button("Export", () => this.#export()) : nothing}
        </div>`,
      byId("class"),
    );
  }
}
