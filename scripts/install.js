// Installs the npm packages, unless they are up to date.

import { existsSync, statSync } from "node:fs";
import { run } from "./run.js";

const changed = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const stale = changed("node_modules/.package-lock.json") < changed("package-lock.json");
// `npm install` ends by running this, and writes the lock file last.
const justInstalled = process.env.npm_command === "install" && existsSync("node_modules");
if (stale && !justInstalled) run("npm", "ci", "--ignore-scripts");
