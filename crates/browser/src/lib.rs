//! The entry point of the browser half. The server's build script builds and embeds it.

#![cfg(target_arch = "wasm32")]

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn hydrate() {
    leptos::mount::hydrate_body(berth_app::App);
}
