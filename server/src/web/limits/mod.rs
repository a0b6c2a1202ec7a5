//! What a request may cost before a handler sees it. `docs/limits.md` lists every limit.

pub(super) mod body;
mod concurrency;
mod error;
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
use berth_model::limits::LARGEST_TEXT;
use berth_portal::{Identity, on_behalf_of};
use clap::Args;
use futures::StreamExt;
use governor::Quota;

pub(super) use self::concurrency::{ConcurrencyLimit, Permit};
use self::{
    error::LimitError,
    throttle::{ClientKey, Throttle},
};

const DEFAULT_RATE: u32 = 1_000;
/// What machines ask for must be answered however busy people keep Berth.
const UNLIMITED: [&str; 3] = ["/healthz", "/readyz", "/api/openapi.json"];

#[derive(Args)]
pub struct Limits {
    /// Requests a second for each user, or for each address before sign-in; 0 is off
    #[arg(long, env = "BERTH_RATE_LIMIT", value_name = "N", default_value_t = DEFAULT_RATE)]
    rate_limit: u32,
}

pub(super) struct Limiter {
    rate: Option<(NonZeroU32, Throttle)>,
    for_users: ConcurrencyLimit,
    /// They have places of their own, so that they cannot keep out anyone who is signed in.
    for_strangers: ConcurrencyLimit,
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
    pub(super) fn limiter(self) -> Arc<Limiter> {
        let rate = NonZeroU32::new(self.rate_limit).map(|rate| (rate, Throttle::new(Quota::per_second(rate))));
        Arc::new(Limiter { rate, for_users: ConcurrencyLimit::default(), for_strangers: ConcurrencyLimit::default() })
    }
}

async fn admit(
    State(limiter): State<Arc<Limiter>>,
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
        let places = limiter.enter(&request, peer, body::most_bytes(&body, audience.largest_body())?)?;
        let bytes = body::read(&mut body, audience.largest_body()).await?;
        match audience {
            Audience::Browser if berth_app::takes_json(path) => body::check_json_form(&bytes)?,
            Audience::Browser => body::check_form(&bytes)?,
            Audience::Api | Audience::KubeRay => {}
        }
        Ok::<_, LimitError>((places, bytes))
    };
    match admission.await {
        Ok((places, bytes)) => {
            // Without sign-in there is no one to share the cores with.
            let caller =
                request.extensions.get::<Identity>().filter(|it| !it.is_local()).map(|it| it.user().to_owned());
            let reply = next.run(Request::from_parts(request, bytes.into()));
            hold(places, if let Some(caller) = caller { on_behalf_of(caller, reply).await } else { reply.await })
        }
        Err(error) => {
            tokio::spawn(body::discard(body));
            error.tell(audience, &request.headers)
        }
    }
}

impl Limiter {
    /// For a router whose requests have been identified.
    pub fn enforce(self: &Arc<Self>, router: Router) -> Router {
        router.layer(DefaultBodyLimit::disable()).layer(middleware::from_fn_with_state(Arc::clone(self), admit))
    }

    fn enter(&self, request: &Parts, peer: SocketAddr, bytes: usize) -> Result<Permit, LimitError> {
        let identity = request.extensions.get::<Identity>();
        let (client, places) = match identity {
            Some(identity) => (ClientKey::User(identity.user().to_owned()), &self.for_users),
            None => (ClientKey::at(peer.ip()), &self.for_strangers),
        };
        if let Some((rate, _)) = self.rate.as_ref().filter(|(_, throttle)| !throttle.allows(&client)) {
            return Err(LimitError::TooFast(*rate));
        }
        places.take((!identity.is_some_and(Identity::is_local)).then_some(client), bytes)
    }
}

/// A download is under way until its last byte is sent.
fn hold(places: Permit, response: Response) -> Response {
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
    fn largest_body(self) -> usize {
        match self {
            Self::Api | Self::KubeRay => LARGEST_TEXT,
            // Escaping can triple a manifest. One that is a little too large should still come back in its form.
            Self::Browser => 4 * LARGEST_TEXT,
        }
    }

    fn of(path: &str) -> Self {
        match path.split('/').nth(1) {
            Some("api") => Self::Api,
            Some("apis") => Self::KubeRay,
            _ => Self::Browser,
        }
    }
}
