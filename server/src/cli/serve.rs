use berth_portal::Portal;
use clap::Args;

use super::options::{ClusterOptions, DatabaseOptions, ListenOptions, local_user};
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
        let portal = Portal::start(self.cluster.connect().await?, self.database.open().await?, &local_user());
        println!("Berth is at http://{}", listener.local_addr()?);
        web::serve(listener, portal, web::interrupted()).await
    }
}
