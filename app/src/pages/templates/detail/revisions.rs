use berth_model::{access::Ability, template::Revision};
use leptos::prelude::*;

use crate::{
    components::{Allowed, Button, Tag, Time, Tone, unified_diff},
    forms::Intent,
};

pub fn list(revisions: Vec<Revision>) -> AnyView {
    view! {
        <section class="card" aria-label="Revisions">
            <h2>"Revisions"</h2>
            <ul class="revisions">{revisions.into_iter().map(revision).collect_view()}</ul>
        </section>
    }
    .into_any()
}

fn revision(Revision { revision, user, at, is_current, diff }: Revision) -> AnyView {
    let author = user.map_or_else(|| "not saved through Berth".to_owned(), |user| format!("by {user},"));
    let about = view! {
        <code>{revision.clone()}</code> <span class="muted">{author} " " {at.map(|at| view! { <Time at /> })}</span>
    };
    if is_current {
        return view! { <li class="row">{about}<span class="end"><Tag tone=Tone::Ok text="current" /></span></li> }
            .into_any();
    }
    view! {
        <li id=format!("revision-{revision}")>
            <details>
                <summary class="row">
                    {about}
                    <span class="end toned accent when-closed">"Compare"</span>
                    <span class="end toned accent when-open">"Close"</span>
                </summary>
                <form class="stack" method="post">
                    <input type="hidden" name="revision" value=revision.clone() />
                    <small>"What restoring it changes:"</small>
                    {diff.map(unified_diff)}
                    <div>
                        <Allowed to=Ability::EditTemplates>
                            <Button intent=Intent::Restore text="Restore this revision…" />
                        </Allowed>
                    </div>
                </form>
            </details>
        </li>
    }
    .into_any()
}
