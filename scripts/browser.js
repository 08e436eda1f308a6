// Installs a Chromium for the tests, unless there is one.

import { existsSync } from "node:fs";
import { findChromium } from "./chromium.js";
import { run } from "./run.js";

if (!findChromium()) {
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    run("apt-get", "update");
    run("apt-get", "install", "--yes", "--no-install-recommends", "chromium");
  } else {
    run("playwright", "install", "chromium");
  }
}
