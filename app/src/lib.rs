//! Berth's pages, the editors on them, and the server functions that those call.
//!
//! Only the first four modules are also built for the browser.

// The server's build uses all of these modules, and so finds what is dead.
#![cfg_attr(target_arch = "wasm32", allow(dead_code, unused_imports))]

mod controls;
mod editors;
mod forms;
mod functions;

#[cfg(not(target_arch = "wasm32"))]
mod appearance;
#[cfg(not(target_arch = "wasm32"))]
mod components;
#[cfg(not(target_arch = "wasm32"))]
mod frame;
#[cfg(not(target_arch = "wasm32"))]
mod pages;
#[cfg(not(target_arch = "wasm32"))]
mod previews;
#[cfg(not(target_arch = "wasm32"))]
mod router;
#[cfg(not(target_arch = "wasm32"))]
mod routes;
#[cfg(not(target_arch = "wasm32"))]
pub mod sign_in;
#[cfg(not(target_arch = "wasm32"))]
mod visit;

#[cfg(not(target_arch = "wasm32"))]
pub use self::{
    appearance::keep_appearance,
    frame::{Assets, BrowserHalf, Site},
    functions::serve::takes_json,
    router::router,
    routes::urls,
};

/// The page's script calls this with the module's exports.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start(exports: wasm_bindgen::JsValue) {
    leptos::mount::hydrate_islands();
    berth_browser::start(exports);
}
