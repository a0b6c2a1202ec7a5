import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const EXAMPLE = join(import.meta.dirname, "../../examples/host");
const EXAMPLES_BERTH = "http://localhost:8888/berth";

export interface Site {
  url: string;
  stop: () => Promise<void>;
}

/** Serves the example host at 127.0.0.1, pointed at `berth()`, and an empty page at /blank. */
export async function serveHost(berth: () => string): Promise<Site> {
  const [page, script] = await Promise.all([readFile(join(EXAMPLE, "index.html")), readFile(join(EXAMPLE, "host.js"), "utf8")]);
  const server = createServer(({ url }, response) => {
    response.setHeader("content-type", url === "/host.js" ? "text/javascript" : "text/html");
    if (url === "/host.js") response.end(script.replace(EXAMPLES_BERTH, berth()));
    else response.end(url === "/" ? page : '<!DOCTYPE html><link rel="icon" href="data:,"><body>');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = async () => {
    server.closeAllConnections();
    await once(server.close(), "close");
  };
  return { url: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}`, stop };
}

/** Serves the sandbox's cluster at localhost, which to a browser is another site than 127.0.0.1. */
export async function serveBerth(...flags: string[]): Promise<Site> {
  const dir = await mkdtemp(join(tmpdir(), "berth-embedded-"));
  const berth = spawn(process.env.BERTH ?? "berth", ["serve", "--listen", "127.0.0.1:0", ...flags], {
    env: { ...process.env, XDG_DATA_HOME: dir, BERTH_LOG: "berth=error" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(berth, "exit");
  const stop = async () => {
    berth.kill("SIGINT");
    await ended;
    await rm(dir, { recursive: true, force: true });
  };
  for await (const line of createInterface(berth.stdout)) {
    const address = /http:\/\/127\.0\.0\.1(\S+)/.exec(line)?.[1];
    if (address) return { url: `http://localhost${address}`, stop };
  }
  await stop();
  throw new Error("berth serve ended at once.");
}
