import { once } from "node:events";
import { existsSync } from "node:fs";
import { type Server, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { unescape } from "node:querystring";
import sirv from "sirv";

/** A browser keeps saved games by port, so the same one is tried every time. */
const USUAL_PORT = 8502;
const LOOPBACK = "127.0.0.1";

export async function serve(
  folder: string,
  port?: number,
): Promise<{ url: string; server: Server }> {
  if (!existsSync(join(folder, "index.html"))) throw new Error(`${folder} has no index.html`);
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    // Without the slash, a page would look for its files in the folder above.
    const [path = "", query] = (request.url ?? "").split("?", 2);
    const page = join(folder, join("/", unescape(path)), "index.html");
    if (!path.endsWith("/") && existsSync(page)) {
      const location = `./${basename(path)}/${query ? `?${query}` : ""}`;
      response.writeHead(302, { location }).end();
    } else {
      files(request, response);
    }
  });
  try {
    await once(server.listen(port ?? USUAL_PORT, LOOPBACK), "listening");
  } catch (error) {
    if (port !== undefined) throw error;
    await once(server.listen(0, LOOPBACK), "listening");
  }
  return { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`, server };
}
