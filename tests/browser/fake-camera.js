// A canvas stream in place of the camera. All here only evaluates in the page, so it serves both browsers' drivers.

import { readFileSync } from "node:fs";

/** Gives the page a camera that shows pictures, by their names. It starts with the first. */
export function fakeCamera(page, pictures) {
  const encoded = Object.entries(pictures).map(([name, file]) => [name, readFileSync(file, "base64")]);
  return page.evaluate(async (encoded) => {
    window.fakeCamera ??= { streams: [], asked: [] };
    const camera = Object.assign(window.fakeCamera, { showing: encoded[0][0], pictures: {} });
    for (const [name, text] of encoded) {
      const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
      camera.pictures[name] = await createImageBitmap(new Blob([bytes]));
    }
    navigator.mediaDevices.getUserMedia = async (constraints) => {
      const canvas = document.createElement("canvas");
      const draw = () => {
        const picture = camera.pictures[camera.showing];
        if (!picture) return;
        if (canvas.width !== picture.width) Object.assign(canvas, { width: picture.width, height: picture.height });
        canvas.getContext("2d").drawImage(picture, 0, 0);
      };
      draw();
      const stream = canvas.captureStream();
      const timer = setInterval(() => (stream.active ? draw() : clearInterval(timer)), 66);
      camera.streams.push(stream);
      camera.asked.push(constraints.video);
      return stream;
    };
  }, encoded);
}

/** A page with a gallery, before such a camera. */
export class Filmed {
  constructor(page) {
    this.page = page;
  }

  /** Runs `work(gallery, value)` in the page, on the SDK's gallery that the page uses. */
  async withGallery(work, value) {
    const gallery = await this.page.evaluateHandle(() => document.querySelector("palmaris-capture").gallery);
    return gallery.evaluate(work, value);
  }

  async useCamera(pictures) {
    await fakeCamera(this.page, pictures);
    await this.page.evaluate(() => document.querySelector("#sources [value=camera]")?.click());
  }

  /** A camera before which person 1 makes every pose that is asked for. */
  async useObedientCamera() {
    await this.withGallery(async (gallery) => {
      const { fakeCamera } = await import("/lib/testing.js");
      window.fakeCamera ??= { streams: [], asked: [] };
      window.posesAsked = new Set();
      gallery.on("guidance", ({ pose }) => pose && window.posesAsked.add(pose));
      navigator.mediaDevices.getUserMedia = async () => {
        const stream = await fakeCamera(gallery, { shot: 2 });
        window.fakeCamera.streams.push(stream);
        return stream;
      };
      document.querySelector("#sources [value=camera]")?.click();
    });
  }

  /** Puts the page's clock forward after every frame, so that what a capture waits out takes few of them. */
  hurry(milliseconds = 200) {
    return this.withGallery((gallery, milliseconds) => {
      let skipped = 0;
      const now = performance.now.bind(performance);
      performance.now = () => now() + skipped;
      gallery.on("guidance", ({ pose, instruction }) => {
        // A hand that obeys takes some frames over each movement, and those must not add up to a wrong answer.
        if (!(window.posesAsked && (pose || instruction === "open-hand"))) skipped += milliseconds;
      });
    }, milliseconds);
  }

  show(name) {
    return this.page.evaluate((showing) => Object.assign(window.fakeCamera, { showing }) && undefined, name);
  }

  cameraIsOn() {
    return this.page.evaluate(() => window.fakeCamera.streams.some((stream) => stream.active));
  }
}
