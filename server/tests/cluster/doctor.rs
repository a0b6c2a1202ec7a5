//! `berth doctor` meets each fault, and is content once its advice has been followed.

use std::{fs, net::TcpListener, path::Path};

use berth_sandbox::Contents;
use berth_store::Store;
use serde_json::{Value, json};
use sqlx::{AnyConnection, Connection};

use crate::{
    declared, postgres,
    support::{Cluster, berth, eventually, run},
};

const ROLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../deploy/rbac");

struct Report(Value);

/// Its default database would be beside the kubeconfig.
async fn doctor(kubeconfig: &Path, flags: &str) -> Report {
    let mut command = berth();
    command.args(["doctor", "-o", "json", "--kubeconfig"]).arg(kubeconfig).args(flags.split_whitespace());
    let output = run(command.env("XDG_DATA_HOME", kubeconfig.with_file_name("data")), "").await;
    let report = Report(serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr)));
    let has_failure = report.checks().any(|check| check["status"] == "failed");
    assert_eq!((output.code, &report.0["healthy"]), (has_failure.into(), &json!(!has_failure)));
    assert!(report.checks().all(|check| check["fix"].is_string() == (check["status"] != "ok")), "{:#}", report.0);
    report
}

impl Report {
    fn checks(&self) -> impl Iterator<Item = &Value> {
        self.0["checks"].as_array().unwrap().iter()
    }

    fn has(&self, check: &str, status: &str, words: &str) -> bool {
        self.checks().any(|it| it["check"] == check && it["status"] == status && it.to_string().contains(words))
    }

    #[track_caller]
    fn says(&self, check: &str, status: &str, words: &str) -> &Self {
        assert!(self.has(check, status, words), "{:#}", self.0);
        self
    }
}

/// RBAC and discovery follow a write a moment later.
async fn until(kubeconfig: &Path, flags: &str, check: &str, status: &str, words: &str) -> Report {
    let ask = async || Some(doctor(kubeconfig, flags).await).filter(|report| report.has(check, status, words));
    eventually(&format!("{check} is {status} with {words:?}"), ask).await
}

fn closed_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn each_fault_of_a_cluster_is_named_with_its_fix() {
    let cluster = Cluster::start(Contents::Bare).await;
    let admin = cluster.sandbox.kubeconfig();
    doctor(&admin, "")
        .await
        .says("connection", "ok", "")
        .says("kubernetes", "ok", "v1.3")
        .says("kuberay", "note", "not installed")
        .says("kueue", "note", "not installed")
        .says("crds", "failed", "declaredpools.berth.dev is not installed")
        .says("crds", "failed", "berth crds | kubectl apply");

    definitions(&cluster, &admin).await;
    permissions(&cluster).await;
    webhook(&cluster, &admin).await;
    declared_kinds(&cluster, &admin).await;

    for (group, plural, version) in
        [("ray.io", "rayclusters", "v1alpha1"), ("kueue.x-k8s.io", "clusterqueues", "v1beta1")]
    {
        let schema = json!({ "openAPIV3Schema": { "type": "object" } });
        let definition = json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": { "name": format!("{plural}.{group}") },
            "spec": {
                "group": group, "scope": "Cluster", "names": { "kind": "Old", "plural": plural },
                "versions": [{ "name": version, "served": true, "storage": true, "schema": schema }],
            },
        });
        cluster.kubectl(&["create", "-f", "-"], &definition.to_string()).await;
    }
    until(&admin, "", "kueue", "ok", "v1beta1").await.says("kuberay", "failed", "only ray.io/v1alpha1");

    let account = cluster.kubeconfig_of("default", "berth").await;
    cluster.run("delete serviceaccount berth").await;
    until(&account, "", "connection", "failed", "token that has not expired").await;
}

async fn definitions(cluster: &Cluster, admin: &Path) {
    let own = run(berth().arg("crds"), "").await.stdout;
    let apply =
        async |text: &str| cluster.kubectl(&["apply", "--server-side", "--force-conflicts", "-f", "-"], text).await;
    apply(&own.replace("requireRoom:", "olderName:")).await;
    doctor(admin, "").await.says("crds", "failed", "spec.properties.requireRoom").says("crds", "ok", "declaredpools");

    let later = own.replace("requireRoom:", "laterField: {type: string}\n              requireRoom:");
    for text in [&later.replace("Absent means", "None means"), &own] {
        apply(text).await;
        assert_eq!(doctor(admin, "").await.0["healthy"], true);
    }
}

async fn webhook(cluster: &Cluster, admin: &Path) {
    let flags = "--webhook-listen 127.0.0.1:0 --webhook-cert no.crt --webhook-key no.key";
    doctor(admin, flags).await.says("webhook", "note", "not installed");
    let printed = run(berth().args(["webhook-config", "--url", "https://127.0.0.1:1"]), "").await.stdout;
    for (configuration, status, words) in [
        (printed.replace("/mutate/", "/mutate-"), "failed", "holds no secret"),
        (printed.replace("Ignore", "Fail"), "failed", "is told the secret"),
        (printed, "ok", "with a secret"),
    ] {
        cluster.kubectl(&["apply", "-f", "-"], &configuration).await;
        doctor(admin, flags).await.says("webhook", status, words);
    }
}

async fn declared_kinds(cluster: &Cluster, admin: &Path) {
    let apply = async |text: &str| cluster.kubectl(&["apply", "-f", "-"], text).await;
    apply(&declared::KIND.replace("/spec/shard\n", "shard\n")).await;
    doctor(admin, "").await.says("kinds", "failed", "wrong at spec.podSets[0].template");
    apply(declared::KIND).await;
    doctor(admin, "").await.says("kinds", "note", "serves no simulations in example.com/v1");
    declared::install(cluster, declared::DEFINITION).await;
    let account = cluster.kubeconfig_of("default", "berth").await;
    until(&account, "", "kinds", "failed", "list simulations.example.com and watch simulations.example.com").await;

    let flags = "--webhook-listen 127.0.0.1:0 --webhook-cert no.crt --webhook-key no.key";
    doctor(admin, flags).await.says("kinds", "failed", "webhook-config --kind simulations.example.com");
    let arguments = ["webhook-config", "--url", "https://127.0.0.1:1", "--kind", "simulations.example.com"];
    apply(&run(berth().args(arguments), "").await.stdout).await;
    doctor(admin, flags).await.says("kinds", "ok", "simulations.example.com");
}

async fn permissions(cluster: &Cluster) {
    cluster.run("create serviceaccount berth").await;
    cluster.kubectl(&["apply", "-f", ROLES], "").await;
    let account = &cluster.kubeconfig_of("default", "berth").await;
    let bind = async |binding: &str, role: &str| {
        cluster.run(&format!("create {binding} --serviceaccount default:berth {role}")).await;
    };
    doctor(account, "--auth token")
        .await
        .says("permissions", "failed", "may not list nodes, watch nodes")
        .says("permissions", "failed", "ClusterRole berth-server")
        .says("crds", "note", "could not be read");
    let why = run(berth().args(["why", "a", "--kubeconfig"]).arg(account), "").await;
    assert!(why.code == 2 && why.stderr.contains("error: this command needs the role berth-server"), "{}", why.stderr);
    bind("clusterrolebinding server", "--clusterrole berth-server").await;
    assert_eq!(until(account, "--auth token", "permissions", "ok", "berth-server").await.0["healthy"], true);
    doctor(account, "").await.says("permissions", "note", "berth-user").says("sign-in", "note", "--auth");

    let proxy = "--auth proxy --proxy-user-header X-User --proxy-groups-header X-Groups --proxy-peers 127.0.0.1";
    doctor(account, proxy).await.says("permissions", "failed", "impersonate users and impersonate groups");
    cluster.run("create clusterrole narrow --verb impersonate --resource users,groups --resource-name grace").await;
    bind("clusterrolebinding narrow", "--clusterrole narrow").await;
    until(account, proxy, "permissions", "ok", "only listed names").await;
    let passing = "--auth proxy --proxy-token-header Authorization --proxy-peers 127.0.0.1";
    doctor(account, passing).await.says("permissions", "ok", "impersonates no one");
    for (resource, words) in [("users", "impersonate any user"), ("groups", "impersonate system:masters")] {
        cluster.run(&format!("create clusterrole {resource} --verb impersonate --resource {resource}")).await;
        bind(&format!("clusterrolebinding {resource}"), &format!("--clusterrole {resource}")).await;
        until(account, proxy, "permissions", "failed", words).await;
        doctor(account, passing).await.says("permissions", "failed", words);
    }

    doctor(account, "--leader-elect").await.says("permissions", "failed", "update leases.coordination.k8s.io on berth");
    bind("rolebinding leader", "--role berth-leader").await;
    until(account, "--leader-elect", "permissions", "ok", "berth-leader").await;
}

#[tokio::test]
async fn without_a_cluster_the_rest_is_still_checked_and_nothing_is_made() {
    let dir = tempfile::tempdir().unwrap();
    let kubeconfig = dir.path().join("kubeconfig");
    doctor(&kubeconfig, "").await.says("connection", "failed", "--kubeconfig").says("database", "note", "berth.db");
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 0);

    let gone = format!("http://127.0.0.1:{}", closed_port());
    let config = json!({
        "current-context": "gone",
        "clusters": [{ "name": "gone", "cluster": { "server": gone } }],
        "contexts": [{ "name": "gone", "context": { "cluster": "gone" } }],
    });
    fs::write(&kubeconfig, config.to_string()).unwrap();
    let oidc = format!("--auth oidc --oidc-issuer-url {gone} --oidc-client-id berth --public-url {gone}");
    doctor(&kubeconfig, &oidc).await.says("connection", "failed", "refused").says(
        "sign-in",
        "failed",
        "does not answer",
    );
    doctor(&kubeconfig, "--proxy-user-header X-User").await.says("sign-in", "failed", "not turned on");
    doctor(&kubeconfig, "--auth oidc").await.says("sign-in", "failed", "needs --oidc-issuer-url");

    let mut command = berth();
    let text = run(command.args(["doctor", "--database=db", "--kubeconfig"]).arg(&kubeconfig), "").await.stdout;
    assert!(text.contains("failed  database     a database URL starts with") && text.contains("help: "), "{text}");
    assert_eq!(run(berth().args(["doctor", "--auth=password"]), "").await.code, 2);
}

#[tokio::test]
async fn what_serve_would_not_listen_with_is_named() {
    let dir = tempfile::tempdir().unwrap();
    let held = TcpListener::bind("127.0.0.1:0").unwrap();
    let in_use = format!("--listen {}", held.local_addr().unwrap());
    for (flags, status, words) in [
        (in_use.as_str(), "ok", ""),
        ("--listen 0.0.0.0:8888 --auth token", "ok", ""),
        ("--listen 0.0.0.0:8888", "failed", "without sign-in"),
        ("--metrics-listen 9090", "failed", "--metrics-listen 9090 is not like"),
        ("--listen 8888", "failed", "is not like"),
        ("--webhook-listen 127.0.0.1:0 --webhook-cert no.crt --webhook-key no.key", "failed", "cannot read no.crt"),
    ] {
        doctor(&dir.path().join("kubeconfig"), flags).await.says("listen", status, words);
    }
}

/// Takes an empty database through each state.
async fn examine(url: &str, no_kubeconfig: &Path) {
    let flag = format!("--database {url}");
    sqlx::any::install_default_drivers();
    let mut connection = AnyConnection::connect(url).await.unwrap();
    for _ in 0..2 {
        doctor(no_kubeconfig, &flag).await.says("database", "note", "of this release's migrations");
    }
    assert!(sqlx::query("SELECT * FROM _sqlx_migrations").execute(&mut connection).await.is_err());
    Store::connect(url).await.unwrap();
    doctor(no_kubeconfig, &flag).await.says("database", "ok", "up to date");
    for (change, status, words) in [
        ("DELETE FROM _sqlx_migrations WHERE version = 2", "note", "lacks 1 of"),
        ("UPDATE _sqlx_migrations SET version = 2 WHERE version = 1", "failed", "migration 2"),
        ("UPDATE _sqlx_migrations SET version = 99 WHERE version = 2", "failed", "A later release"),
    ] {
        sqlx::query(change).execute(&mut connection).await.unwrap();
        doctor(no_kubeconfig, &flag).await.says("database", status, words);
    }
}

#[tokio::test]
async fn each_fault_of_a_sqlite_file_is_named() {
    let dir = tempfile::tempdir().unwrap();
    let (kubeconfig, url) = (dir.path().join("kubeconfig"), format!("sqlite://{}", dir.path().display()));
    fs::write(dir.path().join("empty.db"), "").unwrap();
    examine(&format!("{url}/empty.db"), &kubeconfig).await;
    fs::write(dir.path().join("notes.db"), "These are notes, and no database at all.").unwrap();
    for (file, words) in
        [("empty.db?mode=ro", "readonly"), ("notes.db", "not a database"), ("no/a.db", "folder does not exist")]
    {
        doctor(&kubeconfig, &format!("--database {url}/{file}")).await.says("database", "failed", words);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL; run scripts/test"]
async fn each_fault_of_postgresql_is_named_without_its_password() {
    let (server, dir) = (postgres::Server::start(), tempfile::tempdir().unwrap());
    let (url, kubeconfig) = (server.url(postgres::PASSWORD), dir.path().join("kubeconfig"));
    examine(&url, &kubeconfig).await;
    for (url, words) in [
        (server.url("wrong-horse"), "password authentication failed"),
        (format!("{url}?options[default_transaction_read_only]=on"), "read-only transaction"),
        (format!("postgres://berth:wrong-horse@127.0.0.1:{}/berth", closed_port()), "refused"),
    ] {
        let report = doctor(&kubeconfig, &format!("--database {url}")).await;
        assert!(!report.says("database", "failed", words).0.to_string().contains("horse"));
    }
}
