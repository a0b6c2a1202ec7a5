//! Containers' logs, which the API server fetches from the kubelet.

use berth_k8s::Kind;
use berth_model::{problem::Problem, workload::LogQuery};
use futures::AsyncReadExt;
use k8s_openapi::api::core::v1::Pod;
use kube::api::LogParams;

use crate::{Api, api::plain, request::send_about};

impl Api {
    /// Bytes, since a container may write anything. Of lines that come to more than `most_bytes`, the last are lost.
    pub async fn log(&self, namespace: &str, pod: &str, query: &LogQuery, most_bytes: u32) -> Result<Vec<u8>, Problem> {
        let kind = &*Kind::Pod.resource().kind;
        let pods = kube::Api::<Pod>::namespaced(self.client.clone(), plain("Namespace", namespace)?);
        let params = LogParams {
            container: Some(query.container.clone()),
            previous: query.previous,
            tail_lines: Some(query.lines.unwrap_or(LogQuery::USUAL_LINES).into()),
            limit_bytes: Some(most_bytes.into()),
            ..LogParams::default()
        };
        let (name, mut bytes) = (plain(kind, pod)?, Vec::new());
        let read = async {
            let stream = Box::pin(pods.log_stream(name, &params).await?);
            stream.take(most_bytes.into()).read_to_end(&mut bytes).await.map_err(kube::Error::ReadEvents)
        };
        send_about(kind, pod, read).await?;
        Ok(bytes)
    }
}
