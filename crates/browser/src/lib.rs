//! What the browser half does on every page. It knows none of them, and all of them work without it.
//!
//! It follows links and calls server functions in the background, and patches the replies into the document. It leaves
//! editors, which are Leptos islands, to themselves. A page steers it with attributes:
//!
//! - `data-filter` on a form: every change goes into the address.
//! - `data-target` and `data-fills`: a search fills one element from another page, as the palette does.
//! - `data-keep`: a refresh leaves the element alone. With `always`, every reply does.
//! - `data-slot`: the element can show why a function failed.
//! - `id` and `aria-label` tell an element from its siblings, so that it keeps focus and state as others come and go.

mod dom;
pub mod functions;
mod navigator;
mod protocol;
pub mod turns;

pub use self::dom::{Banner, drafts, host, islands, navigation, patch, start};
