//! The little that the server and the browser half share. It is a crate so that the wasm needs no other.

pub mod live;
pub mod names;
