//! Berth's pages. The server renders them whole and the browser half brings them to life; they work without it too.
//!
//! A page loads what it shows once, through `components::loaded`, and from then on keeps it current through `live`.

mod components;
pub mod embed;
pub mod forms;
mod frame;
mod live;
mod pages;
mod routes;
pub mod server;
#[cfg(feature = "ssr")]
pub mod shell;
pub mod sign_in;
pub mod urls;

pub use routes::App;
