// Fills pkg/ with the two wasm builds, their bindings, and the networks.
//
// All else runs in the time that the two compilations leave idle. PALMARIS_QUICK=1 skips wasm-opt.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { run, runAsync, runWhenIdle } from "./run.js";

const TARGET = "wasm32-unknown-unknown";
const TOOL = ["--quiet", "--package=bindgen-step", "--example=bindgen", "--profile=tool"];
const folder = process.env.CARGO_TARGET_DIR ?? "target";

run("rustc", "--version");
const libraries = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
if (!existsSync(libraries.trim())) run("rustup", "target", "add", TARGET);

async function compile(name, features, ...options) {
  const how = ["--crate-type", "cdylib", "--target", TARGET, "--profile", "wasm", "--no-default-features"];
  await runAsync("cargo", "rustc", "--lib", ...how, "--features", features, "--", ...options);
  copyFileSync(`${folder}/${TARGET}/wasm/palmaris.wasm`, `${folder}/${name}.wasm`);
}

async function bind(name) {
  await tool;
  await runAsync("cargo", "run", ...TOOL, "--", `${folder}/${name}.wasm`, "pkg", name);
}

/** Higher levels leave the download no smaller. The full build, which few visitors fetch, is not worth the time. */
async function shrink(file) {
  await packages;
  if (!process.env.PALMARIS_QUICK) await runAsync("wasm-opt", "-O1", file, "-o", file);
}

const packages = runWhenIdle("node", "scripts/install.js");
const tool = runWhenIdle("cargo", "build", ...TOOL);
await compile("core", "full-dependencies");
await Promise.all([
  bind("core").then(() => shrink("pkg/core_bg.wasm")),
  compile("full", "full", "-Ccodegen-units=8").then(() => bind("full")),
]);

await packages;
const engine = await import("../pkg/full.js");
engine.initSync({ module: readFileSync("pkg/full_bg.wasm") });
for (const [place, [network, source]] of engine.networkSources().entries()) {
  const bytes = readFileSync(`node_modules/@mediapipe/hands/${source}`);
  writeFileSync(`pkg/${network}`, engine.convertNetwork(place, bytes));
}
