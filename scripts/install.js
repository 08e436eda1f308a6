// Installs what the build needs and a fresh clone lacks.

import { execFileSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { run } from "./run.js";

const changed = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) run("npm", "ci", "--ignore-scripts");

run("rustc", "--version");
const target = "wasm32-unknown-unknown";
const libraries = execFileSync("rustc", ["--print", "target-libdir", "--target", target], { encoding: "utf8" });
if (!existsSync(libraries.trim())) run("rustup", "target", "add", target);
