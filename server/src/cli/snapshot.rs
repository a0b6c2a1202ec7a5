use berth_cluster::Scope;
use berth_k8s::{Kind, Need};
use berth_model::problem::Problem;
use clap::Args;

use super::{clusters::ClusterOptions, output::ObjectOutput};

#[derive(Args)]
pub struct Snapshot {
    #[command(flatten)]
    cluster: ClusterOptions,
    #[command(flatten)]
    output: ObjectOutput,
}

impl Snapshot {
    pub async fn run(self) -> anyhow::Result<()> {
        let api = self.cluster.connect().await?;
        for kind in Kind::served() {
            let resource = match api.served(kind.resource()).await {
                Err(Problem::NotInstalled(_)) => continue,
                served => served?,
            };
            let mut pages = api.pages(&resource, Scope::Cluster, kind.only())?;
            loop {
                match pages.next().await {
                    Ok(Some(page)) => {
                        page.into_iter().try_for_each(|value| self.output.print(&kind.read(value)?.document()))?
                    }
                    Ok(None) => break,
                    Err(problem @ Problem::Forbidden(_)) if kind.need() != Need::Essential => {
                        eprintln!("warning: the snapshot has no {}: {problem}", kind.resource().plural);
                        break;
                    }
                    Err(problem) => return Err(problem.into()),
                }
            }
        }
        let mut stated = self.cluster.stated();
        stated.facts = api.facts(&stated.facts).await;
        stated.objects().try_for_each(|object| self.output.print(&object.document()))
    }
}
