//! A day at the terminal, with nothing but `berth-user`.

use std::os::unix::fs::PermissionsExt;

use reqwest::Method;
use serde_json::{Value, json};
use tokio::process::Command;

use super::Tenancy;
use crate::support::{Output, berth, eventually, run};

const TEAM: &str = "default";

struct Day {
    tenancy: Tenancy,
    token: String,
}

impl Day {
    async fn try_to(&self, line: &str) -> Output {
        run(self.tenancy.command(&self.token, line).env("HUB_TOKEN", "hush-hush"), "").await
    }

    async fn berth(&self, line: &str) -> String {
        let output = self.try_to(line).await;
        assert_eq!(output.code, 0, "{line}: {}{}", output.stdout, output.stderr);
        output.stdout
    }

    async fn until(&self, name: &str, state: &str) -> Value {
        let listed = async || {
            let list: Value = serde_json::from_str(&self.berth("ls -o json").await).unwrap();
            list["items"].as_array()?.iter().find(|item| item["name"] == name && item["state"] == state).cloned()
        };
        eventually(&format!("{name} is {state}"), listed).await
    }

    async fn names(&self, kinds: &str) -> String {
        self.tenancy.cluster.run(&format!("get {kinds} -l berth.dev/companion-of -o name")).await
    }
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_user_launches_stops_resumes_and_deletes_with_only_an_address_and_a_token() {
    let tenancy = Tenancy::start().await;
    tenancy.cluster.run("delete configmaps --all-namespaces -l ray.io/config-type").await;
    let day = Day { token: tenancy.member(TEAM, "berth-user").await, tenancy };
    training(&day).await;
    serving(&day).await;
    a_notebook_out_of_time(&day).await;
    in_a_queue(&day).await;
    logging_in(&day).await;
    the_roles_go_no_further(&day).await;
}

async fn training(day: &Day) {
    let cluster = &day.tenancy.cluster;
    let said = day
        .berth("run ddp --image trainer --gpus H100:8 --nodes 2 --secret HUB_TOKEN --wait -- torchrun train.py")
        .await;
    assert!(said.contains("Job ddp created") && said.contains("Service ddp created"), "{said}");
    let pods = cluster.bound_pods("job-name=ddp", 2).await;
    assert_eq!(json!([pods[1]["spec"]["hostname"], pods[1]["spec"]["subdomain"]]), json!(["ddp-1", "ddp"]));
    let listed = day.until("ddp", "running").await;
    assert_eq!(json!([listed["kind"], listed["owner"]]), json!(["Job", "system:serviceaccount:default:berth-user"]));
    assert!(day.berth("logs ddp").await.lines().all(|line| line.starts_with("[ddp-") && line.contains("simulated")));
    assert!(day.try_to("run ddp --image other").await.stderr.contains("Job ddp already exists"));

    let history =
        day.tenancy.ask(&day.token, Method::GET, "/api/v1/namespaces/default/history", &Value::Null).await.ok();
    assert!(history.to_string().contains("Secret") && history["items"][0]["via"] == "cli", "{history}");
    assert!(!format!("{history}{}", cluster.get("job ddp").await).contains("hush"));
    assert_eq!(cluster.get("secrets -l berth.dev/companion-of").await["items"][0]["data"]["HUB_TOKEN"], "aHVzaC1odXNo");

    day.berth("stop ddp").await;
    day.until("ddp", "stopped").await;
    let again = "/api/v1/namespaces/default/workloads/Job/ddp/run-again";
    day.tenancy.ask(&day.token, Method::POST, again, &Value::Null).await.ok();
    day.until("ddp-2", "running").await;
    assert_eq!(day.try_to("delete ddp").await.code, 1);
    day.berth("delete ddp --yes").await;
    let left = day.names("secrets,services").await;
    assert!(
        left.starts_with("secret/ddp-") && left.ends_with("\nservice/ddp-2\n") && left.lines().count() == 2,
        "{left}"
    );
    day.berth("delete job/ddp-2 --yes").await;
    assert_eq!(day.names("secrets,services").await, "");

    day.berth("run claims --image app --gpus L40S:2 --wait").await;
    day.berth("delete claims --yes").await;
    assert_eq!(day.names("resourceclaimtemplates").await, "");
    assert!(day.berth("gpus").await.contains("L40S 48 GB"));
}

async fn serving(day: &Day) {
    let said = day.berth("run api --as serve --image app --replicas 3 --secret-ref KEY=absent/key").await;
    assert!(said.contains("The Secret absent does not exist"), "{said}");
    day.berth("run api --as serve --image app --replicas 3 --secret HUB_TOKEN --replace").await;
    assert!(
        day.berth("run api --as serve --image app --replicas 3 --secret HUB_TOKEN --replace")
            .await
            .lines()
            .any(|line| line == "Deployment api unchanged")
    );
    assert!(day.try_to("run api --image app --replace").await.stderr.contains("belongs to something else"));
    assert!(day.berth("stop api --dry-run").await.contains("would be stopped"));
    for (command, replicas) in [("stop", 0), ("stop", 0), ("resume", 3)] {
        day.berth(&format!("{command} deploy/api")).await;
        assert_eq!(day.tenancy.cluster.get("deployment api").await["spec"]["replicas"], replicas);
    }

    day.berth("run old --as serve --image app --secret HUB_TOKEN").await;
    day.berth("run old --as serve --image app --secret PATH --replace").await;
    assert_eq!(day.names("secrets").await.matches("secret/old-").count(), 2);
    day.berth("delete old --yes").await;
    assert!(!day.names("secrets").await.contains("secret/old-"));

    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: api}, spec: {nodeSelector: {pool: none}, containers: [{name: c, image: i, envFrom: [{configMapRef: {name: absent}}]}]}}";
    let piped = async |line: &str| run(&mut day.tenancy.command(&day.token, line), pod).await;
    let (explained, refused) = (piped("explain -f -").await, piped("submit -f -").await);
    assert!(
        explained.code == 1 && explained.stdout.contains("The ConfigMap absent does not exist"),
        "{}",
        explained.stdout
    );
    assert!(refused.code == 1 && refused.stdout.contains("With --force"), "{}{}", refused.stdout, refused.stderr);
    assert!(piped("render -f -").await.stdout.contains("kubernetes.io/os: linux"));
    assert_eq!(piped("submit -f - --force").await.code, 0);
    eventually("why knows the pod", async || {
        day.try_to("why pod/api").await.stdout.contains("pool=none").then_some(())
    })
    .await;
    assert!(day.try_to("stop api").await.stderr.contains("pod/api"));
}

async fn a_notebook_out_of_time(day: &Day) {
    let cluster = &day.tenancy.cluster;
    day.berth("run lab --as notebook --time-limit 3s").await;
    assert!(day.try_to("run lab --image app --replace").await.stderr.contains("belongs to something else"));
    day.until("lab", "stopped").await;
    let before = cluster.get("job lab").await["metadata"]["uid"].take();
    day.berth("resume lab").await;
    assert_ne!(cluster.get("job lab").await["metadata"]["uid"], before);
    day.berth("delete lab --yes").await;
    assert_eq!(cluster.run("get pvc,jobs -o name").await, "persistentvolumeclaim/lab-home\n");
}

async fn in_a_queue(Day { tenancy, .. }: &Day) {
    let token = tenancy.member("team-research", "berth-user").await;
    for (line, is_suspended) in
        [("run queued --image app --wait", false), ("stop queued", true), ("resume queued", false)]
    {
        let output = run(&mut tenancy.command(&token, line), "").await;
        assert_eq!(output.code, 0, "{line}: {}{}", output.stdout, output.stderr);
        let suspend =
            async || tenancy.cluster.get("job queued -n team-research").await["spec"]["suspend"] == is_suspended;
        eventually(line, async || suspend().await.then_some(())).await;
    }
}

async fn logging_in(Day { tenancy, token }: &Day) {
    let home = tempfile::tempdir().unwrap();
    let alone = async |line: &str, input: &str| {
        run(berth().args(line.split(' ')).env("XDG_CONFIG_HOME", home.path()).env("KUBECONFIG", "/none"), input).await
    };
    let login = format!("login {}/ns/default/launch", tenancy.server.url);
    assert!(alone(&login, "wrong").await.stderr.contains("does not accept this token"));
    assert!(alone(&login, &format!("{token}\r\n")).await.stdout.contains("berth-user, in the namespace default"));
    assert_eq!(home.path().join("berth/login.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(alone("ls", "").await.stdout.contains("api"));
    // The same server under another name does not get the token.
    let elsewhere = format!("ls --server {}", tenancy.server.url.replace("127.0.0.1", "localhost"));
    assert!(alone(&elsewhere, "").await.stderr.contains("Run berth login"));
    alone("logout", "").await;
    assert_eq!(alone("ls", "").await.code, 2);

    let mut download = tenancy.server.request(Method::GET, "/api/v1/cli").bearer_auth(token).send().await.unwrap();
    assert_eq!(download.content_length(), Some(std::fs::metadata(env!("CARGO_BIN_EXE_berth")).unwrap().len()));
    assert!(download.chunk().await.unwrap().unwrap().starts_with(b"\x7fELF"));
}

async fn the_roles_go_no_further(Day { tenancy: Tenancy { cluster, .. }, .. }: &Day) {
    cluster.run("create secret generic theirs").await;
    let kubectl = async |namespace: &str, line: &str| {
        let mut command = Command::new("kubectl");
        command.env("KUBECONFIG", cluster.sandbox.kubeconfig()).args(["-n", namespace, "--as"]);
        run(command.arg(format!("system:serviceaccount:{namespace}:berth-user")).args(line.split(' ')), "").await.stderr
    };
    let outside = "create service nodeport out --tcp 80";
    for (line, words) in [
        ("get secret theirs", "Forbidden"),
        ("delete secret theirs --wait=false", "only what was made for a workload"),
        (outside, "berth-exposer"),
        ("create service externalname out --external-name a.example", "berth-exposer"),
        (r#"patch service api -p {"spec":{"externalIPs":["192.0.2.1"]}}"#, "berth-exposer"),
    ] {
        let refusal = kubectl(TEAM, line).await;
        assert!(refusal.contains(words), "{line}: {refusal}");
    }
    let queued = cluster.run("get workloads -n team-research -o name").await;
    let promote = format!(r#"patch {} --type merge -p {{"spec":{{"priority":9}}}}"#, queued.trim());
    // kubectl reads before it patches.
    cluster.run("create role reader --verb get --resource workloads -n team-research").await;
    cluster.run("create rolebinding reader --role reader --group system:serviceaccounts -n team-research").await;
    let is_refused =
        async || kubectl("team-research", &promote).await.contains("but whether it is active").then_some(());
    eventually("the policy refuses a new priority", is_refused).await;
    cluster.run("create rolebinding out --clusterrole berth-exposer --serviceaccount default:berth-user").await;
    eventually("an admin has allowed it", async || kubectl(TEAM, outside).await.is_empty().then_some(())).await;
}
