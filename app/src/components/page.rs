use berth_model::problem::Problem;
use jiff::Timestamp;
use leptos::prelude::*;
use leptos_meta::Title;
use serde::{Serialize, de::DeserializeOwned};

use super::ProblemPage;
use crate::embed;

/// Loads a page's data once, and shows the page or why there is none.
pub fn loaded<T, Reply>(
    load: impl Fn() -> Reply + Send + Sync + 'static,
    show: impl FnOnce(T) -> AnyView + Clone + Send + Sync + 'static,
) -> AnyView
where
    T: Serialize + DeserializeOwned + Clone + Send + Sync + 'static,
    Reply: Future<Output = Result<T, Problem>> + Send + 'static,
{
    let data = Resource::new(|| (), move |()| load());
    let has_failed = StoredValue::new(false);
    embed::reload_with_token(move || has_failed.get_value(), move || data.refetch());
    let page = move || {
        let show = show.clone();
        Suspend::new(async move {
            let data = data.await;
            has_failed.set_value(data.is_err());
            match data {
                Ok(data) => untrack(|| show(data)),
                Err(problem) => view! { <ProblemPage problem /> }.into_any(),
            }
        })
    };
    view! { <Suspense fallback=|| view! { <p class="loading" role="status">"Loading…"</p> }>{page}</Suspense> }
        .into_any()
}

/// The page's title, with its actions.
#[component]
pub fn PageHeader(
    #[prop(into)] title: String,
    #[prop(optional)] about: Option<&'static str>,
    #[prop(optional)] tabs: Option<AnyView>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <Title text=title.clone() />
        <header class="page-header">
            <h1>{title}</h1>
            {tabs}
            <p class="muted">{about}</p>
            <div class="row end">{children.map(|children| children())}</div>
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

/// In UTC, which the server and the browser agree on.
#[component]
pub fn Time(at: Timestamp) -> impl IntoView {
    let exact = format!("{at:.0}");
    let readable = exact.replace('T', " ").replace('Z', " UTC");
    view! { <time datetime=exact>{readable}</time> }.into_any()
}
