use std::process::ExitCode;

use axum::http::Method;
use berth_model::{
    problem::Problem,
    workload::{self, PodState, WorkloadName},
};
use berth_workloads::{
    documents, make_room,
    why::{self, Asked, Subject},
};
use clap::Args;

use super::{
    output::ForecastOutput,
    remote::{Client, ServerOption},
    source::{NamespaceOption, NowOption, Origin, Source},
    work::Place,
};

#[derive(Args)]
pub struct Why {
    /// A pod's name, or a workload as KIND/NAME
    #[arg(value_name = "POD")]
    target: String,
    #[command(flatten)]
    namespace: NamespaceOption,
    #[command(flatten)]
    server: ServerOption,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    now: NowOption,
    #[command(flatten)]
    output: ForecastOutput,
}

impl Why {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        if let Some(client) = self.source.through(&self.server)? {
            return self.output.print_why(&self.ask(client).await?);
        }
        let (snapshot, origin) = self.source.open().await?;
        let (snapshot, namespace) = (self.now.set(snapshot), self.namespace.or(origin.default_namespace()));
        let workload =
            self.target.split_once('/').map(|(kind, name)| WorkloadName { kind: kind.into(), name: name.into() });
        let subject = match (&workload, &origin) {
            (None, _) => Subject::Pod(Asked::alone(&self.target)),
            (Some(workload), Origin::Live(api, _)) => {
                berth_portal::subject_with(api, snapshot.clone(), &namespace, workload).await?
            }
            (Some(workload), Origin::File { .. }) => why::subject(&namespace, workload, &snapshot)?,
        };
        let asked = &match subject {
            Subject::Queued(answer) => return self.print(*answer),
            Subject::Pod(asked) => asked,
        };
        let mut answer = match origin {
            Origin::Live(api, _) => berth_portal::why_with(&api, snapshot.clone(), &namespace, asked).await?,
            Origin::File { text } => {
                let objects = documents::read_unbounded(&text)?.into_iter().map(|document| document.value);
                why::why(&namespace, asked, &snapshot, Ok(objects.collect()))?
            }
        };
        if answer.lacks_room() {
            answer.room = make_room::for_pod(&namespace, &asked.pod, true, &snapshot);
        }
        self.print(answer)
    }

    /// A bare name that is no pod's may be a workload's.
    async fn ask(&self, client: Client) -> anyhow::Result<workload::Why> {
        let place = Place { namespace: client.namespace(self.namespace.asked()).await?, client };
        if !self.target.contains('/') {
            match place.call(Method::GET, &["pods", &self.target, "why"]).json().await {
                Err(Problem::NotFound(_)) => {}
                answer => return Ok(answer?),
            }
        }
        let (place, workload) = place.locate(&self.target).await?;
        Ok(place.call_on(Method::GET, &workload, &["why"]).json().await?)
    }

    fn print(&self, mut answer: workload::Why) -> anyhow::Result<ExitCode> {
        if let PodState::Waiting(forecast) = &mut answer.state {
            forecast.reveal(|_| true);
        }
        self.output.print_why(&answer)
    }
}
