//! Containers' logs, which the API server fetches from the kubelet.

use berth_k8s::Kind;
use berth_model::{
    problem::Problem,
    workload::{LogQuery, LogsQuery},
};
use futures::{
    AsyncBufReadExt, AsyncReadExt, StreamExt,
    stream::{self, BoxStream},
};
use k8s_openapi::api::core::v1::Pod;
use kube::api::LogParams;

use crate::{Api, api::plain, request::send_about};

/// A longer line comes in parts.
const LONGEST_LINE: u64 = 16 << 10;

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

    /// One container's log as it comes, a line at a time. It ends where the connection does.
    pub async fn log_lines(
        &self,
        namespace: &str,
        pod: &str,
        query: &LogsQuery,
    ) -> Result<BoxStream<'static, Vec<u8>>, Problem> {
        let kind = &*Kind::Pod.resource().kind;
        let pods = kube::Api::<Pod>::namespaced(self.client.clone(), plain("Namespace", namespace)?);
        let params = LogParams {
            container: Some(query.container.clone()),
            previous: query.previous,
            follow: query.follow,
            tail_lines: query.lines.map(Into::into),
            ..LogParams::default()
        };
        let log = Box::pin(send_about(kind, pod, pods.log_stream(plain(kind, pod)?, &params)).await?);
        let lines = stream::unfold(log, |mut log| async move {
            let mut line = Vec::new();
            let read = (&mut log).take(LONGEST_LINE).read_until(b'\n', &mut line).await;
            read.is_ok_and(|bytes| bytes > 0).then_some((line, log))
        });
        Ok(lines.boxed())
    }
}
