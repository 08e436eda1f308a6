import { launchOptions } from "./scripts/chromium.js";

export default {
  // Every *.test.js file in this folder is run.
  testDir: "tests/browser",
  // A capture runs in real time and wants a core to itself.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions: launchOptions(), actionTimeout: 60_000 },
};
