//! TLS for `axum::serve`.

use std::{io, net::SocketAddr, time::Duration};

use axum::serve::Listener;
use tokio::{
    net::{TcpListener, TcpStream},
    task::JoinSet,
    time::timeout,
};
use tokio_rustls::server::TlsStream;

use super::Certificate;

const HANDSHAKE_PATIENCE: Duration = Duration::from_secs(10);

type Connection = (TlsStream<TcpStream>, SocketAddr);

pub struct TlsListener {
    tcp: TcpListener,
    certificate: Certificate,
    /// They run side by side, so that a silent client holds up no other.
    handshakes: JoinSet<io::Result<Connection>>,
}

impl TlsListener {
    pub fn new(tcp: TcpListener, certificate: Certificate) -> Self {
        Self { tcp, certificate, handshakes: JoinSet::new() }
    }
}

impl Listener for TlsListener {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> Connection {
        loop {
            tokio::select! {
                (stream, peer) = Listener::accept(&mut self.tcp) => {
                    let acceptor = self.certificate.acceptor().await;
                    self.handshakes.spawn(async move {
                        stream.set_nodelay(true)?;
                        Ok((timeout(HANDSHAKE_PATIENCE, acceptor.accept(stream)).await??, peer))
                    });
                }
                Some(Ok(handshake)) = self.handshakes.join_next() => match handshake {
                    Ok(connection) => return connection,
                    Err(error) => tracing::debug!("a handshake with the webhook failed: {error}"),
                },
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.tcp.local_addr()
    }
}
