// The packed npm package, in projects outside the checkout.

import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { App, test as base, expect } from "./app.js";
import { serve } from "./site.js";

export { expect };

const manifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json")));

class Project {
  /** Installs as npm would, but offline: the package from its tarball, and what is declared from this checkout. */
  constructor(folder) {
    this.folder = folder;
    const { dependencies, devDependencies } = manifest(folder);
    const { palmaris, ...others } = { ...dependencies, ...devDependencies };
    const installed = this.path("node_modules/palmaris");
    mkdirSync(installed, { recursive: true });
    execFileSync("tar", ["-xzf", this.path(palmaris.replace("file:", "")), "--strip-components=1", "-C", installed]);
    for (const name of Object.keys({ ...others, ...manifest(installed).dependencies })) {
      mkdirSync(dirname(this.path("node_modules", name)), { recursive: true });
      symlinkSync(resolve("node_modules", name), this.path("node_modules", name), "junction");
    }
  }

  path = (...names) => join(this.folder, ...names);

  write(files) {
    for (const [name, contents] of Object.entries(files)) writeFileSync(this.path(name), contents);
  }

  /** What a command prints. It must end by itself, and well. The checkout's own tools are on its path. */
  run(command) {
    const env = { ...process.env, PATH: `${resolve("node_modules/.bin")}:${process.env.PATH}`, FORCE_COLOR: "0" };
    try {
      return execFileSync("sh", ["-c", command], { cwd: this.folder, env, encoding: "utf8", timeout: 120_000 });
    } catch (error) {
      throw new Error(`${error.message}\n${error.stdout}`);
    }
  }
}

/** Someone else's page, whose galleries are out of reach. */
class Visitor extends App {
  /** `work` gets a stand-in that hears the events of every gallery. */
  async withGallery(work, value) {
    const every = await this.page.evaluateHandle(() => ({
      on(type, listener) {
        const dispatch = EventTarget.prototype.dispatchEvent;
        let isOn = true;
        EventTarget.prototype.dispatchEvent = function (event) {
          if (isOn && event.type === type) listener(event.detail);
          return dispatch.call(this, event);
        };
        return () => (isOn = false);
      },
    }));
    return every.evaluate(work, value);
  }
}

export const test = base.extend({
  packed: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const folder = realpathSync(mkdtempSync(join(tmpdir(), "palmaris-")));
      // npm 10 runs `prepare` despite the flag, so it packs a copy whose scripts are gone.
      const copy = join(folder, "checkout");
      const { scripts: _, ...rest } = manifest(".");
      for (const file of rest.files) cpSync(file, join(copy, file), { recursive: true });
      writeFileSync(join(copy, "package.json"), JSON.stringify(rest));
      execFileSync("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder], { cwd: copy });
      await use(folder);
      rmSync(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  /** Makes a project with the package installed: a copy of an example, or else an empty one. */
  project: ({ packed }, use) =>
    use((example) => {
      mkdirSync(join(packed, "examples"), { recursive: true });
      const folder = mkdtempSync(join(packed, "examples/project-"));
      const filter = (file) => !/(node_modules|dist)$/.test(file);
      if (example) cpSync(`examples/${example}`, folder, { recursive: true, filter });
      else cpSync("examples/plain/package.json", join(folder, "package.json"));
      return new Project(folder);
    }),
  /** Opens an address, or serves a folder and opens that. The test fails if the page throws an error. */
  visit: async ({ page }, use) => {
    const [sites, errors] = [[], []];
    page.on("pageerror", (error) => errors.push(error));
    await use(async (place) => {
      const site = place.startsWith("http") ? { url: place } : await serve(place);
      sites.push(site);
      await page.goto(site.url);
      return Object.assign(new Visitor(page), { site });
    });
    for (const site of sites) site.close?.();
    expect(errors).toEqual([]);
  },
});
