// The engine behind the figures, and whose hand it shows. A photo is held only in the worker's memory.

import { Engine, type Scene } from "palmaris";

export class Room {
  person = 1;
  showsPhoto = false;
  #engine?: Promise<Engine>;

  async #start() {
    const engine = await Engine.start("full");
    await engine.loadNetworks().catch((error) => {
      engine.close();
      throw error;
    });
    await engine.call("classroom.person", this.person);
    return engine;
  }

  /** An engine that failed to start, or stopped, is started afresh by the next call. */
  async #use<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
    this.#engine ??= this.#start();
    let engine: Engine | undefined;
    try {
      engine = await this.#engine;
      return await work(engine);
    } finally {
      if (!engine?.alive) [this.#engine, this.showsPhoto] = [undefined, false];
    }
  }

  scene(figure: string, controls: Record<string, number>): Promise<Scene> {
    return this.#use((engine) => engine.call("classroom.scene", figure, controls));
  }

  /** From a photo, goes back to the synthetic person. From one of those, goes on to the next. */
  async chooseSynthetic() {
    if (!this.showsPhoto) this.person++;
    this.showsPhoto = false;
    await this.#use((engine) => engine.call("classroom.person", this.person));
  }

  async choosePhoto(file: Uint8Array) {
    await this.#use((engine) => engine.call("classroom.photo", file));
    this.showsPhoto = true;
  }
}
