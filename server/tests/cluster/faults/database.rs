//! The database runs, and takes no writes.

use rustix::process::{Pid, Resource, Rlimit, prlimit};
use sqlx::{Connection, PgConnection};
use tokio::process::Command;

use super::{cluster, jobs, outcomes, postgres, sees, serve, submit};
use crate::support::{Cluster, Server, eventually};

async fn readiness_becomes(server: &Server, status: u16) {
    let has_it = async || (server.get("/readyz").await.status == status).then_some(());
    eventually(&format!("/readyz answers {status}"), has_it).await;
}

/// A server whose disk can be filled.
pub struct Disk {
    pub server: Server,
}

impl Disk {
    pub async fn serve(cluster: &Cluster, variables: &[(&str, &str)]) -> Self {
        // With the signal ignored, a write beyond the limit fails as one to a full disk does.
        let mut command = Command::new("sh");
        command.args(["-c", r#"trap "" XFSZ; exec "$0" "$@""#, env!("CARGO_BIN_EXE_berth")]).kill_on_drop(true);
        Self { server: Server::start_as(command, &cluster.sandbox.kubeconfig(), variables).await }
    }

    pub async fn fill(&self) {
        self.limit_files(Some(1));
        readiness_becomes(&self.server, 503).await;
    }

    pub async fn clear(&self) {
        self.limit_files(None);
        readiness_becomes(&self.server, 200).await;
    }

    fn limit_files(&self, bytes: Option<u64>) {
        let process = Pid::from_raw(self.server.process.id().unwrap().try_into().unwrap());
        prlimit(process, Resource::Fsize, Rlimit { current: bytes, maximum: None }).unwrap();
    }
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn on_a_full_disk_nothing_is_written_and_readiness_says_so_until_there_is_room() {
    let cluster = cluster().await;
    let disk = Disk::serve(&cluster, &[]).await;
    let (server, limit_files) = (&disk.server, |bytes| disk.limit_files(bytes));
    sees(server, "first").await;
    submit(server, "before").await.ok();

    limit_files(Some(1));
    for name in ["full-1", "full-2"] {
        submit(server, name).await.fails(500, &["Nothing was written", "database"]);
    }
    assert_eq!(jobs(&cluster, "").await, ["before"]);
    server.get("/readyz").await.fails(503, &["database"]);
    assert_eq!(server.get("/readyz?exclude=database").await.status, 200);
    assert_eq!(outcomes(server, "").await, ["succeeded"]);

    // Neither change waits for someone to write.
    for (bytes, status) in [(None, 200), (Some(1), 503), (None, 200)] {
        limit_files(bytes);
        readiness_becomes(server, status).await;
    }
    submit(server, "after").await.ok();
    assert_eq!(outcomes(server, "").await, ["succeeded"; 2]);
}

#[tokio::test]
#[ignore = "needs a control plane and PostgreSQL; run scripts/test"]
async fn a_statement_that_waits_for_a_lock_is_given_up_and_its_write_is_never_made() {
    let (cluster, database) = (cluster().await, postgres::Server::start());
    let url = database.url(postgres::PASSWORD);
    let server = serve(&cluster.sandbox.kubeconfig(), &[("BERTH_DATABASE", &url)]).await;
    let mut rival = PgConnection::connect(&url).await.unwrap();
    let mut lock = rival.begin().await.unwrap();
    sqlx::query("LOCK TABLE history IN EXCLUSIVE MODE").execute(&mut *lock).await.unwrap();

    let (written, ()) = tokio::join!(submit(&server, "blocked"), readiness_becomes(&server, 503));
    written.fails(500, &["Nothing was written", "database"]);
    lock.rollback().await.unwrap();
    readiness_becomes(&server, 200).await;
    submit(&server, "after").await.ok();
    assert_eq!(jobs(&cluster, "").await, ["after"]);
    assert_eq!(outcomes(&server, "").await, ["succeeded"]);
}
