//! What `kubectl apply` would take and the scheduler would place is not refused.

use serde_json::{Value, json};

use super::{Stage, claim_spec, disks, job, object, ray_cluster, replicated, says, template, with};
use crate::support::eventually;

fn pod(name: &str, spec: Value) -> Value {
    with(object("v1", "Pod", name, template(name, "v1")), json!({ "spec": spec }))
}

/// Denies pods for which `expression` is false.
async fn require_of_pods(stage: &Stage, name: &str, expression: &str, message: &str) {
    let api = "admissionregistration.k8s.io/v1";
    let rule = json!({ "apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"] });
    let validations = json!([{ "expression": expression, "message": message }]);
    let policy = json!({ "spec": { "matchConstraints": { "resourceRules": [rule] }, "validations": validations } });
    let binding = json!({ "spec": { "policyName": name, "validationActions": ["Deny"] } });
    let objects = [("ValidatingAdmissionPolicy", policy), ("ValidatingAdmissionPolicyBinding", binding)];
    stage.apply(&objects.map(|(kind, rest)| object(api, kind, name, rest))).await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_trial_pod_has_its_owner() {
    let stage = Stage::start().await;
    let owner = "object.metadata.ownerReferences[0]";
    let is_made =
        format!("has(object.metadata.ownerReferences) && {owner}.kind in ['ReplicaSet', 'Job', 'RayCluster']");
    require_of_pods(&stage, "owned", &is_made, "no strays").await;
    let is_refused = async |file: Value, words: &str| {
        let reply = stage.submit("dryRun=true", &[file]).await;
        reply.body["message"].as_str().is_some_and(|message| message.contains(words)).then_some(())
    };
    eventually("the policy holds", async || is_refused(pod("bare", json!({})), "no strays").await).await;
    stage.submit("", &[replicated("Deployment", "web"), job("train", "v1"), ray_cluster("ray", 1)]).await.ok();
    stage.runs("Deployment/web", 1).await;
    assert!(is_refused(replicated("StatefulSet", "db"), "no strays").await.is_some());

    // Simulates a webhook that looks up a pod's controller, with the words of Kueue's.
    let is_found = format!("!({owner}.?controller.orValue(false) && {owner}.name == 'fresh')");
    require_of_pods(&stage, "found", &is_found, "workload owner not found: Job.batch \"fresh\" not found").await;
    let controller =
        json!([{ "apiVersion": "batch/v1", "kind": "Job", "name": "fresh", "uid": "1", "controller": true }]);
    let probe = with(pod("probe", json!({})), json!({ "metadata": { "ownerReferences": controller } }));
    eventually("that policy holds", async || is_refused(probe.clone(), "owner not found").await).await;
    assert_eq!(stage.submit("dryRun=true", &[job("fresh", "v1")]).await.ok()["forecasts"][0]["warnings"], json!([]));
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_trial_pod_has_the_volumes_that_its_controller_adds() {
    let stage = Stage::start().await;
    let schema = json!({ "openAPIV3Schema": { "type": "object", "x-kubernetes-preserve-unknown-fields": true } });
    let versions = json!([{ "name": "v1alpha2", "served": true, "storage": true, "schema": schema }]);
    let names = json!({ "kind": "JobSet", "plural": "jobsets" });
    let spec =
        json!({ "spec": { "group": "jobset.x-k8s.io", "scope": "Namespaced", "names": names, "versions": versions } });
    let definition = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "jobsets.jobset.x-k8s.io", spec);
    let mut volumes = disks(2, "Block");
    volumes[0]["spec"]["volumeMode"] = "Filesystem".into();
    stage.apply(&volumes).await;
    stage.cluster.run("wait pv --all --for=jsonpath={.status.phase}=Available").await;

    let mut claim = json!({ "metadata": { "name": "data" }, "spec": claim_spec("1Gi") });
    let mut run = job("run", "v1")["spec"].take();
    run["template"]["spec"]["containers"][0]["volumeMounts"] = json!([{ "name": "data", "mountPath": "/data" }]);
    let spec = json!({ "volumeClaimPolicies": [{ "templates": [claim] }], "replicatedJobs": [{ "name": "run", "template": { "spec": run } }] });
    let job_set = object("jobset.x-k8s.io/v1alpha2", "JobSet", "shared", json!({ "spec": spec }));

    claim["spec"]["volumeMode"] = "Block".into();
    let mut set = with(replicated("StatefulSet", "db"), json!({ "spec": { "volumeClaimTemplates": [claim] } }));
    set["spec"]["template"]["spec"]["containers"][0]["volumeDevices"] =
        json!([{ "name": "data", "devicePath": "/dev/xvdz" }]);

    let mut ray = with(ray_cluster("ray", 1), json!({ "spec": { "enableInTreeAutoscaling": true } }));
    let logs =
        json!({ "name": "logs", "image": "v1", "volumeMounts": [{ "name": "ray-logs", "mountPath": "/tmp/ray" }] });
    ray["spec"]["headGroupSpec"]["template"]["spec"]["containers"].as_array_mut().unwrap().push(logs);

    let submitted = stage.command(&[], &[definition, job_set, set, ray]).await;
    says(&submitted, 0, &["JobSet shared created", "StatefulSet db created", "RayCluster ray created"]);
    assert!(!submitted.stdout.contains("unknown-field"), "{}", submitted.stdout);
    stage.cluster.bound_pods("app=db", 1).await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn an_object_may_rest_on_any_earlier_one_of_its_file() {
    let stage = Stage::start().await;
    let submit = async |file: &[Value]| says(&stage.command(&[], file).await, 0, &["created"]);
    let account = |name| object("v1", "ServiceAccount", name, json!({}));
    submit(&[account("runner"), pod("account", json!({ "serviceAccountName": "runner" }))]).await;
    let urgent = object("scheduling.k8s.io/v1", "PriorityClass", "urgent", json!({ "value": 1000 }));
    submit(&[urgent, pod("priority", json!({ "priorityClassName": "urgent" }))]).await;
    let sandboxed = object("node.k8s.io/v1", "RuntimeClass", "sandboxed", json!({ "handler": "runsc" }));
    submit(&[sandboxed, pod("runtime", json!({ "runtimeClassName": "sandboxed" }))]).await;
    stage.cluster.bound_pods("app", 3).await;

    // What is wrong whatever comes before it still stops the whole file.
    stage.cluster.run("label namespace default pod-security.kubernetes.io/enforce=baseline").await;
    let low = object("scheduling.k8s.io/v1", "PriorityClass", "low", json!({ "value": 1 }));
    let spec = json!({ "hostNetwork": true, "priorityClassName": "low", "serviceAccountName": "agent" });
    let mut agent = with(replicated("Deployment", "agent"), json!({ "spec": { "template": { "spec": spec } } }));
    let namespace = object("v1", "Namespace", "default", json!({ "metadata": { "labels": { "team": "a" } } }));
    // The denial names the container, and so one of the accounts.
    agent["spec"]["template"]["spec"]["containers"][0]["securityContext"] = json!({ "privileged": true });
    let file = [namespace, low, account("main"), account("agent"), agent];
    says(&stage.command(&[], &file).await, 1, &["violates PodSecurity"]);
    let stray = pod("stray", json!({ "serviceAccountName": "missing" }));
    says(&stage.command(&[], &[account("other"), stray]).await, 1, &["\"missing\" not found"]);
    assert_eq!(stage.cluster.run("get serviceaccounts -o name").await.lines().count(), 2);

    let labels = json!({ "metadata": { "labels": { "pod-security.kubernetes.io/enforce": "privileged" } } });
    let relaxed = object("v1", "Namespace", "default", labels);
    let tighter = json!({ "metadata": { "labels": { "pod-security.kubernetes.io/enforce": "restricted" } } });
    let strict = with(object("v1", "Namespace", "strict", json!({})), tighter.clone());
    let web = with(replicated("Deployment", "web"), json!({ "metadata": { "namespace": "strict" } }));
    let output = stage.command(&[], &[strict, web]).await;
    says(&output, 1, &["Pod Security level restricted", "Nothing was written."]);
    let on_host = json!({ "spec": { "template": { "spec": { "hostNetwork": true } } } });
    let file = [with(relaxed.clone(), tighter), with(replicated("Deployment", "web"), on_host)];
    says(&stage.command(&[], &file).await, 2, &["violates PodSecurity", "Written before that: Namespace default."]);
    submit(&[relaxed, pod("host", json!({ "hostNetwork": true }))]).await;

    let quota =
        |cpu: &str| object("v1", "ResourceQuota", "team", json!({ "spec": { "hard": { "requests.cpu": cpu } } }));
    stage.apply(&[quota("4")]).await;
    stage.cluster.run("wait quota/team --for=jsonpath={.status.used}").await;
    says(&stage.command(&[], &[pod("fifth", json!({}))]).await, 1, &["quota"]);
    submit(&[quota("5"), pod("fifth", json!({}))]).await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_file_that_has_not_changed_is_unchanged() {
    let stage = Stage::start().await;
    let scheduling =
        json!({ "nodeSelector": { "pool": "spot" }, "tolerations": [{ "key": "a", "operator": "Exists" }] });
    let class =
        object("node.k8s.io/v1", "RuntimeClass", "fenced", json!({ "handler": "runc", "scheduling": scheduling }));
    let mut repetitive = [replicated("Deployment", "web"), job("train", "v1")];
    for workload in &mut repetitive {
        let env =
            json!([{ "name": "PATH", "value": "/a" }, { "name": "PATH", "value": "$(PATH):/b" }, { "name": "DEBUG" }]);
        workload["spec"]["template"]["spec"]["containers"][0]["env"] = env;
    }
    let selectors = json!({ "clusterRoleSelectors": [{ "matchLabels": { "rbac.authorization.k8s.io/aggregate-to-view": "true" } }] });
    let role = object(
        "rbac.authorization.k8s.io/v1",
        "ClusterRole",
        "all",
        json!({ "aggregationRule": selectors, "rules": [] }),
    );
    let fenced = pod("fenced", json!({ "runtimeClassName": "fenced" }));
    let file = [&[class, fenced.clone(), role][..], &repetitive].concat();
    stage.submit("", &file).await.ok();
    stage.cluster.run("wait clusterrole/all --for=jsonpath={.rules[0].verbs}").await;
    stage.runs("Pod/fenced", 1).await;
    let effects = async |file: &[Value]| {
        let steps = stage.submit("", file).await.ok()["items"].take();
        steps.as_array().unwrap().iter().map(|step| step["effect"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(effects(&file).await, ["unchanged"; 5]);

    let labelled = [with(fenced, json!({ "metadata": { "labels": { "a": "b" } } }))];
    assert_eq!([effects(&labelled).await, effects(&labelled).await], [["update"], ["unchanged"]]);
    assert_eq!(effects(&[replicated("Deployment", "web")]).await, ["update"]);
    assert!(stage.cluster.get("deployment web").await["spec"]["template"]["spec"]["containers"][0]["env"].is_null());

    // So it is after re-applying, which makes a Job anew from what was stored.
    stage.submit("", &[job("again", "v1")]).await.ok();
    stage.cluster.run(r#"annotate namespace default controller.devfile.io/node-selector={"pool":"spot"}"#).await;
    assert_eq!(stage.post("workloads/Job/again/reapply?existing=replace").await.ok()["items"][0]["effect"], "replace");
    assert_eq!(effects(&[job("again", "v1")]).await, ["unchanged"]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_full_quota_has_room_for_a_replacement() {
    let stage = Stage::start().await;
    let file = |word: &str| [job("train", word), with(pod("bare", json!({})), json!({ "spec": { "hostname": word } }))];
    stage.submit("", &file("one")).await.ok();
    stage.runs("Job/train", 1).await;
    stage.cluster.run("create quota full --hard=count/jobs.batch=1,pods=2").await;
    stage.cluster.run("wait quota/full --for=jsonpath={.status.used.pods}=2").await;
    for object in file("two") {
        says(&stage.command(&["--replace"], &[object]).await, 0, &["replaced"]);
        stage.runs("Job/train", 1).await;
    }
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn names_follow_the_rules_of_their_own_kind() {
    let stage = Stage::start().await;
    let api = "rbac.authorization.k8s.io";
    let binding = |name: &str, role: &str| {
        let role = json!({ "roleRef": { "apiGroup": api, "kind": "ClusterRole", "name": role } });
        object(&format!("{api}/v1"), "RoleBinding", name, role)
    };
    for name in ["ana@example.org-view", "Équipe #1 ?a=b&c+d"] {
        let effect = async |object| stage.submit("", &[object]).await.ok()["items"][0]["effect"].take();
        assert_eq!(effect(binding(name, "view")).await, "create");
        assert_eq!(effect(binding(name, "view")).await, "unchanged");
        assert_eq!(
            effect(with(binding(name, "view"), json!({ "metadata": { "labels": { "a": "b" } } }))).await,
            "update"
        );
        assert_eq!(
            stage.cluster.kubectl(&["get", "rolebinding", name, "-o", "jsonpath={.metadata.labels.a}"], "").await,
            "b"
        );
    }
    stage.submit("", &[binding("../secrets/key", "view")]).await.fails(400, &["is no name for a RoleBinding"]);
    stage.submit("", &[object("v1", "ConfigMap", "ana@example.org", json!({}))]).await.fails(400, &["RFC 1123"]);
}
