import { execFileSync } from "node:child_process";

/** Asks the sandbox's API server itself, so that no test has to take a page's word. Returns the words printed. */
export function get(namespace: string, ...args: string[]): string[] {
  const output = execFileSync("kubectl", ["get", "--namespace", namespace, ...args], { encoding: "utf8" });
  return output.split(/\s+/).filter(Boolean);
}

export function names(kind: "rayclusters" | "configmaps", namespace = "default"): string[] {
  return get(namespace, kind, "--output", "jsonpath={.items[*].metadata.name}");
}

/** The node of each pod of a Ray cluster that the scheduler has bound. */
export function nodesOf(cluster: string): string[] {
  const pods = ["pods", "--selector", `ray.io/cluster=${cluster}`];
  return get("default", ...pods, "--output", "jsonpath={.items[*].spec.nodeName}");
}

export function create(object: object): void {
  execFileSync("kubectl", ["create", "--filename", "-"], { input: JSON.stringify(object) });
}

/** The data of a template's ConfigMap. */
export function storedTemplate(namespace: string, name: string): Record<string, string> {
  const args = ["get", "configmap", name, "--namespace", namespace, "--output", "json"];
  return (JSON.parse(execFileSync("kubectl", args, { encoding: "utf8" })) as { data: Record<string, string> }).data;
}

/** Writes a template as KubeRay or a person with kubectl would. */
export function createTemplate(namespace: string, name: string, data: object = {}, annotations: object = {}): void {
  create({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name, namespace, annotations, labels: { "ray.io/config-type": "compute-template" } },
    data: { name, namespace, cpu: "1", memory: "1", ...data },
  });
}

export function annotationsOf(namespace: string): Record<string, string> {
  const output = execFileSync("kubectl", ["get", "namespace", namespace, "--output", "json"], { encoding: "utf8" });
  return (JSON.parse(output) as { metadata: { annotations?: Record<string, string> } }).metadata.annotations ?? {};
}

/** One field of one object. It is empty if either is missing. */
export function stored(namespace: string, object: string, path: string): string {
  return get(namespace, object, "--ignore-not-found", "--output", `jsonpath={${path}}`).join(" ");
}

export function createRule(name: string, spec: object, annotations: object = {}): void {
  create({ apiVersion: "berth.dev/v1alpha1", kind: "PlacementRule", metadata: { name, annotations }, spec });
}

export function kubectl(...args: string[]): void {
  execFileSync("kubectl", args);
}

/** A service account that may do anything in its namespace. */
export function createMember(namespace: string, account: string): void {
  kubectl("create", "serviceaccount", account, "--namespace", namespace);
  const binding = ["--clusterrole", "cluster-admin", "--serviceaccount", `${namespace}:${account}`];
  kubectl("create", "rolebinding", account, "--namespace", namespace, ...binding);
}
