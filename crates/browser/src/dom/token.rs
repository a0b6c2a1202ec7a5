//! The token that the host has sent. It is kept in memory and nowhere else.

use std::cell::{Cell, RefCell};

use gloo_net::http::RequestBuilder;

use crate::protocol::Token;

thread_local!(static TOKEN: RefCell<Option<Token>> = RefCell::default());
thread_local!(static WAS_REFUSED: Cell<bool> = Cell::default());

/// Gives the one that it had.
pub fn keep(token: Option<Token>) -> Option<Token> {
    WAS_REFUSED.set(WAS_REFUSED.get() && token == kept());
    TOKEN.replace(token)
}

pub fn kept() -> Option<Token> {
    TOKEN.with_borrow(Clone::clone)
}

/// Whether that is news: the token is still in use, and was not refused before.
pub fn note_refusal(token: Option<&Token>) -> bool {
    token.is_some() && token == kept().as_ref() && !WAS_REFUSED.replace(true)
}

pub fn sign(request: RequestBuilder) -> RequestBuilder {
    match TOKEN.with_borrow(|token| token.as_ref().map(Token::header)) {
        Some(header) => request.header("Authorization", &header),
        None => request,
    }
}
