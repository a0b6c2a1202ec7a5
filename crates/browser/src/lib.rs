//! The browser half. The server renders every page, and all of them work without this.
//!
//! It sends links and forms in the background and patches the reply into the document, so that a page stays current
//! while someone types. It knows no page, and so does not grow with them.
//!
//! It numbers requests, so a slow reply never replaces a newer one. A page steers it with attributes:
//!
//! - `data-draft` on a form: it is posted, without a button, on every change and refresh.
//! - `data-filter` on a form: every change goes into the address.
//! - `data-target` and `data-fills`: a search fills one element from another page, as the palette does.
//! - `data-keep`: a refresh leaves the element alone. With `always`, every reply does.
//! - `data-stale`: the element keeps its last content, dimmed.
//! - `id` and `aria-label` tell an element from its siblings, so that it keeps focus and state as others come and go.

#[cfg(target_arch = "wasm32")]
mod dom;
pub mod protocol;
