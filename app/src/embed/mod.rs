//! Life inside another site's frame. `docs/embedding.md` describes it for those who write a host.

mod appearance;
mod bridge;
mod credentials;
mod downloads;
mod host;
mod protocol;

pub use self::{
    appearance::{Appearance, Theme},
    credentials::TokenClient,
};
pub(crate) use self::{
    bridge::{Bridge, report_choice, report_submission},
    credentials::reload_with_token,
};

/// What the server wrote on the document's root for the browser half.
pub(crate) fn setting(attribute: &str) -> String {
    leptos::prelude::document().document_element().and_then(|root| root.get_attribute(attribute)).unwrap_or_default()
}
