//! Something breaks while a write is under way.

use reqwest::Method;
use rustix::process::Signal;
use serde_json::{Value, json};

use super::{
    DEFAULT, cluster, entries, job, jobs, outcomes, postgres,
    proxy::{Mischief, Proxy, is_write},
    sees, serve, signal, submit,
};
use crate::support::{Cluster, Server, eventually};

struct Stage {
    cluster: Cluster,
    proxy: Proxy,
    database: postgres::Server,
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane and PostgreSQL; run scripts/test"]
async fn no_acknowledged_write_is_lost_and_no_workload_is_made_twice() {
    let cluster = cluster().await;
    let stage = Stage {
        proxy: Proxy::before(&cluster.sandbox.kubeconfig()).await,
        cluster,
        database: postgres::Server::start(),
    };
    let server = stage.serve().await;
    stage.a_reply_is_lost(&server).await;
    stage.a_name_is_taken_after_the_dry_run(&server).await;
    stage.an_object_is_swapped_before_its_replacement(&server).await;
    stage.a_client_hangs_up(&server).await;
    stage.the_database_crashes(&server).await;
    let server = stage.berth_is_killed(server).await;
    stage.berth_is_stopped(server).await;
    stage.a_create_is_an_apply_wherever_it_can_be().await;
}

impl Stage {
    async fn serve(&self) -> Server {
        serve(&self.proxy.kubeconfig(), &[("BERTH_DATABASE", &self.database.url(postgres::PASSWORD))]).await
    }

    /// Sends a request, and hangs up once the proxy holds its first write.
    async fn abandon(&self, server: &Server, route: &str, objects: [Value; 2]) {
        self.proxy.meddle(Mischief::HoldRequest, is_write);
        let text = objects.map(|object| format!("---\n{object}\n")).concat();
        tokio::select! {
            reply = server.request(Method::POST, &format!("{DEFAULT}/{route}")).body(text).send() => {
                panic!("it was not held: {:?}", reply.unwrap().text().await)
            }
            () = self.proxy.has_done(Mischief::HoldRequest) => {}
        }
        // By the time that it has answered another, Berth has seen the connection close.
        sees(server, "first").await;
    }

    async fn a_reply_is_lost(&self, server: &Server) {
        self.proxy.meddle(Mischief::LoseReply, is_write);
        let receipt = submit(server, "found-").await.ok();
        assert_eq!(jobs(&self.cluster, "found-").await, [receipt["items"][0]["name"].as_str().unwrap()]);
        assert_eq!(outcomes(server, "found-").await, ["succeeded"]);

        submit(server, "doubted").await.fails(504, &["Job doubted may or may not have been written"]);
        assert_eq!(outcomes(server, "doubted").await, ["started"]);
        assert_eq!(self.proxy.count(Mischief::LoseReply), 2, "neither was sent again");
        self.proxy.relent();
        assert_eq!(submit(server, "doubted").await.ok()["items"][0]["effect"], "unchanged");

        self.proxy.meddle(Mischief::LoseRequest, is_write);
        let reply = submit(server, "missing-").await;
        reply.fails(504, &[entries(server, "missing-").await[0]["name"].as_str().unwrap(), "may or may not"]);
        assert!(jobs(&self.cluster, "missing-").await.is_empty());
        self.proxy.relent();
    }

    async fn a_name_is_taken_after_the_dry_run(&self, server: &Server) {
        let settings = |owner| json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "raced" }, "data": { "owner": owner } });
        self.proxy.meddle(Mischief::HoldRequest, is_write);
        let rival = async {
            self.proxy.has_done(Mischief::HoldRequest).await;
            self.cluster.kubectl(&["create", "-f", "-"], &settings("rival").to_string()).await;
            self.proxy.relent();
        };
        let (path, late) = (format!("{DEFAULT}/workloads?existing=ask"), settings("late"));
        tokio::join!(server.post(&path, &late), rival).0.fails(409, &["ConfigMap raced already exists"]);
        assert_eq!(self.cluster.get("configmap raced").await["data"]["owner"], "rival");
    }

    async fn an_object_is_swapped_before_its_replacement(&self, server: &Server) {
        let (old, mut new) = (job("swapped", "first"), job("swapped", "first"));
        new["spec"]["template"]["spec"]["containers"][0]["image"] = "new".into();
        submit(server, "swapped").await.ok();
        self.proxy.meddle(Mischief::HoldRequest, is_write);
        let rival = async {
            self.proxy.has_done(Mischief::HoldRequest).await;
            self.cluster.kubectl(&["replace", "--force", "-f", "-"], &old.to_string()).await;
            self.proxy.relent();
        };
        let path = format!("{DEFAULT}/workloads?existing=replace");
        tokio::join!(server.post(&path, &new), rival).0.fails(409, &["Job swapped was changed by someone else"]);
        assert_eq!(self.cluster.get("job swapped").await["spec"]["template"]["spec"]["containers"][0]["image"], "i");
    }

    async fn a_client_hangs_up(&self, server: &Server) {
        let template = |name: &str| {
            let metadata = json!({ "name": name, "labels": { "ray.io/config-type": "compute-template" } });
            json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": { "name": name, "cpu": "1", "memory": "1" } })
        };
        for (route, name, objects) in [
            ("workloads", "left", ["left-1", "left-2"].map(|name| job(name, "first"))),
            ("template-import", "brought", ["brought-1", "brought-2"].map(template)),
        ] {
            self.abandon(server, route, objects).await;
            self.proxy.relent();
            eventually("the whole file is written", async || {
                (outcomes(server, name).await == ["succeeded"; 2]).then_some(())
            })
            .await;
        }
    }

    async fn the_database_crashes(&self, server: &Server) {
        self.proxy.meddle(Mischief::HoldReply, is_write);
        let crash = async {
            self.proxy.has_done(Mischief::HoldReply).await;
            self.database.crash();
            self.proxy.relent();
        };
        tokio::join!(submit(server, "acknowledged"), crash).0.ok();

        let history = format!("{DEFAULT}/history");
        let (written, read) = tokio::join!(submit(server, "unrecorded"), server.get(&history));
        written.fails(500, &["Nothing was written", "database"]);
        read.fails(500, &["cannot be read from the database"]);
        assert!(jobs(&self.cluster, "unrecorded").await.is_empty());
        sees(server, "first").await;

        self.database.boot();
        submit(server, "unrecorded").await.ok();
        let is_recorded = async || (outcomes(server, "acknowledged").await == ["succeeded"]).then_some(());
        eventually("the write that was acknowledged is recorded as such", is_recorded).await;
    }

    async fn berth_is_killed(&self, mut server: Server) -> Server {
        self.proxy.meddle(Mischief::HoldReply, is_write);
        let file = json!({ "kind": "List", "items": [job("cut-1", "first"), job("cut-2", "first")] });
        let path = format!("{DEFAULT}/workloads");
        let kill = async {
            self.proxy.has_done(Mischief::HoldReply).await;
            signal(server.process.id(), Signal::KILL);
        };
        tokio::join!(server.request(Method::POST, &path).json(&file).send(), kill).0.unwrap_err();
        server.process.wait().await.unwrap();
        self.proxy.relent();

        let server = self.serve().await;
        assert_eq!(jobs(&self.cluster, "cut").await, ["cut-1"]);
        assert_eq!(outcomes(&server, "cut").await, ["started"]);
        assert_eq!(outcomes(&server, "acknowledged").await, ["succeeded"]);
        let steps = server.post(&path, &file).await.ok()["items"].take();
        assert_eq!([&steps[0]["effect"], &steps[1]["effect"]], ["unchanged", "create"]);
        server
    }

    async fn berth_is_stopped(&self, mut server: Server) {
        self.abandon(&server, "workloads", ["last-1", "last-2"].map(|name| job(name, "first"))).await;
        let stop = async {
            eventually("both writes are held", async || (self.proxy.count(Mischief::HoldRequest) == 2).then_some(()))
                .await;
            signal(server.process.id(), Signal::TERM);
            let probe = async || server.request(Method::GET, "/readyz").send().await.map(|reply| reply.status());
            eventually("readiness fails", async || (probe().await.unwrap() == 503).then_some(())).await;
            eventually("it takes no more requests", async || probe().await.err()).await;
            self.proxy.relent();
            // The file's second object waits until no request is left.
            self.proxy.meddle(Mischief::HoldRequest, |line| is_write(line) && line.contains("last-2"));
        };
        tokio::join!(submit(&server, "last-3"), stop).0.ok();
        let successor = self.serve().await;
        self.proxy.relent();
        assert!(server.process.wait().await.unwrap().success());
        assert_eq!(jobs(&self.cluster, "last").await, ["last-1", "last-2", "last-3"]);
        assert_eq!(outcomes(&successor, "last").await, ["succeeded"; 3]);
    }

    async fn a_create_is_an_apply_wherever_it_can_be(&self) {
        let (server, path) = (self.serve().await, format!("{DEFAULT}/workloads"));
        let settings =
            |data| json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "owned" }, "data": data });
        server.post(&format!("{path}?existing=refuse"), &settings(json!({ "kept": "1", "dropped": "1" }))).await.ok();
        server.post(&path, &settings(json!({ "kept": "1" }))).await.ok();
        assert_eq!(self.cluster.get("configmap owned").await["data"], json!({ "kept": "1" }));

        let mut repetitive = job("repetitive", "first");
        repetitive["spec"]["template"]["spec"]["containers"][0]["env"] = json!([{ "name": "A" }, { "name": "A" }]);
        server.post(&path, &repetitive).await.ok();

        let rules = json!([{ "apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list", "watch", "create"] }]);
        let server = serve(&self.cluster.account("maker", rules).await, &[]).await;
        assert_eq!(submit(&server, "made").await.ok()["items"][0]["effect"], "create");
    }
}
