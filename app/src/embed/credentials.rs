//! The token that the host has sent. It is kept in memory and nowhere else.

use std::sync::LazyLock;

use futures::{Sink, Stream};
use leptos::{
    prelude::*,
    server_fn::{
        Bytes,
        client::{Client, browser::BrowserClient},
        request::browser::BrowserRequest,
        response::browser::BrowserResponse,
    },
};

use super::protocol::Token;

/// Only the browser half ever sets it.
static TOKEN: LazyLock<ArcRwSignal<Option<Token>>> = LazyLock::new(ArcRwSignal::default);

pub fn keep(token: Option<Token>) {
    if *TOKEN.read_untracked() != token {
        TOKEN.set(token);
    }
}

/// The value of the `Authorization` header.
pub fn authorization() -> Option<String> {
    TOKEN.read_untracked().as_ref().map(Token::header)
}

/// Calls `reload` when a token comes or goes. A renewed one does so only if loading `has_failed`, so that nothing
/// typed is lost.
pub fn reload_with_token(has_failed: impl Fn() -> bool + 'static, reload: impl Fn() + 'static) {
    Effect::new(move |had_token: Option<bool>| {
        let has_token = TOKEN.read().is_some();
        if had_token.is_some_and(|had_token| had_token != has_token || has_failed()) {
            untrack(&reload);
        }
        has_token
    });
}

/// Calls server functions as Leptos does, with the token added.
pub struct TokenClient;

impl Client<ServerFnError> for TokenClient {
    type Request = BrowserRequest;
    type Response = BrowserResponse;

    fn send(request: BrowserRequest) -> impl Future<Output = Result<BrowserResponse, ServerFnError>> + Send {
        if let Some(authorization) = authorization() {
            request.headers().set("Authorization", &authorization);
        }
        <BrowserClient as Client<ServerFnError>>::send(request)
    }

    fn open_websocket(
        path: &str,
    ) -> impl Future<
        Output = Result<
            (impl Stream<Item = Result<Bytes, Bytes>> + Send + 'static, impl Sink<Bytes> + Send + 'static),
            ServerFnError,
        >,
    > + Send {
        <BrowserClient as Client<ServerFnError>>::open_websocket(path)
    }

    fn spawn(future: impl Future<Output = ()> + Send + 'static) {
        <BrowserClient as Client<ServerFnError>>::spawn(future);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_server_function_sends_the_token() {
        let declarations: Vec<_> = include_str!("../server.rs").split("#[server(").skip(1).collect();
        assert!(!declarations.is_empty());
        for declaration in declarations {
            assert!(declaration.contains("client = TokenClient"), "{declaration}");
        }
    }
}
