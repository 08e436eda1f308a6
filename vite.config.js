import { fileURLToPath } from "node:url";
import { workerSource } from "./scripts/worker-source.js";
import { pwa } from "./www/offline/plugin.js";
import { layout } from "./www/site/layout.js";
import { PAGES } from "./www/site/pages.js";

const path = (file) => fileURLToPath(new URL(file, import.meta.url));

export default {
  // Relative addresses let the site stand under any path.
  base: "./",
  appType: "mpa",
  plugins: [layout, workerSource, pwa()],
  publicDir: "www/offline/icons",
  resolve: {
    alias: {
      "palmaris/element": path("www/sdk/element/index.ts"),
      "palmaris/testing": path("www/sdk/testing/index.ts"),
      palmaris: path("www/sdk/index.ts"),
    },
  },
  build: {
    // The pages' policy allows no data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // The first with light-dark(), video frame callbacks and AbortSignal.any().
    target: ["chrome123", "firefox132", "safari17.5"],
    rolldownOptions: { input: PAGES.map(({ file }) => path(file)) },
  },
};
