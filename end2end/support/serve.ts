import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { expect } from "./test";

/** An address for a server that has to know its own before it starts. */
export async function freeOrigin(): Promise<string> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return `http://127.0.0.1:${String(port)}`;
}

/** Starts one more Berth on the shared sandbox, and returns what stops it. */
export async function serveAt(origin: string, variables: Record<string, string>): Promise<() => Promise<void>> {
  const dir = await mkdtemp(join(tmpdir(), "berth-serve-"));
  const env = { ...process.env, XDG_DATA_HOME: dir, BERTH_LOG: "berth=warn", BERTH_PUBLIC_URL: origin, ...variables };
  const args = ["serve", "--listen", new URL(origin).host];
  const berth = spawn(process.env.BERTH ?? "berth", args, { env, stdio: ["ignore", "ignore", "inherit"] });
  const ended = once(berth, "exit");
  const stop = async () => {
    berth.kill("SIGINT");
    await ended;
    await rm(dir, { recursive: true, force: true });
  };
  const isReady = () => fetch(`${origin}/readyz`).then((reply) => reply.ok, () => false);
  await expect.poll(isReady).toBe(true).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return stop;
}
