use axum::serve::Listener;
use berth_cluster::DashboardPattern;
use berth_portal::Settings;
use clap::Args;

use super::{
    options::{ClusterOptions, DatabaseOptions, ListenOptions},
    sign_in::SignInOptions,
    webhook::{OwnNamespace, WebhookOptions},
};
use crate::web;

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    cluster: ClusterOptions,
    #[command(flatten)]
    listen: ListenOptions,
    #[command(flatten)]
    database: DatabaseOptions,
    #[command(flatten)]
    embedding: web::Embedding,
    /// Where job submissions reach a Ray cluster's head service
    #[arg(long, env = "BERTH_RAY_DASHBOARD", value_name = "URL", default_value = DashboardPattern::IN_CLUSTER)]
    ray_dashboard: DashboardPattern,
    #[command(flatten)]
    webhook: WebhookOptions,
    #[command(flatten)]
    own: OwnNamespace,
    #[command(flatten)]
    sign_in: SignInOptions,
}

impl Serve {
    pub async fn run(self) -> anyhow::Result<()> {
        let sign_in = self.sign_in.set_up().await?;
        let listener = self.listen.bind(&sign_in).await?;
        let webhook = self.webhook.bind().await?;
        let settings = Settings { ray_dashboard: self.ray_dashboard, own_namespace: self.own.own_namespace };
        let portal = self.cluster.portal(self.database.open().await?, settings).await?;
        tokio::spawn(portal.clone().run_controllers());
        println!("Berth is at http://{}{}", listener.local_addr()?, self.embedding.base_path);
        if let Some(webhook) = &webhook {
            println!("Its webhook is at https://{}", webhook.local_addr()?);
        }
        web::serve(listener, webhook, portal, sign_in, self.embedding, web::interrupted()).await
    }
}
