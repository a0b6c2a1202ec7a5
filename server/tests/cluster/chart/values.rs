//! What the chart makes of its values, without a cluster.

use berth_sandbox::Contents;
use berth_workloads::documents;
use serde_json::{Value, json};
use tokio::process::Command;

use super::{CHART, FULL, HOME};
use crate::support::{Cluster, Output, berth, eventually, run};

/// `values` are laid over the files that `arguments` name.
async fn template(arguments: &[&str], values: &Value) -> Output {
    let mut helm = Command::new("helm");
    helm.args(["template", "berth", CHART, "--namespace", HOME, "--kube-version", "1.34.0"]);
    run(helm.args(arguments).args(["--values", "-"]), &values.to_string()).await
}

async fn objects(arguments: &[&str], values: &Value) -> Vec<Value> {
    let output = template(arguments, values).await;
    assert_eq!(output.code, 0, "{}", output.stderr);
    documents::read(&output.stdout).unwrap().into_iter().map(|document| document.value).collect()
}

fn of_kind<'a>(objects: &'a [Value], kind: &str) -> Option<&'a Value> {
    objects.iter().find(|object| object["kind"] == kind)
}

fn pod_spec(objects: &[Value]) -> &Value {
    &of_kind(objects, "Deployment").unwrap()["spec"]["template"]["spec"]
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn the_webhooks_configuration_is_the_one_that_berth_prints() {
    let pem = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    let certificate = json!({ "secretName": "own-tls", "caBundle": pem });
    for (mut webhook, flags) in [
        (json!({}), vec![]),
        (json!({ "failurePolicy": "Fail", "timeoutSeconds": 9 }), vec!["--failure-policy=Fail", "--timeout=9"]),
    ] {
        (webhook["enabled"], webhook["certificate"]) = (json!(true), certificate.clone());
        let chart = objects(&[], &json!({ "webhook": webhook, "declaredKinds": ["simulations.example.com"] })).await;
        let service = format!("--service={HOME}/berth-webhook");
        let mut command = berth();
        command.args(["webhook-config", &service, "--own-namespace", HOME, "--ca-bundle=-", "-o", "json"]).args(flags);
        command.arg("--kind=simulations.example.com");
        let printed: Value = serde_json::from_str(&run(&mut command, pem).await.stdout).unwrap();
        let configuration = of_kind(&chart, "MutatingWebhookConfiguration").unwrap();
        let without_secret = |configuration: &Value, part: &str| {
            let path = configuration["webhooks"][0]["clientConfig"]["service"]["path"].as_str().unwrap();
            let secret = path.rsplit('/').next().filter(|secret| secret.len() == 64).unwrap();
            serde_json::from_str::<Value>(&configuration.pointer(part).unwrap().to_string().replace(secret, ""))
                .unwrap()
        };
        for part in ["/metadata/name", "/webhooks"] {
            assert_eq!(without_secret(configuration, part), without_secret(&printed, part));
        }
        assert_eq!(of_kind(&chart, "Secret"), None);
        assert_eq!(pod_spec(&chart)["volumes"][1]["secret"]["secretName"], "own-tls");
    }
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn cert_manager_is_asked_for_the_secret_that_the_pod_mounts() {
    let webhook = json!({ "enabled": true, "certificate": { "issuerRef": { "name": "internal" } } });
    let chart = objects(&[], &json!({ "webhook": webhook })).await;
    let [certificate, configuration] =
        ["Certificate", "MutatingWebhookConfiguration"].map(|kind| of_kind(&chart, kind).unwrap());
    assert_eq!(certificate["spec"]["secretName"], pod_spec(&chart)["volumes"][1]["secret"]["secretName"]);
    assert_eq!(certificate["spec"]["dnsNames"], json!([format!("berth-webhook.{HOME}.svc")]));
    let source = format!("{HOME}/{}", certificate["metadata"]["name"].as_str().unwrap());
    assert_eq!(configuration["metadata"]["annotations"]["cert-manager.io/inject-ca-from"], source);
    assert_eq!((of_kind(&chart, "Secret"), configuration.pointer("/webhooks/0/clientConfig/caBundle")), (None, None));
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn every_variable_that_the_chart_sets_is_one_that_berth_reads() {
    let oidc = json!({
        "issuerUrl": "https://id.example", "clientId": "berth", "clientSecret": { "name": "oidc" }, "scopes": ["email"],
        "usernameClaim": "email", "usernamePrefix": "-", "groupsClaim": "groups", "groupsPrefix": "oidc:",
        "passToken": false, "offlineAccess": "never",
    });
    let help = run(berth().args(["serve", "--help"]), "").await.stdout;
    for (auth, count) in [(json!({ "mode": "oidc", "oidc": oidc }), 10), (json!({ "mode": "proxy" }), 5)] {
        let chart =
            objects(&["--values", FULL], &json!({ "auth": auth, "extraEnv": [], "webhook": { "clientCa": "PEM" } }))
                .await;
        let variables = pod_spec(&chart)["containers"][0]["env"].as_array().unwrap();
        let names: Vec<_> = variables.iter().map(|variable| variable["name"].as_str().unwrap()).collect();
        for name in &names {
            assert!(help.contains(&format!("[env: {name}")) || help.contains(&format!("${name}")), "{name}");
        }
        let prefix = format!("BERTH_{}_", auth["mode"].as_str().unwrap().to_uppercase());
        assert_eq!(names.iter().filter(|name| name.starts_with(&prefix)).count(), count, "{names:?}");
    }
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn values_that_could_not_work_are_refused_by_name() {
    let certificate = |certificate| json!({ "webhook": { "certificate": certificate } });
    let acting = |impersonate| {
        let proxy = json!({ "userHeader": "X-User", "groupsHeader": "X-Groups", "peers": ["10.0.0.1"] });
        json!({ "auth": { "mode": "proxy", "proxy": proxy, "impersonate": impersonate } })
    };
    let oidc = json!({ "mode": "oidc", "oidc": { "issuerUrl": "https://id.example", "clientId": "berth" } });
    for (values, words) in [
        (json!({ "publicUrl": "https://berth.example", "auth": oidc }), "set auth.oidc.passToken=true"),
        (acting(json!({})), "set auth.proxy.tokenHeader"),
        (acting(json!({ "groups": ["admins"] })), "list them in auth.impersonate.users"),
        (acting(json!({ "users": ["ann"] })), "in auth.impersonate.groups"),
        (acting(json!({ "users": ["ann"], "groups": ["system:masters"] })), "cannot list system:masters"),
        (acting(json!({ "constrained": true })), "needs Kubernetes 1.36"),
        (json!({ "replicas": 2 }), "Several replicas cannot share SQLite"),
        (json!({ "image": { "repository": "registry.example:5000/berth:0.1.0" } }), "put that in image.tag"),
        (json!({ "replica": 2 }), "replica"),
        (json!({ "auth": { "mode": "none" } }), "mode"),
        (json!({ "auth": { "mode": "oidc" } }), "needs publicUrl, auth.oidc.issuerUrl"),
        (json!({ "auth": { "mode": "proxy", "proxy": { "userHeader": "X-User" } } }), "auth.proxy.peers or"),
        (json!({ "ingress": { "enabled": true } }), "takes its host from publicUrl"),
        (json!({ "publicUrl": "http://berth.example" }), "publicUrl"),
        (json!({ "basePath": "berth" }), "basePath"),
        (json!({ "frameAncestors": ["*"] }), "frameAncestors"),
        (json!({ "historyRetention": "6m" }), "historyRetention"),
        (certificate(json!({ "secretName": "tls" })), "go together"),
        (certificate(json!({ "secretName": "tls", "issuerRef": { "name": "ca" } })), "not both"),
        (certificate(json!({ "secretName": "tls", "caBundle": "-----BEGIN PRIVATE KEY-----" })), "private key"),
    ] {
        let output = template(&[], &values).await;
        assert!(output.code != 0 && output.stderr.contains(words), "{values}: {}", output.stderr);
    }
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn with_peoples_own_tokens_nothing_may_be_impersonated() {
    let oidc = json!({ "issuerUrl": "https://id.example", "clientId": "berth", "passToken": true });
    let proxy = json!({ "tokenHeader": "Authorization", "peers": ["10.0.0.1"] });
    for (auth, variable) in [
        (json!({ "mode": "oidc", "oidc": oidc }), "BERTH_OIDC_PASS_TOKEN"),
        (json!({ "mode": "proxy", "proxy": proxy }), "BERTH_PROXY_TOKEN_HEADER"),
    ] {
        let chart =
            json!(objects(&[], &json!({ "publicUrl": "https://berth.example", "auth": auth })).await).to_string();
        assert!(chart.contains(variable) && !chart.contains("impersonat"), "{chart}");
    }
}

/// The control plane is too old to impersonate in this way, but its RBAC judges any verb.
#[tokio::test]
#[ignore = "needs a control plane and Helm; run scripts/test"]
async fn constrained_impersonation_reaches_only_what_the_roles_for_people_allow() {
    let extra = json!([{ "apiGroups": [""], "resources": ["persistentvolumeclaims"], "verbs": ["create"] }]);
    let impersonate = json!({ "constrained": true, "users": [], "groups": [], "extraRules": extra });
    let values = json!({ "auth": { "impersonate": impersonate } });
    let chart = objects(&["--values", FULL, "--kube-version", "1.36.0"], &values).await;
    let cluster = Cluster::start(Contents::Bare).await;
    for object in chart.iter().filter(|object| object["metadata"]["name"] == "berth-impersonator") {
        cluster.kubectl(&["create", "-f", "-"], &object.to_string()).await;
    }
    let may = async |verb: &str, group: &str, resource: &str| {
        let attributes = json!({ "verb": verb, "group": group, "resource": resource, "name": "any" });
        let spec = json!({ "user": format!("system:serviceaccount:{HOME}:berth"), "resourceAttributes": attributes });
        let review = json!({ "apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": spec });
        cluster.kubectl(&["create", "-f", "-", "-o=jsonpath={.status.allowed}"], &review.to_string()).await == "true"
    };
    let as_anyone = async |resource| may("impersonate:user-info", "authentication.k8s.io", resource).await;
    eventually("the role holds", async || (as_anyone("users").await && as_anyone("groups").await).then_some(())).await;
    for (verb, group, resource, is_allowed) in [
        ("impersonate-on:user-info:create", "authorization.k8s.io", "selfsubjectaccessreviews", true),
        ("impersonate-on:user-info:patch", "batch", "jobs", true),
        ("impersonate-on:user-info:create", "", "persistentvolumeclaims", true),
        ("impersonate-on:user-info:create", "rbac.authorization.k8s.io", "clusterrolebindings", false),
        ("impersonate", "", "users", false),
        ("impersonate", "", "groups", false),
        ("create", "batch", "jobs", false),
    ] {
        assert_eq!(may(verb, group, resource).await, is_allowed, "{verb} {resource}");
    }
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn the_open_port_for_metrics_is_scraped_and_is_not_behind_the_ingress() {
    let chart = objects(&["--values", FULL], &json!({ "metrics": { "serviceMonitor": { "enabled": true } } })).await;
    let scraped = &of_kind(&chart, "ServiceMonitor").unwrap()["spec"]["endpoints"][0]["port"];
    let has_it =
        |service: &&Value| service["spec"]["ports"].as_array().unwrap().iter().any(|it| it["name"] == *scraped);
    let services: Vec<_> = chart.iter().filter(|object| object["kind"] == "Service").filter(has_it).collect();
    let published = of_kind(&chart, "Ingress").unwrap().pointer("/spec/rules/0/http/paths/0/backend/service/name");
    assert!(services.len() == 1 && Some(&services[0]["metadata"]["name"]) != published, "{services:?}");
    assert_eq!(services[0]["spec"]["ports"][0]["targetPort"], "metrics");
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|one| one["name"] == name).unwrap()
}

/// What the pod finds in the file that a variable names, which a volume makes of an annotation.
fn file_of(objects: &[Value], variable: &str, volume: &str) -> Value {
    let (template, spec) = (&of_kind(objects, "Deployment").unwrap()["spec"]["template"], pod_spec(objects));
    let (container, file) = (&spec["containers"][0], &named(&spec["volumes"], volume)["downwardAPI"]["items"][0]);
    let path = [&named(&container["volumeMounts"], volume)["mountPath"], &file["path"]].map(|it| it.as_str().unwrap());
    assert_eq!(named(&container["env"], variable)["value"], path.join("/"));
    let annotation = file["fieldRef"]["fieldPath"].as_str().unwrap().split('\'').nth(1).unwrap();
    serde_json::from_str(template["metadata"]["annotations"][annotation].as_str().unwrap()).unwrap()
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn the_schedulers_configuration_is_the_file_that_berth_is_told_to_read() {
    let config = json!({ "kind": "KubeSchedulerConfiguration", "percentageOfNodesToScore": 100 });
    let objects = objects(&[], &json!({ "schedulerConfig": config })).await;
    assert_eq!(file_of(&objects, "BERTH_SCHEDULER_CONFIG", "scheduler"), config);
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn each_further_cluster_is_listed_with_the_kubeconfig_of_its_own_secret() {
    let clusters = json!([
        { "name": "east", "secretName": "of-east", "passToken": true },
        { "name": "lab", "secretName": "of-lab", "impersonate": { "userPrefix": "west:" } },
    ]);
    let objects = objects(&[], &json!({ "clusterName": "west", "clusters": clusters })).await;
    let (spec, mut listed) = (pod_spec(&objects), file_of(&objects, "BERTH_CLUSTERS", "clusters")["clusters"].take());
    assert_eq!(named(&spec["containers"][0]["env"], "BERTH_CLUSTER_NAME")["value"], "west");
    for entry in listed.as_array_mut().unwrap().iter_mut().map(|entry| entry.as_object_mut().unwrap()) {
        let path = entry.remove("kubeconfig").unwrap();
        let mut mounts = spec["containers"][0]["volumeMounts"].as_array().unwrap().iter();
        let mount = mounts.find(|it| path == format!("{}/kubeconfig", it["mountPath"].as_str().unwrap())).unwrap();
        let secret = &named(&spec["volumes"], mount["name"].as_str().unwrap())["secret"]["secretName"];
        entry.insert("secretName".to_owned(), secret.clone());
    }
    assert_eq!(listed, clusters);
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn each_role_has_the_same_rights_to_a_declared_kind_as_to_a_job() {
    let chart = objects(&[], &json!({ "declaredKinds": ["simulations.example.com"] })).await;
    let roles = chart.iter().filter(|object| object["kind"] == "ClusterRole");
    let roles: Vec<_> = roles.filter(|role| role["metadata"]["name"] != "berth-exposer").collect();
    assert_eq!(roles.len(), 4);
    for role in roles {
        let rule =
            |group: &str| role["rules"].as_array().unwrap().iter().find(|rule| rule["apiGroups"][0] == group).unwrap();
        assert_eq!(rule("example.com")["verbs"], rule("batch")["verbs"]);
        assert_eq!(rule("example.com")["resources"], json!(["simulations"]));
    }
}
