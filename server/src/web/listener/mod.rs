//! HTTP on a port, with limits on connections and on slow clients. `axum::serve` can set neither.

mod capacity;
mod certificate;
mod connections;

use std::{convert::Infallible, io, net::SocketAddr, pin::pin, time::Duration};

use axum::{
    Router,
    body::Body,
    extract::{ConnectInfo, Request},
};
use http_body_util::BodyExt;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    time::timeout,
};
use tokio_io_timeout::TimeoutStream;
use tokio_rustls::TlsAcceptor;
use tower::ServiceExt;

use self::connections::{Activity, Connections};
pub use self::{capacity::Capacity, certificate::Certificate};

const HANDSHAKE_PATIENCE: Duration = Duration::from_secs(10);
/// It also runs while a connection is idle between two requests.
const HEADER_PATIENCE: Duration = Duration::from_secs(20);
/// For a client that reads nothing of its reply.
const WRITE_PATIENCE: Duration = Duration::from_secs(30);
/// Every connection may hold this much before anyone knows whose it is.
const LARGEST_HEAD: usize = 64 << 10;

pub struct Listener {
    tcp: TcpListener,
    certificate: Option<Certificate>,
}

struct Connection<F> {
    peer: SocketAddr,
    router: Router,
    activity: Activity,
    draining: F,
}

impl Listener {
    pub fn plain(tcp: TcpListener) -> Self {
        Self { tcp, certificate: None }
    }

    pub fn with_tls(tcp: TcpListener, certificate: Certificate) -> Self {
        Self { tcp, certificate: Some(certificate) }
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.tcp.local_addr()
    }

    /// Accepts until `draining` resolves, and returns once the requests that were under way have their replies.
    pub(super) async fn serve<F>(mut self, router: Router, most_connections: usize, draining: F)
    where
        F: Future<Output = ()> + Clone + Send + 'static,
    {
        let mut connections = Connections::new(most_connections);
        // Handlers become routes once, and not for each request.
        let router = router.with_state(());
        let mut stop = pin!(draining.clone());
        loop {
            let (stream, peer) = tokio::select! {
                accepted = axum::serve::Listener::accept(&mut self.tcp) => accepted,
                () = &mut stop => break,
            };
            if !connections.make_room().await {
                tracing::debug!("turned {peer} away: all {most_connections} connections have a request under way");
                continue;
            }
            let tls = match &mut self.certificate {
                Some(certificate) => Some(certificate.acceptor().await),
                None => None,
            };
            let (router, draining) = (router.clone(), draining.clone());
            connections.open(peer.ip(), |activity| async move {
                if let Err(error) = (Connection { peer, router, activity, draining }).run(stream, tls).await {
                    tracing::debug!("the connection from {peer} failed: {error:#}");
                }
            });
        }
        drop(self);
        connections.closed().await;
    }
}

impl<F: Future<Output = ()>> Connection<F> {
    async fn run(self, stream: TcpStream, tls: Option<TlsAcceptor>) -> anyhow::Result<()> {
        stream.set_nodelay(true)?;
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(WRITE_PATIENCE));
        let stream = Box::pin(stream);
        match tls {
            Some(tls) => self.answer(timeout(HANDSHAKE_PATIENCE, tls.accept(stream)).await??).await,
            None => self.answer(stream).await,
        }
    }

    async fn answer(self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> anyhow::Result<()> {
        let Self { peer, router, activity, draining } = self;
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            let (busy, reply) = (activity.begin_request(), router.clone().oneshot(request));
            async move {
                // The body owns the guard, so a download counts as a request until its end.
                let hold = move |error| {
                    let _held = &busy;
                    error
                };
                Ok::<_, Infallible>(reply.await?.map(|body| Body::new(body.map_err(hold))))
            }
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEADER_PATIENCE);
        http.max_header_size(LARGEST_HEAD).max_buf_size(LARGEST_HEAD);
        let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
        tokio::select! {
            ended = &mut connection => return Ok(ended?),
            () = draining => connection.as_mut().graceful_shutdown(),
        }
        Ok(connection.await?)
    }
}
