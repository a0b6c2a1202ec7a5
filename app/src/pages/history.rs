use berth_model::history::{Action, Entry, EntryPoint, Outcome, Page};
use leptos::prelude::*;

use crate::{
    components::{Empty, PageHeader, Tag, Time, Tone, loaded},
    server::{ask, read_history},
    urls::{self, Section},
};

#[component]
pub fn HistoryPage(ns: String, before: Option<i64>) -> impl IntoView {
    let ns = StoredValue::new(ns);
    loaded(
        move || ask(read_history(ns.get_value(), before)),
        move |page| {
            view! {
                <PageHeader title="History" about="Every write made through Berth in this namespace" />
                {entries(&ns.get_value(), page, before.is_none())}
            }
            .into_any()
        },
    )
}

fn entries(ns: &str, Page { items, next }: Page, is_first: bool) -> AnyView {
    if items.is_empty() && is_first {
        let text = "Launches, scaling, deletions and changes to templates are recorded here, also when they fail.";
        return view! { <Empty title="Nothing has been written yet" text step="Launch a workload" href=Section::Launch.url(ns) /> }
            .into_any();
    }
    let newest = (!is_first).then(|| view! { <a class="button" href=Section::History.url(ns)>"Newest"</a> });
    let older = next.map(|id| view! { <a class="button end" href=urls::history_before(ns, id)>"Older"</a> });
    view! {
        <div class="card scrolls">
            <table class="roomy">
                <thead><tr><th>"When"</th><th>"Who"</th><th>"What"</th><th>"Result"</th></tr></thead>
                <tbody>{items.into_iter().map(entry).collect_view()}</tbody>
            </table>
        </div>
        <nav class="row" aria-label="History pages">{newest} {older}</nav>
    }
    .into_any()
}

fn entry(Entry { at, write, outcome, error, .. }: Entry) -> AnyView {
    let action = match write.action {
        Action::Create => "Create",
        Action::Scale => "Scale",
        Action::Update => "Update",
        Action::Replace => "Replace",
        Action::Delete => "Delete",
    };
    let via = match write.via {
        EntryPoint::Ui => "in the browser",
        EntryPoint::Api => "by the API",
        EntryPoint::KuberayApi => "by the KubeRay API",
        EntryPoint::Cli => "on the command line",
    };
    let (tone, text) = match outcome {
        Outcome::Started => (Tone::Wait, "started"),
        Outcome::Succeeded => (Tone::Ok, "succeeded"),
        Outcome::Failed => (Tone::Bad, "failed"),
    };
    view! {
        <tr>
            <td class="muted"><Time at /></td>
            <td>{write.user} " " <small>{via}</small></td>
            <td>{format!("{action} {} ", write.kind)} <b>{write.name}</b> " " <small>{write.detail}</small></td>
            <td><Tag tone text /> {error.map(|error| view! { <p class="muted message note">{error}</p> })}</td>
        </tr>
    }
    .into_any()
}
