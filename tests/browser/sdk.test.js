// The parts of the SDK that the page itself does not use.

import { expect, test } from "./app.js";
import { photo } from "./hands.js";

test("the element verifies by itself, in its own gallery and with replaced texts", async ({ app, page }) => {
  await app.enrolPhoto("Me");
  await app.useCamera({ open: photo({ shot: 2 }) });
  await page.evaluate(() => {
    document.body.innerHTML = `<palmaris-capture mode="verify" name="Me" gallery="other" no-movement-check
      texts='{"verify": "Prüfen", "verified": "Bestätigt", "unknown-name": "Unbekannt"}'></palmaris-capture>`;
    window.events = [];
    for (const type of ["palmaris-result", "palmaris-error"]) {
      addEventListener(type, ({ detail }) => window.events.push(detail.code ?? detail));
    }
  });
  await app.button("Prüfen").click();
  await expect(app.status).toHaveText("Unbekannt");
  await page.locator("palmaris-capture").evaluate((element) => element.removeAttribute("gallery"));
  await app.button("Prüfen").click();
  await expect(app.status).toHaveText("Bestätigt: Me. Liveness was not checked.");
  expect(await page.evaluate(() => window.events)).toMatchObject([
    "unknown-name",
    { matched: { id: expect.stringMatching(/^[0-9a-f]{32}$/) }, method: "palm", liveness: "not-checked" },
  ]);
  expect(await app.cameraIsOn()).toBe(false);
});

test("a capture takes a caller's stream, runs one at a time, aborts, and ends with its gallery", async ({
  app,
  page,
}) => {
  await app.useCamera({ fist: photo({ pose: "fist" }) });
  const seen = await app.withGallery(async (gallery) => {
    const source = await navigator.mediaDevices.getUserMedia({});
    const code = (work) => work.catch((error) => error.code);
    const guided = () => new Promise((resolve) => gallery.on("guidance", resolve));
    const controller = new AbortController();
    const first = code(gallery.enrol("Me", { source, signal: controller.signal }));
    const second = await code(gallery.enrol("Me", { source }));
    const { instruction, joints } = await guided();
    controller.abort();
    const codes = [second, await first];
    const third = code(gallery.enrol("Me", { source }));
    await guided();
    gallery.close();
    return [instruction, joints.length, ...codes, await third, await code(gallery.list()), source.active];
  });
  expect(seen).toEqual(["open-hand", 21, "busy", "aborted", "closed", "closed", true]);
  await expect.poll(() => page.workers().length).toBe(0);
  await expect(page.locator("palmaris-capture video")).toBeHidden();
});

test("a missing name, a misspelt mode and a caller's signal each end in their own error", async ({ app }) => {
  const codes = await app.withGallery(async (gallery) => {
    const start = (properties) =>
      new Promise((resolve) => {
        const element = Object.assign(document.createElement("palmaris-capture"), { gallery, name: "Me" }, properties);
        element.addEventListener("palmaris-error", ({ detail }) => resolve(detail.code));
        element.start();
      });
    return [
      await gallery.verify(undefined).catch(({ code }) => code),
      await start({ mode: "enroll" }),
      await start({ mode: "enrol", options: { signal: AbortSignal.abort() } }),
    ];
  });
  expect(codes).toEqual(["invalid", "invalid", "aborted"]);
});

test("a copy of an outcome, or one two minutes old, is no proof", async ({ app, context }) => {
  await app.enrolPhoto("Me");
  const tryWith = (choose) =>
    app.withGallery(
      (gallery, copy) =>
        gallery.setLock(undefined, { proof: copy ? { ...window.proof } : window.proof }).then(
          () => "allowed",
          ({ code }) => code,
        ),
      choose === "copy",
    );
  await app.withGallery(async (gallery) => {
    window.proof = await gallery.verify("Me", { source: document.querySelector("#thumbnails img") });
  });
  expect([await tryWith("copy"), await tryWith("original")]).toEqual(["proof-needed", "allowed"]);
  await context.clock.setFixedTime(Date.now() + 121_000);
  expect(await tryWith("original")).toBe("proof-needed");
});

test("many attempts and frames leave memory flat", async ({ app, page }) => {
  // PALMARIS_ATTEMPTS=200 makes it over 10,000 frames, and takes some minutes.
  const attempts = Number(process.env.PALMARIS_ATTEMPTS ?? 16);
  test.setTimeout(60_000 + attempts * 10_000);
  await app.enrolPhoto("Me");
  await app.useCamera({ open: photo({ shot: 2 }) });
  await app.withGallery((gallery) => {
    // Frames come as fast as they are taken, on a clock that makes each attempt last for fifty of them.
    window.frameCount = 0;
    performance.now = () => window.frameCount * 2.4;
    HTMLVideoElement.prototype.requestVideoFrameCallback = (callback) => setTimeout(callback);
    gallery.on("guidance", () => window.frameCount++);
  });
  const session = await page.context().newCDPSession(page);
  async function after(count) {
    const wasm = await app.withGallery(async (gallery, count) => {
      for (let attempt = 0; attempt < count; attempt++) {
        const options = { movementCheck: false };
        if (!(await (attempt % 2 ? gallery.identify(options) : gallery.verify("Me", options))).matched)
          throw new Error("no match");
      }
      window.fakeCamera.streams.length = 0;
      return gallery.memory();
    }, count);
    await page.waitForTimeout(500);
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize } = await session.send("Runtime.getHeapUsage");
    return { wasm, heap: usedSize, ...(await session.send("Memory.getDOMCounters")) };
  }
  const [warm, end] = [await after(4), await after(attempts)];
  const frames = await page.evaluate(() => window.frameCount);
  if (process.env.PALMARIS_ATTEMPTS) console.log({ frames, warm, end });
  expect(frames).toBeGreaterThan(attempts * 50);
  // Less than one frame's pixels.
  expect(end.wasm - warm.wasm).toBeLessThan(900_000);
  expect(end.heap - warm.heap).toBeLessThan(900_000);
  for (const counter of ["nodes", "jsEventListeners"]) expect(end[counter] - warm[counter]).toBeLessThan(attempts / 2);
});

test("a call cannot loosen a strict gallery, and a lenient match is no proof", async ({ app }) => {
  await app.enrolPhoto("Me", 2);
  await app.press("Identify", { photos: photo({ shot: 2 }) });
  const seen = await app.withGallery(async (gallery) => {
    const source = document.querySelector("#thumbnails img");
    const strict = new gallery.constructor("default", { falseMatchRate: 1e-6 });
    const thresholds = [];
    for (const falseMatchRate of [undefined, 0.5, 1e-7]) {
      thresholds.push((await strict.verify("Me", { source, falseMatchRate })).threshold);
    }
    const proof = await gallery.verify("Me", { source, falseMatchRate: 0.99999 });
    const uses = [() => gallery.addRoom(proof), () => gallery.export("long enough", { proof })];
    const codes = [];
    for (const use of uses) codes.push(await use().catch(({ code }) => code));
    return [thresholds, proof.matched?.name, codes];
  });
  expect(seen).toEqual([[60, 60, 70], "Me", ["proof-needed", "proof-needed"]]);
});
