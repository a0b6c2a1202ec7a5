//! The browser half. The server renders every page, and all of them work without this.
//!
//! It sends links and forms in the background and patches the reply into the document, so that a page stays current
//! while someone types. It knows no page, and so does not grow with them.

#[cfg(target_arch = "wasm32")]
mod dom;
pub mod protocol;
