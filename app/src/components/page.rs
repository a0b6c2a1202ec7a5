use berth_model::words;
use jiff::Timestamp;
use leptos::prelude::*;

use super::setback;

/// The document's title, as a context.
#[derive(Clone)]
pub struct Title(pub String);

/// The page's title, with its actions.
#[component]
pub fn PageHeader(
    #[prop(into)] title: String,
    #[prop(optional)] about: Option<&'static str>,
    #[prop(optional)] tabs: Option<AnyView>,
    #[prop(optional)] actions: Option<AnyView>,
) -> impl IntoView {
    view! {
        <header class="page-header">{heading(&title, about, tabs)} <div class="row end">{actions}</div></header>
        {setback::slot(setback::SLOT, ().into_any())}
    }
    .into_any()
}

/// The first part of a page's header, which also names the document.
pub fn heading(title: &str, about: Option<&'static str>, tabs: Option<AnyView>) -> AnyView {
    provide_context(Title(title.to_owned()));
    view! { <h1>{title.to_owned()}</h1> {tabs} <p class="muted">{about}</p> }.into_any()
}

/// Stands in for a list with nothing in it, and leads to the next step.
#[component]
pub fn Empty(title: &'static str, text: &'static str, step: &'static str, href: String) -> impl IntoView {
    view! {
        <section class="card empty">
            <h2>{title}</h2>
            <p class="muted">{text}</p>
            <a class="button primary" href=href>{step}</a>
        </section>
    }
    .into_any()
}

/// How long ago it was.
#[component]
pub fn Time(at: Timestamp) -> impl IntoView {
    time(at, format!("{} ago", age(at)))
}

#[component]
pub fn Age(at: Timestamp) -> impl IntoView {
    time(at, age(at))
}

/// For a record that people search by time.
#[component]
pub fn ExactTime(at: Timestamp) -> impl IntoView {
    time(at, in_utc(at))
}

fn time(at: Timestamp, text: String) -> AnyView {
    view! { <time datetime=format!("{at:.0}") title=in_utc(at)>{text}</time> }.into_any()
}

fn age(at: Timestamp) -> String {
    words::span(Timestamp::now().duration_since(at).as_secs())
}

/// The server does not know the reader's zone.
fn in_utc(at: Timestamp) -> String {
    format!("{at:.0}").replace('T', " ").replace('Z', " UTC")
}
