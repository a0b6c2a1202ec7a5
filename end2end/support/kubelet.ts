import { execFileSync } from "node:child_process";
import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";

import { create, kubectl } from "./cluster";

/** Makes a node whose kubelet is a server on loopback, where `log` gives a log or streams it. Returns what removes both. */
export async function nodeWithLogs(name: string, log: (url: URL, response: ServerResponse) => string | undefined): Promise<() => void> {
  const certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=kubelet -days 1 -keyout -".split(" ");
  const pem = execFileSync("openssl", certificate, { stdio: "pipe" });
  const server = createServer({ key: pem, cert: pem }, (request, response) => {
    const whole = log(new URL(request.url ?? "", "https://127.0.0.1"), response);
    if (whole !== undefined) response.end(whole);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const status = {
    addresses: [{ type: "InternalIP", address: "127.0.0.1" }],
    daemonEndpoints: { kubeletEndpoint: { Port: (server.address() as AddressInfo).port } },
  };
  create({ apiVersion: "v1", kind: "Node", metadata: { name }, spec: { unschedulable: true }, status });
  return () => {
    kubectl("delete", "node", name);
    server.close().closeAllConnections();
  };
}
