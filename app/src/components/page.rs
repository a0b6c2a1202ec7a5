use jiff::Timestamp;
use leptos::prelude::*;

/// The document's title, as a context.
#[derive(Clone)]
pub struct Title(pub String);

/// A form that the browser half posts again after every change, and regularly, to keep its preview current.
pub fn draft_form(content: impl IntoAny) -> AnyView {
    view! { <form class="stack" method="post" data-draft="">{content.into_any()}</form> }.into_any()
}

/// The page's title, with its actions.
#[component]
pub fn PageHeader(
    #[prop(into)] title: String,
    #[prop(optional)] about: Option<&'static str>,
    #[prop(optional)] tabs: Option<AnyView>,
    #[prop(optional)] actions: Option<AnyView>,
) -> impl IntoView {
    provide_context(Title(title.clone()));
    view! {
        <header class="page-header">
            <h1>{title}</h1>
            {tabs}
            <p class="muted">{about}</p>
            <div class="row end">{actions}</div>
        </header>
    }
    .into_any()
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

/// In UTC, since the server does not know the reader's zone.
#[component]
pub fn Time(at: Timestamp) -> impl IntoView {
    let exact = format!("{at:.0}");
    let readable = exact.replace('T', " ").replace('Z', " UTC");
    view! { <time datetime=exact>{readable}</time> }.into_any()
}
