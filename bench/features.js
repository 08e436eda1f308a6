// Times every feature but the camera, by the wall clock and on synthetic inputs.
//
// `npm run bench:features -- gallery lessons` takes only those groups. A gallery's SDK times are from Chromium. The
// SDK's other times are from Node, whose clock is fine enough for a single comparison.

import assert from "node:assert";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { Engine } from "../lib/index.js";
import { launchOptions } from "../scripts/chromium.js";
import { App } from "../tests/browser/app.js";
import { serve } from "../tests/browser/site.js";
import { command, drawInputs, drawPatches, drawPeople, FOLDER, path, SECRET } from "./feature-inputs.js";
import { strangers } from "./gallery.js";

const WAYS = { cli: "Command line", sdk: "SDK", page: "Page" };

async function time(...steps) {
  const start = performance.now();
  for (const step of steps) await step();
  return performance.now() - start;
}

const cli = (line) => () => time(() => command(line));
const bytes = (name) => readFileSync(path(name));
const shown = (page, selector, text) => () => page.locator(selector).getByText(text).waitFor();

/** Each calls `row` with a feature, an input, and for each way to use it a function that gives the milliseconds. */
const GROUPS = {
  async methods({ row, engine }) {
    drawPeople(32);
    for (const { name } of JSON.parse(command("methods --json")).methods.filter(({ name }) => name !== "palm")) {
      const line = `eval @32 --method ${name} --enrol 2 --json`;
      const reports = [JSON.parse(command(line, { RAYON_NUM_THREADS: "1" })), await evaluate(engine, 32, [name])];
      const [native, wasm] = reports.map(({ methods }) => methods[name].times);
      await row(`\`${name}\``, "one image", { cli: () => native.extract_ms, sdk: () => wasm.extract_ms });
      await row(`\`${name}\``, "one comparison", { cli: () => native.compare_ms, sdk: () => wasm.compare_ms });
    }
  },

  async evaluation({ row, engine, page, site }) {
    const methods = ["widths", "msift", "appearance-ica"];
    for (const count of [32, 240]) {
      drawPeople(count);
      await row(`\`eval\` of ${methods.join(", ")}`, `${count} images`, {
        cli: cli(`eval @${count} --method ${methods} --enrol 2 --out @report`),
        sdk: () => time(() => evaluate(engine, count, methods)),
        page: () => inLab(page, site, `${count}`, methods, "hand"),
      });
      const train = `train @${count} --method ${methods} --out @${count}.model`;
      await row("`train` of the same", `${count} images`, { cli: cli(train) });
    }
    drawPatches();
    await row("`eval` of olof", "3,000 patches, 720,000 comparisons", {
      cli: cli("eval @3000 --method olof --input patch --enrol 2 --out @report"),
      page: () => inLab(page, site, "3000", ["olof"], "patch"),
    });
  },

  async synth({ row, engine }) {
    const sdk = () => time(() => engine.call("samplePhoto", 1, false, 1));
    await row("`synth`", "one person's picture", { cli: cli("synth image @drawn.png"), sdk });
    await row("`synth`", "a clip of 120 frames", { cli: cli("synth clip @drawn.y4m --fps 30") });
  },

  async thermal({ row, engine, page, site }) {
    const settled = () => page.locator("#figures[aria-busy=false]").waitFor();
    await page.goto(`${site.url}thermal.html`).then(settled);
    for (const size of ["640x480", "2560x1920"]) {
      const [photo, thermal] = ["", "-thermal"].map((end) => `${size}/001-right-1-1${end}.png`);
      await row("A thermal pair, with its pictures", `${size} photo`, {
        cli: cli(`inspect @${photo} --thermal @${thermal} --out @stages`),
        sdk: () => time(() => engine.call("classroom.examineThermal", bytes(thermal), bytes(photo))),
        page: () => time(() => page.locator("#chosen").setInputFiles([photo, thermal].map(path)), settled),
      });
    }
  },

  async gallery({ row, page, site }) {
    const app = await App.open(page, site.url);
    const sdk = (script, file) => () => onGallery(page, script, file);
    const press = (button, name, photo, expected) =>
      time(async () => assert.match(await app.press(button, { name, photos: path(photo) }), expected));
    const verify = (photo) => ({
      cli: cli(`verify owner @${photo}`),
      sdk: () => app.reload().then(sdk("(await gallery.verify('owner', { source })).matched.id", photo)),
      page: () => app.reload().then(() => press("Verify", "owner", photo, /^Verified/)),
    });
    const empty = sdk("await gallery.deleteEverything()");
    const inDialog = async (button, action, fields, file) => {
      await app.button(button).click();
      if (file) await app.dialog.getByLabel("Exported file").setInputFiles(path(file));
      return time(() => app.answer(action, fields), shown(page, "#keeping-news", `${button}ed`));
    };
    for (const count of [10_000, 10]) {
      const [hands, file] = [`${count.toLocaleString("en")} hands`, `${count}.age`];
      // The page's dialogs only call the SDK, and a second round of 500 MB would take too long.
      const ifFew = (way) => (count === 10 ? way : undefined);
      writeFileSync(path("gallery"), strangers(count - 1));
      command("enrol owner @person-1.jpg");
      command(`export @${file}`);
      await empty();
      await row("Import", hands, {
        cli: cli(`import @${file} --gallery @imported-${count}`),
        sdk: sdk(`await gallery.import(source, "${SECRET}")`, file),
        page: ifFew(() => empty().then(() => inDialog("Import", "Add its hands", { Passphrase: SECRET }, file))),
      });
      await row("Open and list", hands, {
        cli: cli("list"),
        sdk: sdk("gallery.lock(); await gallery.list()"),
        page: () => time(() => app.reload(), shown(page, "#hands li >> nth=0", "Delete")),
      });
      await row("Verify a photo, from a cold start", hands, verify("640x480.jpg"));
      await onGallery(page, "window.proof = await gallery.verify('owner', { source })", "640x480.jpg");
      await row("Export", hands, {
        cli: cli(`export @again-${file}`),
        sdk: sdk(`await gallery.export("${SECRET}", { proof })`),
        page: ifFew(() => inDialog("Export", "Save the file", { Passphrase: SECRET, "The same again": SECRET })),
      });
      await row("Enrol a photo", hands, {
        cli: cli("enrol new @person-2.jpg"),
        sdk: sdk("window.added = await gallery.enrol('new', { source })", "person-2.jpg"),
        page: () => press("Enrol", "other", "person-4.jpg", /^Enrolled/),
      });
      await row("Delete", hands, { cli: cli("delete new"), sdk: sdk("await gallery.delete(added.hand.id)") });
    }
    await row("Verify a photo, from a cold start", "12 megapixels", verify("4000x3000.jpg"));
    await onGallery(page, "await gallery.enrol('new', { source, method: 'shape-ica' })", "person-2.jpg");
    await row("Compare by a method that first trains on synthetic people", "shape-ica", {
      cli: cli("compare @person-2.jpg @person-2.jpg --method shape-ica --accept-resemblance"),
      sdk: sdk("await gallery.verify('new', { source })", "person-2.jpg"),
    });
  },

  async lessons({ row, page, site }) {
    await page.goto(`${site.url}learn.html#none`);
    for (const id of await page.locator("#contents a").evaluateAll((links) => links.map(({ hash }) => hash))) {
      const settled = `body:has([aria-current][href="${id}"]):not(:has(.figure:not([aria-busy=false])))`;
      const open = () => page.goto(`${site.url}learn.html${id}`).then(() => page.locator(settled).waitFor());
      await row(`Lesson ${id}`, "opening it, after those before", { page: () => time(open) });
      await row(`Lesson ${id}`, "its slowest slider", { page: () => page.evaluate(slowestSlider) });
    }
  },
};

/** Evaluates a folder of `synth people` through the engine's own calls. */
async function evaluate(engine, folder, methods) {
  const manifest = await engine.call("folderManifest", [], bytes(`${folder}/manifest.csv`));
  const experiment = { manifest, methods, sweeps: [], input: "hand", protocol: "first", enrol: 2 };
  const { references, probes } = await engine.call("lab.begin", experiment);
  const features = (entry) => engine.call("lab.extract", bytes(`${folder}/${manifest.entries[entry].path}`));
  for (const entry of references) await engine.call("lab.addReference", entry, await features(entry));
  while ((await engine.call("lab.prepare")) !== undefined);
  for (const entry of probes)
    await engine.call("lab.addScores", await engine.call("lab.score", entry, await features(entry)));
  return JSON.parse(await engine.call("lab.report", true));
}

/** Times a script that has the first page's `gallery`, and a file as `source`. */
async function onGallery(page, script, file) {
  await page.evaluate(`window.given ?? document.body.insertAdjacentHTML("beforeend", "<input type=file id=given>")`);
  await page.setInputFiles("#given", file ? path(file) : []);
  return page.evaluate(`(async () => {
    const [{ gallery }, [source], start] = [document.querySelector("palmaris-capture"), given.files, performance.now()];
    ${script};
    return performance.now() - start;
  })()`);
}

async function inLab(page, site, folder, methods, input) {
  await page.goto(`${site.url}lab.html`);
  await page.locator("#run:enabled").waitFor();
  await page.locator("#files").setInputFiles(path(folder));
  await page.getByLabel("The images show").selectOption(input);
  for (const box of await page.locator("#methods [type=checkbox][value]").all()) {
    await box.setChecked(methods.includes(await box.getAttribute("value")));
  }
  // On a slow machine, the Lab asks before a long run.
  const agree = page.getByRole("button", { name: /^(Start|Compare all)$/ });
  const begun = async () => {
    await agree.or(page.locator("#status", { hasText: /in all|^Done/ })).waitFor();
    if (await agree.isVisible()) await agree.click();
  };
  return time(() => page.locator("#run").click(), begun, shown(page, "#status", /^Done/));
}

/** In the page: moves each slider a step three times, and gives the highest of their medians. */
async function slowestSlider() {
  let slowest = 0;
  for (const slider of document.querySelectorAll(".figure [type=range]")) {
    const [figure, times] = [slider.closest(".figure"), []];
    for (const steps of slider.value === slider.max ? [-1, -1, -1] : [1, -1, 1]) {
      const start = performance.now();
      slider.stepUp(steps);
      slider.dispatchEvent(new Event("input"));
      while (figure.ariaBusy === "true") await new Promise((resolve) => setTimeout(resolve));
      times.push(performance.now() - start);
    }
    slowest = Math.max(slowest, times.sort((a, b) => a - b)[1]);
  }
  return slowest;
}

/** Gives `{ feature, input, cli, sdk, page }` for each row, in milliseconds. */
export async function measureFeatures(groups = []) {
  drawInputs();
  // With a profile, the gallery is on the disk, as a visitor's is.
  const launch = chromium.launchPersistentContext(path("profile"), { ...launchOptions(), serviceWorkers: "block" });
  const [browser, engine, site] = await Promise.all([launch, Engine.start("full"), serve()]);
  try {
    const [page] = await Promise.all([browser.newPage(), engine.loadNetworks()]);
    page.setDefaultTimeout(180_000);
    const results = [];
    async function row(feature, input, ways) {
      const result = { feature, input };
      for (const way of Object.keys(WAYS)) result[way] = await ways[way]?.();
      results.push(result);
      console.error(featureTable([result]).split("\n").at(-1));
    }
    for (const name of groups.length ? groups : Object.keys(GROUPS)) await GROUPS[name]({ row, engine, page, site });
    return results;
  } finally {
    for (const open of [engine, site, browser]) await open.close();
    rmSync(FOLDER, { recursive: true });
  }
}

/** The results in Markdown. Given the milliseconds of the peer's frame, it has each time in those frames too. */
export function featureTable(results, frame) {
  const short = (number) => Number(number.toPrecision(2)).toLocaleString("en", { maximumFractionDigits: 7 });
  const cell = (ms) =>
    ms ? `${ms < 1000 ? `${short(ms)} ms` : `${short(ms / 1000)} s`}${frame ? ` (${short(ms / frame)})` : ""}` : "";
  const lines = results.map((row) => [row.feature, row.input, ...Object.keys(WAYS).map((way) => cell(row[way]))]);
  const head = ["Feature", "Input", ...Object.values(WAYS)];
  return [head, head.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  console.log(featureTable(await measureFeatures(process.argv.slice(2))));
}
