use std::process::ExitCode;

use berth_model::{
    forecast::{Forecast, Verdict},
    history::EntryPoint,
};
use berth_placement::forecast::Detail;
use berth_portal::{Cluster, Portal, Settings};
use berth_store::Store;
use berth_workloads::{batch::Batch, render::Treatment};
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use serde::Deserialize;
use serde_json::Value;

use super::{
    manifest::ManifestOptions,
    options::local_user,
    output::ForecastOutput,
    remote::{Client, ServerOption},
    source::{NowOption, Origin, Source},
};

use crate::web::Placements;

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    manifest: ManifestOptions,
    /// Judge the manifest without Berth's layers and defaults
    #[arg(long, conflicts_with_all = ["template", "queue", "resize"])]
    as_is: bool,
    /// Exit with 1 for this verdict and any worse
    #[arg(long, value_name = "VERDICT", default_value = "waits", value_parser = verdicts())]
    fail_on: Verdict,
    #[command(flatten)]
    server: ServerOption,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    now: NowOption,
    #[command(flatten)]
    output: ForecastOutput,
}

impl Explain {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let forecasts = match self.source.through(&self.server)? {
            Some(client) if client.chooses() => return self.rank(client).await,
            Some(client) => self.ask(client).await?,
            None => self.forecast().await?,
        };
        self.output.print(&forecasts)?;
        let fails = forecasts.iter().any(|forecast| forecast.verdict >= self.fail_on);
        Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    /// The best cluster's verdict decides the exit code.
    async fn rank(&self, client: Client) -> anyhow::Result<ExitCode> {
        let (place, text) = self.manifest.read()?.at(client).await?;
        let placements: Placements =
            self.manifest.post(&place, "placements", &text).with("asIs", self.as_is).json().await?;
        self.output.print_placements(&placements)?;
        let fails = placements.items.first().is_none_or(|best| best.verdict >= self.fail_on);
        Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    async fn ask(&self, client: Client) -> anyhow::Result<Vec<Forecast>> {
        let (place, text) = self.manifest.read()?.at(client).await?;
        let call = self.manifest.post(&place, "forecasts", &text).with("asIs", self.as_is).with("tried", true);
        let reply: Value = call.json().await?;
        Ok(match reply.get("items") {
            Some(several) => Vec::deserialize(several)?,
            None => vec![Forecast::deserialize(reply)?],
        })
    }

    async fn forecast(&self) -> anyhow::Result<Vec<Forecast>> {
        let manifest = self.manifest.read()?;
        let (snapshot, origin) = self.source.open().await?;
        let (text, mut options) = manifest.within(origin.default_namespace());
        if self.as_is {
            options.treatment = Treatment::AsIs;
        }
        let mut batch = Batch::render(&text, &options, &self.now.set(snapshot))?;
        batch.require_workloads()?;
        if let Origin::Live(api, feed) = origin {
            let cluster = Cluster {
                name: String::new(),
                api,
                feed: *feed,
                store: Store::empty()?,
                settings: Settings::default(),
            };
            let portal = Portal::new(cluster, Vec::new(), &local_user(), None);
            let session = portal.session(EntryPoint::Cli, Some(portal.local_identity()));
            batch = session.first_cluster().rehearsed(batch, &options.namespace).await?;
        }
        let mut forecasts = batch.forecasts(Detail::Names);
        // Whoever can read the whole cluster can list its pods.
        forecasts.iter_mut().for_each(|forecast| forecast.reveal(|_| true));
        Ok(forecasts)
    }
}

fn verdicts() -> impl TypedValueParser<Value = Verdict> {
    PossibleValuesParser::new(Verdict::ALL.map(Verdict::word)).try_map(|word| serde_json::from_value(word.into()))
}
