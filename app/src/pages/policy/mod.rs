//! The editor of a namespace's policy.

mod effects;
mod notices;

use berth_model::{
    access::Ability,
    forms::PolicyForm,
    problem::Problem,
    views::{PolicyDetail, PolicyPreview},
};
use leptos::prelude::*;
use leptos_router::hooks::use_query_map;
use serde::{Deserialize, Serialize};

use crate::{
    components::{
        Allowed, PageHeader, PreviewButton, Tag, Tone, Webhook, loaded, managed, placement_fields, problem_panel,
        revision_field, save_button,
    },
    forms::{Draft, DraftForm, Returned},
    live,
    server::{ask, preview_policy, read_policy, save_policy},
    urls,
};

/// What the page opens with.
#[derive(Clone, Serialize, Deserialize)]
struct Opening {
    detail: PolicyDetail,
    draft: Returned<PolicyForm>,
    preview: Result<PolicyPreview, Problem>,
    webhook: Option<Webhook>,
}

#[component]
pub fn PolicyPage(ns: String) -> impl IntoView {
    let ns = StoredValue::new(ns);
    let returned = use_context::<Returned<PolicyForm>>();
    loaded(move || open(ns.get_value(), returned.clone()), move |opening| view! { <Editor ns opening /> }.into_any())
}

async fn open(ns: String, returned: Option<Returned<PolicyForm>>) -> Result<Opening, Problem> {
    let detail = ask(read_policy(ns.clone())).await;
    let (detail, draft) = match returned {
        // What was typed comes back, whatever else has gone wrong.
        Some(draft) => (detail.unwrap_or_default(), draft),
        None => detail.map(|detail| (detail.clone(), Returned { form: detail.form, problem: None }))?,
    };
    let webhook = Webhook::read(Some(ns.clone())).await;
    let preview = ask(preview_policy(ns, draft.form.clone(), detail.manager)).await;
    Ok(Opening { detail, draft, preview, webhook })
}

#[component]
fn Editor(ns: StoredValue<String>, opening: Opening) -> impl IntoView {
    let Opening { detail: PolicyDetail { choices, faults, manager, .. }, draft, preview: first_preview, webhook } =
        opening;
    let (draft, faults) = (Draft::new(draft), RwSignal::new(faults));
    let (preview, obstacle) = (RwSignal::new(None::<PolicyPreview>), RwSignal::new(None));
    let show = move |reply: Result<PolicyPreview, Problem>| {
        if let Ok(fresh) = &reply {
            draft.mistakes.set(fresh.errors.clone());
        }
        obstacle.set(reply.map(|fresh| preview.set(Some(fresh))).err());
    };
    show(first_preview);
    live::follow(move || ask(preview_policy(ns.get_value(), draft.form.get(), manager)), show);
    let preview = Memo::new(move |_| preview.get());

    let query = use_query_map();
    let is_saved = move || query.read().get("saved").is_some() && preview.get().is_some_and(|it| it.is_unchanged);
    // A save leads back to this page, so the form starts again from what is stored now.
    let reopen = move |reply: Result<Opening, Problem>| match reply {
        _ if faults.is_disposed() => {}
        Ok(fresh) => {
            faults.set(fresh.detail.faults);
            show(fresh.preview);
            draft.problem.set(None);
            draft.replace(fresh.draft.form);
        }
        Err(problem) => show(Err(problem)),
    };
    let submit = move |form: PolicyForm, _| {
        let ns = ns.get_value();
        async move {
            ask(save_policy(ns.clone(), form)).await?;
            reopen(open(ns, None).await);
            Ok::<(), Problem>(())
        }
    };
    let fields = move || {
        view! {
            {revision_field(draft.form.get_untracked().basis)}
            {placement_fields(draft, choices.labels.clone(), choices.taints.clone())}
        }
        .into_any()
    };
    let change = Memo::new(move |_| preview.get().and_then(|preview| preview.change));
    view! {
        <DraftForm draft submit then=urls::saved_policy(&ns.get_value())>
            <PageHeader title="Namespace policy" about="A team's nodes, set once">
                <span role="status">{move || is_saved().then(|| view! { <Tag tone=Tone::Ok text="saved" /> })}</span>
                <PreviewButton text="Update preview" />
                {save_button(Ability::EditPolicy, "Save policy", manager)}
            </PageHeader>
            {move || draft.problem.get().map(problem_panel)}
            {notices::rival(draft, preview)}
            {move || notices::faults(faults.get())}
            {manager.map(|manager| managed(manager, "namespace", change))}
            <div class="split">
                <div class="stack">{draft.inputs(fields)}</div>
                <div class="stack">
                    {move || obstacle.get().map(problem_panel)}
                    {move || preview.get().map(effects::panels)}
                    <Allowed to=Ability::EditPolicy>{Webhook::followed(webhook, Memo::new(move |_| Some(ns.get_value())), Webhook::settings)}</Allowed>
                    {notices::enforcement()}
                </div>
            </div>
        </DraftForm>
    }
    .into_any()
}
