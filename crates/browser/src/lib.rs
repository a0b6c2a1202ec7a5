//! The entry point of the browser half. The server's build script builds and embeds it.

#![cfg(target_arch = "wasm32")]

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn hydrate() {
    leptos::server_fn::client::set_server_url(berth_app::urls::base());
    leptos::mount::hydrate_body(berth_app::App);
}
