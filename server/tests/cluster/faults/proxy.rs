//! A proxy on loopback between Berth and the real API server, for the faults that no server makes on demand.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, Weak},
};

use axum::{
    Router,
    body::{Body, to_bytes},
    extract::{Request, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use futures::StreamExt;
use kube::config::{AuthInfo, KubeConfigOptions, Kubeconfig};
use tempfile::NamedTempFile;
use tokio::{net::TcpListener, sync::watch};

use crate::support::eventually;

#[derive(Clone, Copy, PartialEq)]
pub enum Mischief {
    /// Answers 429, as the API server's flow control does.
    Throttle,
    /// Passes the request on only once the proxy relents.
    HoldRequest,
    HoldReply,
    /// Passes the request on, and answers 504.
    LoseReply,
    /// Answers 504, and passes nothing on.
    LoseRequest,
    /// Asks for a watch from a version that the API server has forgotten.
    Outdate,
}

/// It is given a line like `GET /api/v1/nodes?limit=500`.
type Victims = fn(&str) -> bool;

pub struct Proxy {
    shared: Arc<Shared>,
    kubeconfig: NamedTempFile,
}

struct Shared {
    upstream: kube::Client,
    rules: watch::Sender<Vec<(Mischief, Victims)>>,
    done: Mutex<Vec<Mischief>>,
    /// The request line of each reply that is being passed on.
    replies: Mutex<Vec<Weak<String>>>,
    cut: watch::Sender<()>,
}

impl Proxy {
    pub async fn before(kubeconfig: &Path) -> Self {
        let mut file = Kubeconfig::read_from(kubeconfig).unwrap();
        let mut config =
            kube::Config::from_custom_kubeconfig(file.clone(), &KubeConfigOptions::default()).await.unwrap();
        (config.auth_info, config.default_retry, config.proxy_url) = (AuthInfo::default(), false, None);
        let shared = Arc::new(Shared {
            upstream: config.try_into().unwrap(),
            rules: watch::Sender::default(),
            done: Mutex::default(),
            replies: Mutex::default(),
            cut: watch::Sender::default(),
        });
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        file.clusters[0].cluster.as_mut().unwrap().server = Some(format!("http://{}", listener.local_addr().unwrap()));
        tokio::spawn(axum::serve(listener, Router::new().fallback(pass_on).with_state(shared.clone())).into_future());
        let kubeconfig = NamedTempFile::new().unwrap();
        serde_json::to_writer(&kubeconfig, &file).unwrap();
        Self { shared, kubeconfig }
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.kubeconfig.path().to_owned()
    }

    /// The first rule that takes a request decides.
    pub fn meddle(&self, mischief: Mischief, victims: Victims) {
        self.shared.rules.send_modify(|rules| rules.push((mischief, victims)));
    }

    /// Lets go of what is held, and forgets what was done.
    pub fn relent(&self) {
        self.shared.rules.send_modify(Vec::clear);
        self.shared.done.lock().unwrap().clear();
    }

    pub fn count(&self, mischief: Mischief) -> usize {
        self.shared.done.lock().unwrap().iter().filter(|done| **done == mischief).count()
    }

    pub async fn has_done(&self, mischief: Mischief) {
        eventually("the proxy has met its request", async || (self.count(mischief) > 0).then_some(())).await;
    }

    /// As the API server does when their time is up.
    pub fn end_watches(&self) {
        self.shared.cut.send_replace(());
    }

    pub fn open_watches(&self, plural: &str) -> usize {
        let replies = self.shared.replies.lock().unwrap();
        replies
            .iter()
            .filter_map(Weak::upgrade)
            .filter(|line| is_watch(line) && line.contains(&format!("/{plural}?")))
            .count()
    }
}

pub fn is_watch(line: &str) -> bool {
    line.contains("watch=true")
}

pub fn is_write(line: &str) -> bool {
    !line.starts_with("GET")
        && !line.contains("dryRun")
        && line.contains("/namespaces/default/")
        && !line.contains("/leases")
}

async fn pass_on(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let (mut head, body) = request.into_parts();
    let line = Arc::new(format!("{} {}", head.method, head.uri));
    let (mut rules, mut cut) = (shared.rules.subscribe(), shared.cut.subscribe());
    let mischief = rules.borrow_and_update().iter().find(|(_, victims)| victims(&line)).map(|(mischief, _)| *mischief);
    let note = || shared.done.lock().unwrap().extend(mischief);
    let Ok(body) = to_bytes(body, usize::MAX).await else { return StatusCode::BAD_REQUEST.into_response() };
    if mischief != Some(Mischief::HoldReply) {
        note();
    }
    match mischief {
        Some(Mischief::Throttle) => {
            let words = "Too many requests, please try again later.";
            return (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "1")], words).into_response();
        }
        Some(Mischief::LoseRequest) => return timed_out(),
        Some(Mischief::HoldRequest) => rules.changed().await.unwrap(),
        Some(Mischief::Outdate) => {
            head.uri = format!("{}?watch=true&resourceVersion=1", head.uri.path()).parse().unwrap()
        }
        _ => {}
    }
    head.headers.remove(header::HOST);
    let Ok(reply) = shared.upstream.send(Request::from_parts(head, body.into())).await else {
        return StatusCode::BAD_GATEWAY.into_response();
    };
    match mischief {
        Some(Mischief::LoseReply) => return timed_out(),
        Some(Mischief::HoldReply) => {
            note();
            rules.changed().await.unwrap();
        }
        _ => {}
    }
    shared.replies.lock().unwrap().push(Arc::downgrade(&line));
    let end = async move { while cut.changed().await.is_ok() && !is_watch(&line) {} };
    reply.map(|body| Body::from_stream(Body::new(body).into_data_stream().take_until(end)))
}

fn timed_out() -> Response {
    (StatusCode::GATEWAY_TIMEOUT, "Timeout: request did not complete within the allotted timeout").into_response()
}
