//! The admission webhook, on a TLS listener of its own that serves nothing else of Berth.
//!
//! An answer shows a namespace's layers, so it goes only to a caller with a [`proof`](berth_workloads::webhook::proof).

mod secrets;

use std::net::SocketAddr;

use axum::{
    Json, Router,
    body::Body,
    extract::{ConnectInfo, Path, State},
    routing::{any, post},
};
use berth_model::problem::Problem;
use berth_portal::Portal;
use berth_workloads::webhook::{
    Request, Review,
    configuration::{REVIEW_PATH, STAMP_PATH},
    proof::{Secret, Stamp},
};
use serde_json::Value;

use self::secrets::Secrets;
use super::{
    api::Failure,
    limits::{ConcurrencyLimit, Permit, body, throttle::ClientKey},
};

/// An update's review holds two objects, and the API server takes 3 MiB for each.
const LARGEST_REVIEW: usize = 7 << 20;

#[derive(Clone)]
struct Webhook {
    portal: Portal,
    secrets: Secrets,
    /// For callers who have proved nothing yet. A known secret in the path needs none, so no flood keeps it out.
    places: ConcurrencyLimit,
}

type Peer = ConnectInfo<SocketAddr>;
/// To the API server any status but 200 is a failed call, which its `failurePolicy` decides.
type Reply = Result<Json<Value>, Failure>;

pub fn router(portal: Portal) -> Router {
    Router::new()
        .route(&format!("{REVIEW_PATH}/{{secret}}"), post(review))
        .route(&format!("{STAMP_PATH}/{{secret}}"), post(stamp))
        .route(REVIEW_PATH, post(review_stamped))
        .route("/healthz", any(health))
        .with_state(Webhook { secrets: Secrets::follow(portal.clone()), portal, places: ConcurrencyLimit::default() })
}

async fn review(State(webhook): State<Webhook>, peer: Peer, Path(offered): Path<String>, body: Body) -> Reply {
    webhook.secret(peer, |secret| secret.is(&offered)).await?;
    let request = parse(&read(body).await?)?;
    Ok(Json(webhook.portal.admit(&request).await?.reply_to(&request)))
}

async fn stamp(State(webhook): State<Webhook>, peer: Peer, Path(offered): Path<String>, body: Body) -> Reply {
    let secret = webhook.secret(peer, |secret| secret.is(&offered)).await?;
    Ok(Json(secret.stamp(&parse(&read(body).await?)?)))
}

async fn review_stamped(State(webhook): State<Webhook>, peer: Peer, body: Body) -> Reply {
    let _places = webhook.enter(peer, body::most_bytes(&body, LARGEST_REVIEW)?)?;
    let bytes = read(body).await?;
    let stamp = Stamp::on(&bytes).ok_or_else(stranger)?;
    webhook.secret(peer, |secret| secret.made(&stamp)).await?;
    let unstamped = Stamp::take_off(parse(&bytes)?);
    let answer = webhook.portal.admit(&unstamped.request).await?;
    Ok(Json(unstamped.reply(answer)))
}

/// It takes a body too, which makes it the benchmark's baseline.
async fn health(State(webhook): State<Webhook>, peer: Peer, body: Body) -> Result<&'static str, Failure> {
    let _place = webhook.enter(peer, 0)?;
    body::discard(body).await;
    Ok("ok\n")
}

impl Webhook {
    async fn secret(&self, peer: Peer, fits: impl Fn(&Secret) -> bool) -> Result<Secret, Failure> {
        if let Some(secret) = self.secrets.find(&fits) {
            return Ok(secret);
        }
        let _place = self.enter(peer, 0)?;
        self.secrets.find_anew(fits).await.ok_or_else(stranger)
    }

    fn enter(&self, ConnectInfo(peer): Peer, bytes: usize) -> Result<Permit, Failure> {
        Ok(self.places.take(Some(ClientKey::at(peer.ip())), bytes)?)
    }
}

async fn read(mut body: Body) -> Result<Vec<u8>, Failure> {
    Ok(body::read(&mut body, LARGEST_REVIEW).await?)
}

fn parse(review: &[u8]) -> Result<Request, Problem> {
    let review = serde_json::from_slice::<Review>(review);
    review.map(|review| review.request).map_err(|error| Problem::at("body", error.to_string()))
}

fn stranger() -> Failure {
    Problem::Forbidden("Berth's webhook answers only the API server.".to_owned()).into()
}
