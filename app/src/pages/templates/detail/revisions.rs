use berth_model::{access::Ability, template::Revision};
use leptos::prelude::*;

use crate::{
    components::{Call, Tag, Time, Tone, unified_diff},
    functions::commands::settings::RestoreTemplate,
};

pub fn list(ns: &str, name: &str, revisions: Vec<Revision>) -> AnyView {
    view! {
        <section class="card" aria-label="Revisions">
            <h2>"Revisions"</h2>
            <ul class="revisions">{revisions.into_iter().map(|one| revision(ns, name, one)).collect_view()}</ul>
        </section>
    }
    .into_any()
}

fn revision(ns: &str, name: &str, Revision { revision, user, at, is_current, diff }: Revision) -> AnyView {
    let author = user.map_or_else(|| "not saved through Berth".to_owned(), |user| format!("by {user},"));
    let about = view! {
        <code>{revision.clone()}</code> <span class="muted">{author} " " {at.map(|at| view! { <Time at /> })}</span>
    };
    if is_current {
        return view! { <li class="row">{about}<span class="end"><Tag tone=Tone::Ok text="current" /></span></li> }
            .into_any();
    }
    let restore =
        RestoreTemplate { namespace: ns.to_owned(), name: name.to_owned(), revision: revision.clone(), plan: None };
    view! {
        <li id=format!("revision-{revision}")>
            <details>
                <summary class="row">
                    {about}
                    <span class="end toned accent when-closed">"Compare"</span>
                    <span class="end toned accent when-open">"Close"</span>
                </summary>
                <div class="stack">
                    <small>"What restoring it changes:"</small>
                    {diff.map(unified_diff)}
                    {Call::of(&restore).form(Ability::EditTemplates, "Restore this revision…", "")}
                </div>
            </details>
        </li>
    }
    .into_any()
}
