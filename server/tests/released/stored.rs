//! What people stored with a release opens whole: its objects in Kubernetes, its databases and its snapshots.

use std::{fs, path::Path};

use berth_model::usage::{Grain, Span};
use berth_sandbox::Contents;
use berth_store::{Namespaces, Store};
use jiff::Timestamp;
use serde_json::{Value, json};
use sqlx::{AnyConnection, Connection};
use tokio::process::Command;

use crate::{
    postgres, releases,
    support::{Cluster, Server, berth, eventually, run},
};

const KEPT: &str = "/api/v1/namespaces/kept";
/// The first release had only the first four.
const OBJECTS: [&str; 6] = ["namespace", "template", "rule", "pool", "kind", "prices"];

#[tokio::test]
async fn a_released_snapshot_gives_the_same_placement_and_a_released_workload_needs_no_change() {
    for release in releases() {
        let command = async |name, file| {
            let mut command = berth();
            command.args([name, "-f", file, "--cluster", "snapshot.yaml", "-o", "json"]).current_dir(&release);
            let output = run(&mut command, "").await;
            assert_eq!((output.code, &*output.stderr), (0, ""));
            serde_json::from_str::<Value>(&output.stdout).unwrap()
        };
        let mut forecast = read(&release, "forecast.json");
        // There it was one way of several, and not the scheduler's.
        if release.ends_with("0.1") {
            forecast["podSets"][0].as_object_mut().unwrap().remove("landing");
        }
        assert_has(&command("explain", "workload.json").await, &forecast, "forecast");
        assert_eq!(command("render", "workload.json").await, read(&release, "workload.json"));
    }
}

#[tokio::test]
#[ignore = "needs a control plane and PostgreSQL; run scripts/test"]
async fn released_objects_and_databases_open_whole_and_their_writes_can_be_undone() {
    for release in releases() {
        let (cluster, database) = (Cluster::start(Contents::Empty).await, postgres::Server::start());
        let (file, url) = (cluster.dir.path().join("kept.db"), database.url(postgres::PASSWORD));
        fs::copy(release.join("sqlite.db"), &file).unwrap();
        let mut psql = Command::new(Path::new(&std::env::var_os("BERTH_TEST_POSTGRES").unwrap()).join("psql"));
        let restored =
            run(psql.args(["-v", "ON_ERROR_STOP=1", &url, "-f"]).arg(release.join("postgres.sql")), "").await;
        assert_eq!(restored.code, 0, "{}", restored.stderr);

        // What was stored before there were several clusters is the first's.
        let (second, list) = (Cluster::start(Contents::Bare).await, cluster.dir.path().join("clusters.json"));
        let entry = json!({ "name": "second", "kubeconfig": second.sandbox.kubeconfig() });
        fs::write(&list, json!({ "clusters": [entry] }).to_string()).unwrap();

        let mut servers = Vec::new();
        for (engine, url) in [("sqlite", format!("sqlite://{}", file.display())), ("postgres", url)] {
            let files = OBJECTS.map(|kind| release.join(format!("{kind}.yaml")));
            for object in files.iter().filter(|file| file.exists()).map(|file| fs::read_to_string(file).unwrap()) {
                cluster.kubectl(&["apply", "--server-side", "--force-conflicts", "-f", "-"], &object).await;
            }
            if release.join("books.json").exists() {
                assert_has(&books(&url).await, &read(&release, "books.json")[engine], engine);
                adopt_history(&url, &cluster).await;
            }
            let variables = [("BERTH_DATABASE", &*url), ("BERTH_CLUSTERS", list.to_str().unwrap())];
            let server = Server::start_with(&cluster.sandbox.kubeconfig(), &variables).await;
            eventually("Berth is ready", async || (server.get("/readyz").await.status == 200).then_some(())).await;
            for replies in ["objects.json".to_owned(), format!("{engine}.json")] {
                for (route, reply) in read(&release, &replies).as_object().unwrap() {
                    assert_has(&server.get(route).await.ok(), reply, route);
                }
            }

            assert_eq!(server.get("/api/v1/cluster-history?cluster=second").await.ok()["items"], json!([]));

            let edits = server.get(&format!("{KEPT}/history?action=update&name=full")).await.ok();
            let undone = server.post(&format!("{KEPT}/history/{}/rollback", edits["items"][0]["id"]), &json!({})).await;
            assert_eq!(undone.status, 204, "{}", undone.body);
            assert_eq!(server.get(&format!("{KEPT}/templates/full")).await.ok()["template"]["description"], "Before");
            servers.push(server);
        }

        cluster.run("delete configmap full -n kept").await;
        cluster.drop_namespace("kept").await;
        cluster.run("create namespace kept").await;
        for server in servers {
            for route in ["history", "templates/full/revisions"] {
                assert_eq!(server.get(&format!("{KEPT}/{route}")).await.ok()["items"], json!([]), "{route}");
            }
        }
    }
}

/// Not through a server, which shows only the last year and deletes old notifications.
async fn books(url: &str) -> Value {
    let (store, ever) =
        (Store::connect(url).await.unwrap(), Span { from: Timestamp::UNIX_EPOCH, to: Timestamp::now() });
    let accounts = store.extract(Grain::Month, ever, &Namespaces::All).await.unwrap().accounts;
    let ledger = accounts.into_iter().filter(|(account, _)| account.namespace == "kept").map(|(account, tally)| {
        let [gpu_seconds, cents] = [tally.held.gpus * 3600.0, tally.cost * 100.0].map(|amount| amount.round() as u64);
        json!([account.namespace, account.owner, account.model, gpu_seconds, cents, account.currency])
    });
    let mut notifications = store.notifications(&Namespaces::All, ever.from).await.unwrap();
    notifications.retain(|notification| notification.name.namespace == "kept");
    json!({
        "ledger": ledger.collect::<Value>(),
        "notifications": notifications,
        "keyStartsWith": store.key("another key").await.unwrap()[..8],
    })
}

/// An entry names its namespace by uid, and this control plane has given it another.
async fn adopt_history(url: &str, cluster: &Cluster) {
    let uid = cluster.get("namespace kept").await["metadata"]["uid"].take();
    let update = sqlx::query("UPDATE history SET namespace_uid = $1 WHERE namespace = 'kept'").bind(uid.as_str());
    update.execute(&mut AnyConnection::connect(url).await.unwrap()).await.unwrap();
}

fn read(release: &Path, file: &str) -> Value {
    serde_json::from_slice(&fs::read(release.join(file)).unwrap()).unwrap()
}

/// Today's value may have more fields, and nothing else may differ.
fn assert_has(today: &Value, released: &Value, path: &str) {
    match (today, released) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(key, value)| assert_has(&today[key], value, &format!("{path}.{key}")));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_has(now, then, &format!("{path}[]")));
        }
        _ => assert_eq!(today, released, "{path}"),
    }
}
