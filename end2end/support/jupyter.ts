import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { expect } from "./test";

interface Container {
  command: string[];
  env: { name: string; valueFrom?: { secretKeyRef: { name: string; key: string } } }[];
}

/** JupyterLab would ask the internet for news, updates and extensions. */
const OFFLINE = [
  "--LabApp.extension_manager=readonly",
  "--LabApp.news_url=None",
  "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
];

/** Does a kubelet's part for a notebook: runs its command with its Secret, but on loopback. Returns what stops it. */
export async function runNotebook(namespace: string, name: string, origin: string): Promise<() => Promise<void>> {
  const folder = process.env.BERTH_TEST_JUPYTER;
  if (!folder) throw new Error("Set BERTH_TEST_JUPYTER to the folder of the jupyter command, or run scripts/test.");
  const read = (object: string, path: string) =>
    execFileSync("kubectl", ["get", object, "--namespace", namespace, "--output", `jsonpath={${path}}`], { encoding: "utf8" });
  const { command, env } = JSON.parse(read(`job/${name}`, ".spec.template.spec.containers[0]")) as Container;
  const home = await mkdtemp(join(tmpdir(), "berth-notebook-"));
  const variables: NodeJS.ProcessEnv = { HOME: home, PATH: `${folder}:${process.env.PATH ?? ""}` };
  for (const { name, valueFrom } of env) {
    if (valueFrom) variables[name] = atob(read(`secret/${valueFrom.secretKeyRef.name}`, `.data.${valueFrom.secretKeyRef.key}`));
  }
  const [program = "", ...words] = command;
  expect(words.splice(1, 4, "--ip", "127.0.0.1", "--port", new URL(origin).port)).toEqual(["--ip", "0.0.0.0", "--port", "8888"]);
  const jupyter = spawn(join(folder, program), [...words, ...OFFLINE], { cwd: home, env: variables, stdio: "ignore" });
  const ended = once(jupyter, "exit");
  const stop = async () => {
    jupyter.kill("SIGTERM");
    await ended;
    await rm(home, { recursive: true, force: true });
  };
  const answers = () => fetch(`${origin}/api`).then((reply) => reply.ok, () => false);
  await expect.poll(answers, { timeout: 60_000 }).toBe(true).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return stop;
}
