//! Clients that are slow, silent or many, on each listener.

use std::{net::TcpListener, sync::Arc, time::Duration};

use reqwest::Method;
use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    net::TcpStream,
    process::Command,
    time::timeout,
};
use tokio_rustls::{TlsConnector, client::TlsStream};

use crate::support::{
    Server, berth,
    certificates::{Certificates, provider},
    eventually, send,
};

const HALF_A_REQUEST: &str = "GET /healthz HTTP/1.1\r\nhost: localhost\r\n";
/// It only keeps a broken test from hanging.
const GIVE_UP_AFTER: Duration = Duration::from_secs(60);

/// A Berth with all three listeners.
struct Listening {
    server: Server,
    site: String,
    webhook: String,
    metrics: String,
    certificates: Certificates,
}

impl Listening {
    async fn start(command: Command) -> Self {
        let free = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [webhook, metrics] = free.map(|port| port.local_addr().unwrap().to_string());
        let certificates = Certificates::new();
        let variables = [
            ("BERTH_METRICS_LISTEN", metrics.as_str()),
            ("BERTH_WEBHOOK_LISTEN", &webhook),
            ("BERTH_WEBHOOK_CERT", &certificates.chain),
            ("BERTH_WEBHOOK_KEY", &certificates.key),
        ];
        let server = Server::without_cluster_as(command, &variables).await;
        Self { site: server.url.trim_start_matches("http://").to_owned(), server, webhook, metrics, certificates }
    }

    async fn over_tls(&self) -> TlsStream<TcpStream> {
        let mut roots = RootCertStore::empty();
        roots.add(CertificateDer::from_pem_file(&self.certificates.authority).unwrap()).unwrap();
        let config = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions().unwrap();
        let config = config.with_root_certificates(roots).with_no_client_auth();
        let (connector, name) = (TlsConnector::from(Arc::new(config)), "127.0.0.1".try_into().unwrap());
        timeout(GIVE_UP_AFTER, connector.connect(name, connect(&self.webhook).await)).await.unwrap().unwrap()
    }
}

async fn connect(address: &str) -> TcpStream {
    TcpStream::connect(address).await.unwrap()
}

async fn say<S: AsyncWrite + Unpin>(mut stream: S, text: &str) -> S {
    stream.write_all(text.as_bytes()).await.unwrap();
    stream
}

/// What came before the server hung up.
async fn until_closed(what: &str, mut stream: impl AsyncRead + Unpin) -> String {
    let mut bytes = Vec::new();
    assert!(timeout(GIVE_UP_AFTER, stream.read_to_end(&mut bytes)).await.is_ok(), "{what} is still open");
    String::from_utf8_lossy(&bytes).into_owned()
}

async fn status_line(stream: impl AsyncRead + Unpin) -> String {
    timeout(GIVE_UP_AFTER, BufReader::new(stream).lines().next_line()).await.unwrap().unwrap().unwrap()
}

#[tokio::test]
async fn no_listener_waits_for_ever_for_a_handshake_a_header_a_body_or_a_reader() {
    let berth = Listening::start(berth()).await;
    let half_a_body = |path| format!("POST {path} HTTP/1.1\r\nhost: localhost\r\ncontent-length: 9\r\n\r\n{{");
    let silent = async |address| until_closed("a silent connection", connect(address).await).await;
    let half_sent =
        async |address| until_closed("half a request", say(connect(address).await, HALF_A_REQUEST).await).await;
    let unread = async {
        let requests = "GET /api/openapi.json HTTP/1.1\r\nhost: localhost\r\n\r\n".repeat(500);
        let stream = say(connect(&berth.site).await, &requests).await;
        eventually("a client that reads nothing is dropped", async || stream.take_error().unwrap()).await;
    };
    let (page, review, ..) = tokio::join!(
        async { until_closed("a body", say(connect(&berth.site).await, &half_a_body("/api/v1/rules")).await).await },
        async { until_closed("a review", say(berth.over_tls().await, &half_a_body("/mutate")).await).await },
        async { until_closed("half a request over TLS", say(berth.over_tls().await, HALF_A_REQUEST).await).await },
        silent(&berth.site),
        silent(&berth.webhook),
        half_sent(&berth.site),
        async { until_closed("half a scrape", say(connect(&berth.metrics).await, HALF_A_REQUEST).await).await },
        unread,
    );
    assert!(page.starts_with("HTTP/1.1 408") && review.starts_with("HTTP/1.1 408"), "{page}\n{review}");

    let long = berth.server.request(Method::GET, "/healthz").header("x-long", "a".repeat(65 << 10));
    assert!(long.send().await.map_or(true, |reply| reply.status() == 431));
}

#[tokio::test]
async fn idle_connections_make_way_on_a_full_listener_and_a_request_under_way_does_not() {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -n 256 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_berth")]).kill_on_drop(true);
    let berth = Listening::start(command).await;
    let head = "POST /apis/v1/namespaces/a/clusters HTTP/1.1\r\nhost: localhost\r\ncontent-length: 2\r\n";
    let mut upload = say(connect(&berth.site).await, &format!("{head}expect: 100-continue\r\n\r\n")).await;
    assert_eq!(status_line(&mut upload).await, "HTTP/1.1 100 Continue");

    // Together they are more than the process may have open.
    let mut crowds = Vec::new();
    for address in [&berth.site, &berth.webhook, &berth.metrics] {
        let mut crowd = Vec::new();
        for _ in 0..150 {
            crowd.push(connect(address).await);
        }
        crowds.push(crowd);
    }
    let whole = format!("{HALF_A_REQUEST}\r\n");
    assert_eq!(status_line(say(connect(&berth.site).await, &whole).await).await, "HTTP/1.1 200 OK");
    assert_eq!(status_line(say(berth.over_tls().await, &whole).await).await, "HTTP/1.1 200 OK");
    send(berth.server.http.get(format!("http://{}/metrics", berth.metrics))).await.ok();

    // The newest of the crowd are still there, so it was no timeout that made the room.
    assert_eq!(status_line(say(crowds[0].pop().unwrap(), &whole).await).await, "HTTP/1.1 200 OK");
    for crowd in &mut crowds {
        assert_eq!(until_closed("the oldest connection", crowd.remove(0)).await, "");
    }
    assert!(status_line(say(upload, "{}").await).await.starts_with("HTTP/1.1 400"));
}
