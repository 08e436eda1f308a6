// A Vite plugin that gives every page the same policy, styles, header and footer.

import { posix } from "node:path";
import { PAGES } from "./pages.js";

/** It stands in the page because static hosts set no headers. Workers come only from blobs, which inherit it. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src blob:",
  "connect-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const HEAD = `<meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <meta name="referrer" content="no-referrer">
    <link rel="icon" href="/www/site/icon.svg">
    <link rel="stylesheet" href="/www/site/site.css">`;

function header(current) {
  const address = (file) => `./${posix.relative(posix.dirname(current), file).replace(/index\.html$/, "")}`;
  const links = PAGES.map(
    ({ file, label }) => `<a href="${address(file)}"${file === current ? ' aria-current="page"' : ""}>${label}</a>`,
  );
  return `<header class="masthead">
      <a class="brand" href="${address("index.html")}"><img src="/www/site/icon.svg" alt="" width="30" height="30">Palmaris</a>
      <nav aria-label="Site">${links.join("")}</nav>
    </header>`;
}

const FOOTER = `<footer class="colophon">
      Palmaris is free software under the Apache-2.0 licence. It finds hands with Google’s MediaPipe networks, which run on this device too.
    </footer>`;

export const layout = {
  name: "layout",
  transformIndexHtml: {
    order: "pre",
    handler: (page, { path }) =>
      page
        .replace("<!-- head -->", HEAD)
        .replace("<!-- header -->", header(path.slice(1)))
        .replace("</main>", `</main>\n    ${FOOTER}`),
  },
};
