//! The only requests that are sent again are those that the API server has turned away as too many.
//!
//! kube's own layer also repeats a write after a 503 or 504, which may have been carried out. And it goes on for
//! minutes, during which a watch would look healthy.

use std::time::Duration;

use http::{Request, Response, StatusCode, header::RETRY_AFTER};
use kube::{Client, Config, client::Body};

const USUAL_PAUSE: Duration = Duration::from_secs(1);
/// For all the pauses of one request. If the API server asks for more, the caller gets its refusal.
const PATIENCE: Duration = Duration::from_secs(5);

pub(crate) fn client(mut config: Config) -> kube::Result<Client> {
    config.default_retry = false;
    let once = Client::try_from(config)?;
    let namespace = once.default_namespace().to_owned();
    Ok(Client::new(tower::service_fn(move |request| send(once.clone(), request)), namespace))
}

async fn send(client: Client, request: Request<Body>) -> kube::Result<Response<Body>> {
    let (head, body) = request.into_parts();
    let (body, mut patience) = (body.collect_bytes().await?, PATIENCE);
    loop {
        let reply = client.send(Request::from_parts(head.clone(), body.clone().into())).await?;
        match pause_after(&reply).filter(|pause| *pause <= patience) {
            Some(pause) => {
                patience -= pause;
                drop(reply);
                tokio::time::sleep(pause).await;
            }
            None => return Ok(reply),
        }
    }
}

fn pause_after(reply: &Response<Body>) -> Option<Duration> {
    let asked = reply.headers().get(RETRY_AFTER).and_then(|seconds| seconds.to_str().ok()?.parse().ok());
    let pause = asked.map_or(USUAL_PAUSE, Duration::from_secs).max(USUAL_PAUSE);
    (reply.status() == StatusCode::TOO_MANY_REQUESTS).then_some(pause)
}
