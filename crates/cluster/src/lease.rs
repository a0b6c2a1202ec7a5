//! Electing one of several replicas, by client-go's rules.
//!
//! Every write names the version that was read, and each replica measures time on its own clock. The kube-lease-manager
//! crate does neither, and lets a leader that cannot renew go on leading.

use std::time::Duration;

use berth_k8s::Resource;
use berth_model::problem::Problem;
use http::Method;
use k8s_openapi::{api::coordination::v1::LeaseSpec, apimachinery::pkg::apis::meta::v1::MicroTime, jiff::Timestamp};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    sync::watch,
    time::{Instant, sleep, sleep_until, timeout},
};

use crate::{Api, Mode, Scope, request::FIELD_MANAGER};

const LEASES: &Resource = &Resource::new("coordination.k8s.io/v1", "Lease", "leases");
const NAME: &str = "berth";
/// How long the others wait for a Lease to change before they take it.
const DURATION_SECONDS: u16 = 15;
/// How long a leader goes on after it last set out to renew, and succeeded. The rest of the duration is the margin.
const TERM: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_secs(2);
/// A request that hangs leaves time for another within the term.
const PATIENCE: Duration = Duration::from_secs(4);

/// One replica's part in the election, on the Lease `berth` of the connection's default namespace.
pub struct Candidate {
    api: Api,
    identity: String,
    seen: LeaseSpec,
    /// When `seen` last changed.
    seen_at: Instant,
    /// When its term ends. `None` if another was last seen to lead.
    term: watch::Sender<Option<Instant>>,
}

impl Candidate {
    pub fn new(api: &Api) -> Self {
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| NAME.to_owned());
        // A container that is started again has the same host name.
        let identity = format!("{host}_{:016x}", fastrand::u64(..));
        let term = watch::Sender::new(None);
        Self { api: api.clone(), identity, seen: LeaseSpec::default(), seen_at: Instant::now(), term }
    }

    /// Starts `work` whenever this replica is elected, and drops it before another can be. It never returns.
    pub async fn lead<F: Future>(&mut self, work: impl Fn() -> F) {
        let term = self.term.subscribe();
        let serve = async {
            while let Ok(()) = term.clone().wait_for(is_running).await.map(drop) {
                tracing::info!("leading");
                tokio::select! {
                    biased;
                    () = end_of(term.clone()) => tracing::warn!("no longer leading: the Lease {NAME} was not renewed"),
                    () = async { work().await; std::future::pending().await } => {}
                }
            }
        };
        tokio::join!(self.campaign(), serve);
    }

    /// Lets another take over at once. For after [`lead`](Self::lead) has been dropped.
    pub async fn resign(mut self) {
        let release = async {
            loop {
                let lease = self.read().await?;
                if !self.holds() {
                    return Ok(());
                }
                match self.write(lease, LeaseSpec { holder_identity: None, ..self.seen.clone() }).await {
                    // The last renewal was still on its way.
                    Err(Problem::Changed(_)) => {}
                    released => return released,
                }
            }
        };
        if let Err(problem) = in_time(release).await {
            tracing::warn!("cannot release the Lease {NAME}: {problem}");
        }
    }

    async fn campaign(&mut self) {
        let mut last_problem = None;
        loop {
            let started = Instant::now();
            let claimed = in_time(self.claim()).await;
            match &claimed {
                Ok(is_won) => _ = self.term.send_replace(is_won.then(|| started + TERM)),
                // Another wrote first. The next reading tells who.
                Err(Problem::Changed(_) | Problem::AlreadyExists(_)) => {}
                Err(problem) if last_problem.as_ref() == Some(problem) => {}
                Err(problem) => tracing::warn!("cannot keep or take the Lease {NAME}: {problem}"),
            }
            last_problem = claimed.err();
            sleep(PAUSE).await;
        }
    }

    async fn claim(&mut self) -> Result<bool, Problem> {
        let lease = self.read().await?;
        if !self.holds() && !self.is_free() {
            return Ok(false);
        }
        let now = Some(MicroTime(Timestamp::now()));
        let mut spec = LeaseSpec {
            holder_identity: Some(self.identity.clone()),
            lease_duration_seconds: Some(DURATION_SECONDS.into()),
            renew_time: now.clone(),
            ..self.seen.clone()
        };
        if !self.holds() {
            spec.acquire_time = now;
            spec.lease_transitions = Some(spec.lease_transitions.map_or(0, |count| count.saturating_add(1)));
        }
        self.write(lease, spec).await.map(|()| true)
    }

    fn holds(&self) -> bool {
        self.seen.holder_identity.as_ref() == Some(&self.identity)
    }

    fn is_free(&self) -> bool {
        let seconds = self.seen.lease_duration_seconds.and_then(|seconds| seconds.try_into().ok());
        self.seen.holder_identity.as_deref().is_none_or(str::is_empty)
            || self.seen_at.elapsed() > Duration::from_secs(seconds.unwrap_or(DURATION_SECONDS.into()))
    }

    async fn read(&mut self) -> Result<Option<Value>, Problem> {
        match self.api.get(LEASES, Scope::Namespace(self.api.default_namespace()), NAME).await {
            Ok(lease) => {
                self.observe(spec_of(&lease));
                Ok(Some(lease))
            }
            Err(Problem::NotFound(_)) => {
                self.observe_absence();
                Ok(None)
            }
            Err(problem) => Err(problem),
        }
    }

    async fn write(&mut self, read: Option<Value>, spec: LeaseSpec) -> Result<(), Problem> {
        let namespace = self.api.default_namespace();
        let metadata = json!({ "name": NAME, "namespace": namespace });
        let metadata = read.as_ref().map_or(&metadata, |lease| &lease["metadata"]);
        let lease =
            json!({ "apiVersion": LEASES.api_version, "kind": LEASES.kind, "metadata": metadata, "spec": spec });
        let collection = self.api.of(LEASES, Scope::Namespace(namespace))?;
        let (method, path) = match read {
            Some(_) => (Method::PUT, format!("{}/{NAME}", collection.resource_url())),
            None => (Method::POST, collection.resource_url().to_owned()),
        };
        let stored = self.api.store(FIELD_MANAGER, method, &path, &LEASES.kind, &lease, Mode::Write).await?;
        self.observe(spec_of(&stored));
        Ok(())
    }

    fn observe(&mut self, spec: LeaseSpec) {
        if spec != self.seen {
            (self.seen, self.seen_at) = (spec, Instant::now());
        }
    }

    /// A deleted Lease stays its holder's, who may not know yet.
    /// Only a replica within its term can be sure who that is.
    fn observe_absence(&mut self) {
        let is_in_term = self.holds() && is_running(&self.term.borrow());
        if self.seen.holder_identity.is_some() && !is_in_term {
            self.observe(LeaseSpec { holder_identity: Some("unknown".to_owned()), ..self.seen.clone() });
        }
    }
}

fn spec_of(lease: &Value) -> LeaseSpec {
    LeaseSpec::deserialize(&lease["spec"]).unwrap_or_default()
}

fn is_running(term: &Option<Instant>) -> bool {
    term.is_some_and(|end| Instant::now() < end)
}

async fn end_of(mut term: watch::Receiver<Option<Instant>>) {
    loop {
        let Some(end) = *term.borrow_and_update() else { return };
        tokio::select! {
            biased;
            Ok(()) = term.changed() => {}
            () = sleep_until(end) => return,
        }
    }
}

async fn in_time<T>(step: impl Future<Output = Result<T, Problem>>) -> Result<T, Problem> {
    timeout(PATIENCE, step).await.unwrap_or_else(|_| Err(Problem::Unreachable(crate::errors::silence(PATIENCE))))
}
