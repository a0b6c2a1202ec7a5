import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const LONGEST_START_MS = 120_000;

interface Sandbox {
  url: string;
  kubeconfig: string;
  pid: number | undefined;
  stop: () => Promise<void>;
}

/** Starts the sandbox that all tests share, and returns what stops it. */
export default async function startShared(): Promise<() => Promise<void>> {
  const { url, kubeconfig, stop } = await startSandbox();
  process.env.BERTH_URL = url;
  process.env.KUBECONFIG = kubeconfig;
  return stop;
}

export async function startSandbox(...flags: string[]): Promise<Sandbox> {
  const binary = process.env.BERTH;
  if (!binary) throw new Error("Set BERTH to the path of the berth binary, or run scripts/test.");

  const dir = await mkdtemp(join(tmpdir(), "berth-end2end-"));
  const sandbox = spawn(binary, ["sandbox", "--dir", dir, "--listen", "127.0.0.1:0", ...flags]);
  let log = "";
  sandbox.stderr.on("data", (chunk: Buffer) => (log += chunk.toString()));
  const ended = once(sandbox, "exit").catch((error: unknown) => (log += String(error)));
  const stop = async () => {
    const ending = sandbox.signalCode ?? sandbox.exitCode;
    if (ending !== null && process.env.BERTH_URL) console.error(`The sandbox ended early (${String(ending)}).\n${log}`);
    sandbox.kill("SIGINT");
    await ended;
    await rm(dir, { recursive: true, force: true });
  };

  const url = await new Promise<string | undefined>((resolve) => {
    createInterface(sandbox.stdout).on("line", (line) => {
      const address = /http:\/\/127\.0\.0\.1:\d+/.exec(line);
      if (address) resolve(address[0]);
    });
    const giveUp = () => { resolve(undefined); };
    void ended.then(giveUp);
    setTimeout(giveUp, LONGEST_START_MS).unref();
  });
  if (!url) {
    await stop();
    throw new Error(`The sandbox did not start.\n${log}`);
  }
  return { url, kubeconfig: join(dir, "kubeconfig"), pid: sandbox.pid, stop };
}
