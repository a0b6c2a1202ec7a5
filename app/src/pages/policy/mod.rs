//! The editor of a namespace's policy.

mod effects;
mod grant;
mod notices;

use axum::http::Method;
use berth_model::{
    access::Ability,
    policy::{PolicyDetail, PolicyForm},
};
use leptos::prelude::*;

use crate::{
    components::{
        PageHeader, Tag, Tone, Webhook,
        copy_as::{self, CopyAs, Input},
        draft_form, editor_actions, managed, placement_fields, problem_panel, revision_field, rival,
    },
    forms::Draft,
    routes::Route,
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { namespace, ns, .. } = &visit;
    let mut posted = visit.draft::<PolicyForm>()?;
    if let Some(draft) = &mut posted
        && draft.intent.submits()
        && draft.note(namespace.save_policy(&draft.form).await).is_some()
    {
        return Page::go(Route::Policy.url_with(ns, &[("saved", "true"), ("pool", visit.query("pool"))]));
    }
    let was_saved = !visit.query("saved").is_empty();
    let is_new = posted.is_none() && !was_saved;
    let opened = async { namespace.member().await?.policy_detail().await }.await;
    let (mut draft, PolicyDetail { choices, faults, manager, .. }) =
        Draft::or_opened(posted, opened, |it| it.form.clone())?;
    let grant = match visit.query("pool") {
        "" => None,
        pool => Some(async { namespace.member().await?.pool_grant(pool).await }.await),
    };
    if let (true, Some(Ok(grant))) = (is_new, &grant) {
        draft.form = draft.form.granting(grant, &choices.taints);
    }
    let preview = async { namespace.pod_reader().await?.preview_policy(draft.form.clone(), manager).await };
    let (preview, webhook) = futures::join!(preview, Webhook::read(&visit, ns));
    let (form, known) = (&draft.form, preview.as_ref().ok());

    let errors = draft.errors(known.map(|preview| preview.errors.clone()));
    let is_saved = was_saved && known.is_some_and(|preview| preview.is_unchanged);
    let saved = view! { <span role="status">{is_saved.then(|| view! { <Tag tone=Tone::Ok text="saved" /> })}</span> };
    let actions = (saved, editor_actions(Ability::EditPolicy, "Save policy", manager)).into_any();
    let stored = view! { <p>"It is now: " <code>{known.map(|preview| preview.stored.clone())}</code></p> };
    let copy = known.map(|preview| CopyAs {
        yaml: Some(preview.yaml.clone()),
        curl: copy_as::curl(
            &visit,
            Method::PUT,
            &format!("namespaces/{}/policy", urls::escape(ns)),
            Input::Text(&preview.json),
        ),
        cli: Some(copy_as::line(&["kubectl", "patch", "namespace", ns, "--type", "merge", "-p", &preview.patch])),
    });
    let page = draft_form(view! {
        <PageHeader title="Namespace policy" about="A team's nodes, set once" actions />
        {draft.problem.clone().map(problem_panel)}
        {rival("policy", &form.basis, known.map(|preview| preview.revision.as_str()), stored)}
        {grant.map(|grant| grant.map_or_else(problem_panel, |grant| grant::notice(ns, grant, was_saved)))}
        {notices::faults(faults)}
        {manager.map(|manager| managed(manager, "namespace", known.and_then(|preview| preview.change.clone())))}
        <div class="split">
            <div class="stack">
                {revision_field(form.basis.clone())} {placement_fields(form, choices.labels, choices.taints, &errors)}
            </div>
            <div class="stack">
                {preview.clone().map_or_else(problem_panel, |preview| effects::panels(ns, preview))}
                {webhook.settings()}
                {notices::enforcement()}
                {copy.map(CopyAs::view)}
            </div>
        </div>
    });
    Page::after(draft.problem.or(webhook.failure), page)
}
