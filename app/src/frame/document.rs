use axum_extra::extract::CookieJar;
use berth_model::live::{THEME_COOKIE, Theme};
use leptos::prelude::*;

use crate::{appearance::Appearance, components::Title, urls, visit::Visit};

/// What is the same for every page of one server.
#[derive(Clone, Default)]
pub struct Site {
    pub assets: Assets,
    /// As the content security policy lists them.
    pub frame_ancestors: String,
}

/// The names of the files that every page loads.
#[derive(Clone, Copy, Default)]
pub struct Assets {
    pub style: &'static str,
    pub icon: &'static str,
    pub font: &'static str,
    /// Absent from a build without the wasm target.
    pub browser: Option<BrowserHalf>,
}

#[derive(Clone, Copy)]
pub struct BrowserHalf {
    pub script: &'static str,
    pub wasm: &'static str,
}

pub fn render(visit: &Visit, body: AnyView) -> String {
    let Site { assets: Assets { style, icon, font, browser }, frame_ancestors } =
        visit.request.extensions.get().cloned().unwrap_or_default();
    let scripts = browser.map(|BrowserHalf { script, wasm }| {
        view! {
            <link rel="preload" href=urls::asset(wasm) r#as="fetch" type="application/wasm" crossorigin="" />
            <script type="module" src=urls::asset(script)></script>
        }
    });
    let title = use_context().map_or_else(|| "Berth".to_owned(), |Title(page)| format!("{page} · Berth"));
    let document = view! {
        <!DOCTYPE html>
        <html
            lang="en"
            data-scripted=browser.is_some()
            data-theme=theme(visit).name()
            data-base-path=urls::base()
            data-frame-ancestors=frame_ancestors
        >
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <title>{title}</title>
                <link rel="icon" type="image/svg+xml" href=urls::asset(icon) />
                <link rel="stylesheet" href=urls::asset(style) />
                <link rel="preload" href=urls::asset(font) r#as="font" type="font/woff2" crossorigin="" />
                {scripts}
            </head>
            <body>{body}</body>
        </html>
    };
    document.to_html()
}

/// The address outranks what the person once chose.
pub fn theme(visit: &Visit) -> Theme {
    let chosen = || Theme::named(CookieJar::from_headers(&visit.request.headers).get(THEME_COOKIE)?.value());
    Some(Appearance::current().theme).filter(|theme| *theme != Theme::System).or_else(chosen).unwrap_or_default()
}
