//! Passing one request on, and its reply back. Both stream, and a WebSocket stays open.

use axum::{
    body::{Body, HttpBody},
    extract::Request,
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::Response,
};
use futures::StreamExt;
use hyper_util::rt::TokioIo;
use reqwest::{Client, Url};

/// They are about one connection, and not about the message.
const HOP_BY_HOP: [&str; 8] =
    ["connection", "expect", "keep-alive", "proxy-authorization", "te", "trailer", "transfer-encoding", "upgrade"];

/// The reply, or the socket, ends once `until` does.
pub async fn relay(
    client: &Client,
    url: Url,
    mut request: Request,
    until: impl Future<Output = ()> + Send + 'static,
) -> reqwest::Result<Response> {
    let socket = is_socket(request.headers()).then(|| hyper::upgrade::on(&mut request));
    let (mut head, body) = request.into_parts();
    head.headers.remove(header::HOST);
    let onward = client.request(head.method, url).headers(next_hop(head.headers, socket.is_some()));
    let onward =
        if body.is_end_stream() { onward } else { onward.body(reqwest::Body::wrap_stream(body.into_data_stream())) };
    let reply = onward.send().await?;

    let socket = socket.filter(|_| reply.status() == StatusCode::SWITCHING_PROTOCOLS);
    let (status, headers) = (reply.status(), next_hop(reply.headers().clone(), socket.is_some()));
    let mut response = Response::new(match socket {
        None => Body::from_stream(reply.bytes_stream().take_until(until)),
        Some(visitor) => {
            let joined = async move {
                if let (Ok(visitor), Ok(mut workload)) = tokio::join!(visitor, reply.upgrade()) {
                    _ = tokio::io::copy_bidirectional(&mut TokioIo::new(visitor), &mut workload).await;
                }
            };
            tokio::spawn(async move { tokio::select!(() = joined => {}, () = until => {}) });
            Body::empty()
        }
    });
    (*response.status_mut(), *response.headers_mut()) = (status, headers);
    Ok(response)
}

pub fn is_socket(headers: &HeaderMap) -> bool {
    headers.get(header::UPGRADE).is_some_and(|protocol| protocol.as_bytes().eq_ignore_ascii_case(b"websocket"))
}

fn next_hop(mut headers: HeaderMap, is_socket: bool) -> HeaderMap {
    HOP_BY_HOP.into_iter().for_each(|name| _ = headers.remove(name));
    if is_socket {
        headers.insert(header::CONNECTION, HeaderValue::from_static("upgrade"));
        headers.insert(header::UPGRADE, HeaderValue::from_static("websocket"));
    }
    headers
}
