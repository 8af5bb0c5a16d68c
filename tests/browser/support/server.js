// A plain static host: no special headers, and the site under a sub-path.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const DIST = fileURLToPath(new URL("../../../dist", import.meta.url));
const BASE = "/some/where/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".webmanifest": "application/manifest+json",
};

/** Serves a folder. `requests` logs what was asked for, and `root` can be changed, as a deploy would. */
export async function serve(root = DIST) {
  const site = { root, requests: [] };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, site.url);
    const name = pathname.startsWith(BASE) && (pathname.slice(BASE.length) || "index.html");
    const body = name && (await readFile(join(site.root, name)).catch(() => undefined));
    site.requests.push({ method: request.method, url: request.url, headers: request.headers, body });
    if (body) response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
    else response.writeHead(404).end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  site.url = `http://127.0.0.1:${server.address().port}${BASE}`;
  site.close = () => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  return site;
}
