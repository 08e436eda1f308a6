// A plain static host for dist/. It serves under a sub-path and sets no headers, as the least helpful host would.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const BASE = "/some/folder/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Setting the result's `folder` publishes another build. */
export async function serve(folder = "dist") {
  const site = { folder, requests: [] };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    // The SDK, for its fake camera. It is no part of the site.
    if (pathname.startsWith("/lib/")) {
      response.setHeader("content-type", TYPES[extname(pathname)] ?? "application/octet-stream");
      return response.end(await readFile(`.${pathname}`));
    }
    const file = pathname.replace(/\/$/, "/index.html").slice(BASE.length);
    const body = pathname.startsWith(BASE) ? await readFile(join(site.folder, file)).catch(() => {}) : undefined;
    site.requests.push({ method: request.method, url: request.url, file, body });
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return Object.assign(site, { url: `http://localhost:${server.address().port}${BASE}`, close });
}
