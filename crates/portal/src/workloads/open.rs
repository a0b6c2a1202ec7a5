//! Opening a workload's own pages.

use berth_cluster::AddressPattern;
use berth_model::{
    problem::Problem,
    workload::{Opening, WorkloadName},
};
use berth_workloads::{
    companions::SERVICES,
    intent,
    kinds::KindSpec,
    running::entrance::{self, App, Entrance, Way},
};
use serde_json::Value;

use crate::{Domain, PodReader, trusted::Pass};

/// The path at which a workload's origin takes a ticket.
pub const ENTER: &str = "/.berth/enter";

/// How a request came to Berth.
#[derive(Clone, Default)]
pub struct Arrival {
    /// Its `Host`.
    pub host: String,
    /// The id of the login that it came with.
    pub login: Option<String>,
}

impl PodReader {
    /// Without a domain, or if the caller `forwards` anyway, the answer is never an origin of Berth's.
    pub async fn open(&self, workload: &WorkloadName, arrival: &Arrival, forwards: bool) -> Result<Opening, Problem> {
        let (kind, object) = self.cluster.read_workload(workload, self.scope()).await?;
        let (app, service, port) = match self.entrance(&kind, &object).await? {
            Entrance { way: Way::Link(url), .. } => return Ok(Opening::Link { url }),
            Entrance { app, way: Way::Service { name, port } } => (app, name, port),
        };
        let is_ray = app == App::RayDashboard;
        let pattern = self.cluster.settings().address(is_ray)?;
        if *pattern == AddressPattern::default() && self.cluster.info(self.scope()).await?.simulated {
            return Err(Problem::Inapplicable("Its nodes are simulated, so nothing runs that could be opened.".into()));
        }
        let domain =
            self.cluster.open_domain().cloned().or_else(|| Domain::beside(&arrival.host)).filter(|_| !forwards);
        let label = Domain::label(&self.qualified_name(), &service);
        let pass = Pass {
            namespace: self.name.clone(),
            service,
            port,
            is_ray,
            notebook: if let App::Notebook(ide) = app {
                Some((ide.slug().into(), intent::password_seed(&workload.name, intent::salt_of(&object))))
            } else {
                None
            },
            label: domain.is_some().then(|| label.clone()),
            login: arrival.login.clone(),
        };
        let secret = self.issue(pass).await?;
        Ok(match domain {
            Some(domain) => Opening::Proxy { url: format!("{}{ENTER}?ticket={secret}", domain.origin(&label)) },
            None => Opening::Forward { pass: secret, runs_code: app != App::Endpoint },
        })
    }

    pub(super) async fn entrance(&self, kind: &KindSpec, object: &Value) -> Result<Entrance, Problem> {
        let (services, snapshot) = (self.api().list(SERVICES, self.scope(), None).await, self.snapshot().await?);
        // A link takes no right to Services.
        let found = entrance::of(kind, object, services.as_deref().unwrap_or_default(), &snapshot);
        found.map_err(|problem| services.err().unwrap_or(problem))
    }
}
