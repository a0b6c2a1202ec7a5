//! What a request may cost before a handler sees it. `docs/limits.md` lists every limit.

mod body;
mod refusal;
pub(super) mod throttle;

use std::{net::SocketAddr, num::NonZeroU32, sync::Arc};

use axum::{
    Router,
    body::{Body, HttpBody},
    extract::{ConnectInfo, DefaultBodyLimit, Request, State},
    http::request::Parts,
    middleware::{self, Next},
    response::Response,
};
use berth_portal::Identity;
use clap::Args;
use futures::StreamExt;
use governor::Quota;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use self::{
    refusal::Refusal,
    throttle::{Payer, Throttle},
};

const DEFAULT_RATE: u32 = 1_000;
/// A request that is under way takes one place, and one more for each `PLACE_BYTES` of its body.
const PLACES: usize = 1_024;
const PLACE_BYTES: usize = 64 << 10;
/// What machines ask for must be answered however busy people keep Berth.
const UNLIMITED: [&str; 4] = ["/healthz", "/readyz", "/metrics", "/api/openapi.json"];

#[derive(Args)]
pub struct Limits {
    /// Requests a second for each user, or for each address before sign-in; 0 is off
    #[arg(long, env = "BERTH_RATE_LIMIT", value_name = "N", default_value_t = DEFAULT_RATE)]
    rate_limit: u32,
}

struct Door {
    rate: Option<(NonZeroU32, Throttle)>,
    for_users: Arc<Semaphore>,
    /// They have places of their own, so that they cannot keep out anyone who is signed in.
    for_strangers: Arc<Semaphore>,
}

/// Who reads the reply, which decides the size of a body and the form of a refusal.
#[derive(Clone, Copy)]
enum Audience {
    Api,
    KubeRay,
    Browser,
}

impl Default for Limits {
    fn default() -> Self {
        Self { rate_limit: DEFAULT_RATE }
    }
}

impl Limits {
    /// For a router whose requests have been identified.
    pub(super) fn enforce(self, router: Router) -> Router {
        let door = Door {
            rate: NonZeroU32::new(self.rate_limit).map(|rate| (rate, Throttle::new(Quota::per_second(rate)))),
            for_users: Semaphore::new(PLACES).into(),
            for_strangers: Semaphore::new(PLACES).into(),
        };
        router.layer(DefaultBodyLimit::disable()).layer(middleware::from_fn_with_state(Arc::new(door), admit))
    }
}

async fn admit(
    State(door): State<Arc<Door>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let (request, mut body) = request.into_parts();
    let path = request.uri.path();
    if UNLIMITED.contains(&path) || path.starts_with("/assets/") {
        return next.run(Request::from_parts(request, Body::empty())).await;
    }
    let audience = Audience::of(path);
    let admission = async {
        let places = door.enter(&request, peer, body::most_bytes(&body, audience)?)?;
        Ok::<_, Refusal>((places, body::read(&mut body, audience).await?))
    };
    match admission.await {
        Ok((places, bytes)) => hold(places, next.run(Request::from_parts(request, bytes.into())).await),
        Err(refusal) => {
            tokio::spawn(body::discard(body));
            refusal.tell(audience, &request.headers)
        }
    }
}

impl Door {
    fn enter(&self, request: &Parts, peer: SocketAddr, bytes: usize) -> Result<OwnedSemaphorePermit, Refusal> {
        let (payer, places) = match request.extensions.get::<Identity>() {
            Some(identity) => (Payer::User(identity.user().to_owned()), &self.for_users),
            None => (Payer::at(peer.ip()), &self.for_strangers),
        };
        if let Some((rate, _)) = self.rate.as_ref().filter(|(_, throttle)| !throttle.allows(&payer)) {
            return Err(Refusal::TooFast(*rate));
        }
        let wanted = u32::try_from(1 + bytes / PLACE_BYTES).unwrap_or(u32::MAX);
        Arc::clone(places).try_acquire_many_owned(wanted).map_err(|_| Refusal::Busy)
    }
}

/// A download is under way until its last byte is sent.
fn hold(places: OwnedSemaphorePermit, response: Response) -> Response {
    if response.body().size_hint().exact().is_some() {
        return response;
    }
    response.map(|body| {
        Body::from_stream(body.into_data_stream().inspect(move |_| {
            let _held = &places;
        }))
    })
}

impl Audience {
    fn of(path: &str) -> Self {
        match path.split('/').nth(1) {
            Some("api") => Self::Api,
            Some("apis") => Self::KubeRay,
            _ => Self::Browser,
        }
    }
}
