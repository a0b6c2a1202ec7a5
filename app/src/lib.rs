//! Berth's pages. Each is one function from a [`Visit`](visit::Visit) to a view, for links and posted forms alike.
//!
//! They are rendered only on the server. The browser half asks for the same pages in the background.

mod appearance;
mod components;
mod forms;
mod frame;
mod pages;
mod router;
mod routes;
pub mod sign_in;
mod visit;

pub use self::{
    appearance::keep_appearance,
    frame::{Assets, BrowserHalf, Site},
    router::router,
    routes::urls,
};
