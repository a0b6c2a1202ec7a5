use axum::extract::Path;
use berth_workloads::kuberay::Cluster;

use super::{
    Caller, Message,
    reply::{Failure, Reply},
};

pub(super) async fn create(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    Message(cluster): Message<Cluster>,
) -> Result<Reply<Cluster>, Failure> {
    let (message, forecast) = session.create_cluster(&namespace, &cluster).await?;
    let causes = forecast.causes().map(|cause| format!("{}: {cause}", forecast.verdict));
    let warnings = causes.chain(forecast.warnings.iter().map(|warning| warning.message.clone()));
    Ok(Reply { message, warnings: warnings.take(20).collect() })
}
