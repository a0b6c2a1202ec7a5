//! What people stored with a release opens whole: its objects in Kubernetes, its databases and its snapshots.

use std::{fs, path::Path};

use berth_sandbox::Contents;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::{
    postgres, releases,
    support::{Cluster, Server, berth, eventually, run},
};

const KEPT: &str = "/api/v1/namespaces/kept";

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
        // It was one way of several, and is now the scheduler's.
        let mut forecast = read(&release, "forecast.json");
        forecast["podSets"][0].as_object_mut().unwrap().remove("landing");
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
            for kind in ["namespace", "template", "rule", "pool"] {
                let object = fs::read_to_string(release.join(format!("{kind}.yaml"))).unwrap();
                cluster.kubectl(&["apply", "--server-side", "--force-conflicts", "-f", "-"], &object).await;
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
