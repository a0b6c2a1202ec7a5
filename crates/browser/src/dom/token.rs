//! The token that the host has sent. It is kept in memory and nowhere else.

use std::cell::RefCell;

use gloo_net::http::RequestBuilder;

use crate::protocol::Token;

thread_local!(static TOKEN: RefCell<Option<Token>> = RefCell::default());

/// Gives the one that it had.
pub fn keep(token: Option<Token>) -> Option<Token> {
    TOKEN.replace(token)
}

pub fn is_kept() -> bool {
    TOKEN.with_borrow(Option::is_some)
}

pub fn sign(request: RequestBuilder) -> RequestBuilder {
    match TOKEN.with_borrow(|token| token.as_ref().map(Token::header)) {
        Some(header) => request.header("Authorization", &header),
        None => request,
    }
}
