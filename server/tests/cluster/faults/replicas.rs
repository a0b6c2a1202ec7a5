//! Two replicas on PostgreSQL, and what befalls the one that leads.

use berth_model::history::{Action, EntryPoint, Write};
use berth_store::Store;
use jiff::Timestamp;
use rustix::process::Signal;
use serde_json::Value;

use super::{
    cluster, outcomes, postgres,
    proxy::{Mischief, Proxy},
    serve, signal, submit,
};
use crate::support::{Cluster, Server, eventually};

struct Replica {
    server: Server,
    proxy: Proxy,
}

impl Replica {
    async fn start(cluster: &Cluster, database: &str) -> Self {
        let proxy = Proxy::before(&cluster.sandbox.kubeconfig()).await;
        let variables = [("BERTH_DATABASE", database), ("BERTH_HISTORY_RETENTION", "1d")];
        Self { server: serve(&proxy.kubeconfig(), &variables).await, proxy }
    }

    /// Every replica watches the rules for its snapshot, and their controller watches them too.
    fn runs_controllers(&self) -> bool {
        self.proxy.open_watches("placementrules") > 1
    }

    async fn takes_over_from(&self, other: &Self) {
        eventually("the other replica leads", async || self.runs_controllers().then_some(())).await;
        assert!(!other.runs_controllers(), "two replicas lead");
    }
}

async fn lease(cluster: &Cluster) -> Value {
    cluster.get("lease berth").await["spec"].take()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane and PostgreSQL; run scripts/test"]
async fn all_replicas_serve_and_one_at_a_time_leads() {
    let (cluster, database) = (cluster().await, postgres::Server::start());
    let url = database.url(postgres::PASSWORD);
    let mut both: [_; 2] = tokio::join!(Replica::start(&cluster, &url), Replica::start(&cluster, &url)).into();
    let leader = eventually("one leads", async || both.iter().position(Replica::runs_controllers)).await;
    both.swap(0, leader);
    let [first, second] = both;
    submit(&first.server, "shared-1").await.ok();
    submit(&second.server, "shared-2").await.ok();
    assert_eq!(outcomes(&first.server, "shared").await, ["succeeded"; 2]);
    assert!(!second.runs_controllers());

    // The leader cannot renew. Whoever is elected prunes the history.
    let scope = cluster.history_of("default").await;
    Store::connect(&url).await.unwrap().begin(&scope, &ancient(), Timestamp::UNIX_EPOCH).await.unwrap();
    first.proxy.meddle(Mischief::HoldRequest, |line| line.contains("/leases"));
    second.takes_over_from(&first).await;
    eventually("the history is pruned", async || outcomes(&first.server, "ancient").await.is_empty().then_some(()))
        .await;
    submit(&first.server, "deposed").await.ok();
    first.proxy.relent();

    // The Lease is deleted, and its holder makes it again.
    let holder = lease(&cluster).await["holderIdentity"].take();
    cluster.kubectl(&["delete", "lease", "berth"], "").await;
    eventually("the Lease is back", async || cluster.get("leases").await["items"].get(0).map(drop)).await;
    assert_eq!(lease(&cluster).await["holderIdentity"], holder);

    signal(second.server.process.id(), Signal::KILL);
    first.takes_over_from(&second).await;
    assert_eq!(lease(&cluster).await["leaseTransitions"], 2);

    let mut last = first.server;
    signal(last.process.id(), Signal::TERM);
    assert!(last.process.wait().await.unwrap().success());
    assert_eq!(lease(&cluster).await["holderIdentity"], Value::Null);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane and PostgreSQL; run scripts/test"]
async fn a_leader_that_was_cut_off_does_not_take_a_deleted_lease_for_its_own() {
    let (cluster, database) = (cluster().await, postgres::Server::start());
    let replica = Replica::start(&cluster, &database.url(postgres::PASSWORD)).await;
    eventually("it leads", async || replica.runs_controllers().then_some(())).await;
    replica.proxy.meddle(Mischief::HoldRequest, |line| line.contains("/leases"));
    eventually("its term ends", async || (!replica.runs_controllers()).then_some(())).await;

    // For all that it knows, another was elected meanwhile. So it has to be elected anew.
    cluster.kubectl(&["delete", "lease", "berth"], "").await;
    replica.proxy.relent();
    eventually("it leads again", async || replica.runs_controllers().then_some(())).await;
    assert_eq!(lease(&cluster).await["leaseTransitions"], 1);
}

fn ancient() -> Write {
    Write {
        user: "ada".to_owned(),
        via: EntryPoint::Api,
        action: Action::Create,
        namespace: "default".to_owned(),
        kind: "Job".to_owned(),
        name: "ancient".to_owned(),
        detail: String::new(),
        diff: None,
        forecast: None,
        versions: None,
        rolls_back: None,
    }
}
