//! The document around the app.

use leptos::prelude::*;
use leptos_meta::MetaTags;

use crate::{App, embed::Appearance, urls};

/// The names of the files that every page loads.
#[derive(Clone, Copy)]
pub struct Assets {
    pub style: &'static str,
    pub icon: &'static str,
    /// Absent from a build without the wasm target.
    pub browser: Option<BrowserHalf>,
}

#[derive(Clone, Copy)]
pub struct BrowserHalf {
    pub script: &'static str,
    pub wasm: &'static str,
}

pub fn document(Assets { style, icon, browser }: Assets, frame_ancestors: String) -> AnyView {
    let scripts = browser.map(|BrowserHalf { script, wasm }| {
        view! {
            <link rel="preload" href=urls::asset(wasm) r#as="fetch" type="application/wasm" crossorigin="" />
            <script type="module" src=urls::asset(script)></script>
        }
    });
    view! {
        <!DOCTYPE html>
        <html
            lang="en"
            data-scripted=browser.is_some()
            data-theme=Appearance::current().theme.name()
            data-base-path=urls::base()
            data-frame-ancestors=frame_ancestors
        >
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <link rel="icon" type="image/svg+xml" href=urls::asset(icon) />
                <link rel="stylesheet" href=urls::asset(style) />
                {scripts}
                <MetaTags />
            </head>
            <body>
                <App />
            </body>
        </html>
    }
    .into_any()
}
