use clap::Args;

use super::options::{ClusterOptions, DatabaseOptions, ListenOptions};
use crate::web;

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    cluster: ClusterOptions,
    #[command(flatten)]
    listen: ListenOptions,
    #[command(flatten)]
    database: DatabaseOptions,
}

impl Serve {
    pub async fn run(self) -> anyhow::Result<()> {
        let listener = self.listen.bind().await?;
        let portal = self.cluster.portal(self.database.open().await?).await?;
        println!("Berth is at http://{}", listener.local_addr()?);
        web::serve(listener, portal, web::interrupted()).await
    }
}
