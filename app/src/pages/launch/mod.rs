mod inputs;
mod job;
mod manifest;
mod outlook;
mod ray;
mod runtime;
mod size;
mod tabs;
mod workspace;

use berth_model::{
    access::Ability,
    forecast::{Change, Verdict},
    forms::{LaunchForm, LaunchKind},
    problem::{FieldErrors, Problem},
    views::{Availability, Freshness, LaunchPreview, Start, TemplateCard},
};
use futures::TryFutureExt;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use self::{inputs::Inputs, outlook::Outlook, tabs::tabs};
use crate::{
    components::{
        Allowed, Button, Confirm, Empty, PageHeader, PreviewButton, SUBMARINER, Webhook, datalist, loaded, setback,
    },
    embed,
    forms::{Draft, DraftForm, Intent, Returned},
    live,
    server::{ask, launch, list_queue_names, list_templates, preview_launch},
    urls::{self, Section},
};

/// What the page opens with.
#[derive(Clone, Serialize, Deserialize)]
struct Opening {
    cards: Vec<TemplateCard>,
    draft: Returned<LaunchForm>,
    preview: Result<LaunchPreview, Problem>,
    queues: Vec<String>,
    webhook: Option<Webhook>,
}

impl Opening {
    /// Adds what the page can do without.
    async fn with(
        ns: String,
        cards: Vec<TemplateCard>,
        draft: Returned<LaunchForm>,
        preview: Result<LaunchPreview, Problem>,
    ) -> Self {
        let queues = ask(list_queue_names(ns)).await.unwrap_or_default();
        let webhook = Webhook::read(preview.as_ref().ok().and_then(submariners_namespace)).await;
        Self { cards, draft, preview, queues, webhook }
    }
}

fn submariners_namespace(preview: &LaunchPreview) -> Option<String> {
    let mut forecasts = preview.workloads.iter().map(|workload| &workload.forecast);
    forecasts.find(|forecast| forecast.kind == SUBMARINER).map(|forecast| forecast.namespace.clone())
}

/// `kind` names the tab. `template` is the one to start from; if it is blank, the page picks one.
#[component]
pub fn LaunchPage(ns: String, kind: String, template: String) -> impl IntoView {
    let (ns, kind) = (StoredValue::new(ns), LaunchKind::from_slug(&kind));
    let returned = use_context::<Returned<LaunchForm>>();
    loaded(
        move || open(ns.get_value(), kind, template.clone(), returned.clone()),
        move |opening| match opening {
            Some(opening) => view! { <Launcher ns opening /> }.into_any(),
            None => no_templates(&ns.get_value(), kind),
        },
    )
}

/// `None` if there is no template to launch with.
async fn open(
    ns: String,
    kind: LaunchKind,
    template: String,
    returned: Option<Returned<LaunchForm>>,
) -> Result<Option<Opening>, Problem> {
    let cards = ask(list_templates(ns.clone(), Freshness::Latest)).await;
    // What was typed comes back, whatever else has gone wrong.
    if let Some(draft) = returned {
        let preview = ask(preview_launch(ns.clone(), draft.form.clone())).await;
        return Ok(Some(Opening::with(ns, cards.unwrap_or_default(), draft, preview).await));
    }
    let cards = cards?;
    let template = Some(template.as_str()).filter(|name| !name.is_empty()).or_else(|| roomiest(&cards));
    let Some(form) = kind.starter(template) else { return Ok(None) };
    let preview = match ask(preview_launch(ns.clone(), form.clone())).await {
        // A kind that is not installed leaves the other tabs within reach.
        preview @ (Ok(_) | Err(Problem::Invalid(_) | Problem::NotInstalled(_))) => preview,
        Err(problem) => return Err(problem),
    };
    Ok(Some(Opening::with(ns, cards, Returned { form, problem: None }, preview).await))
}

fn roomiest(cards: &[TemplateCard]) -> Option<&str> {
    let room = |card: &&TemplateCard| if let Availability::Room(pods) = card.availability { pods } else { 0 };
    cards.iter().filter(|card| card.can_be_chosen()).max_by_key(room).map(TemplateCard::name)
}

fn no_templates(ns: &str, kind: LaunchKind) -> AnyView {
    view! {
        <PageHeader title="Launch" tabs=tabs(ns, kind) />
        <Empty
            title="This namespace has no template to launch with"
            text="A template says how large a pod is and which nodes it runs on. This form needs one."
            step="Create a template"
            href=urls::template_editor(ns, &Start::Blank)
        />
    }
    .into_any()
}

#[component]
fn Launcher(ns: StoredValue<String>, opening: Opening) -> impl IntoView {
    let kind = opening.draft.form.kind();
    let draft = Draft::new(opening.draft);

    let cards = RwSignal::new(opening.cards);
    live::follow(
        move || ask(list_templates(ns.get_value(), Freshness::Watched)),
        move |reply| _ = reply.map(|fresh| cards.set(fresh)),
    );
    let cards = Memo::new(move |_| cards.get());

    // The last forecast stays on screen when a newer one cannot be made, and `obstacle` says why.
    let (preview, obstacle) = (RwSignal::new(LaunchPreview::default()), RwSignal::new(None));
    let show = move |reply: Result<LaunchPreview, Problem>| {
        draft.mistakes.set(if let Err(Problem::Invalid(errors)) = &reply {
            errors.clone()
        } else {
            FieldErrors::default()
        });
        obstacle.set(reply.map(|fresh| preview.set(fresh)).err());
    };
    show(opening.preview);
    live::follow(move || ask(preview_launch(ns.get_value(), draft.form.get())), show);
    let preview = Memo::new(move |_| preview.get());
    let verdict = Memo::new(move |_| preview.read().verdict().filter(|_| obstacle.read().is_none()));

    let action = Callback::new(move |changes: Vec<Change>| {
        let changed = move || draft.form.get_untracked().with_changes(&changes);
        changed().map(|_| Callback::new(move |()| changed().into_iter().for_each(|form| draft.replace(form))))
    });
    let submit = move |form, intent| ask(launch(ns.get_value(), form, intent)).map_ok(embed::report_submission);
    let inputs = Inputs { draft, cards, preview };
    let submariner = Memo::new(move |_| submariners_namespace(&preview.read()));
    let (webhook, queues) = (opening.webhook, opening.queues.into_iter().map(|name| (name, None)).collect());
    let is_in_review = move || draft.is_in_review();
    view! {
        <DraftForm draft submit then=Section::Workloads.url(&ns.get_value())>
            <PageHeader title="Launch" tabs=tabs(&ns.get_value(), kind)>
                <PreviewButton text="Update forecast" />
                <Allowed to=Ability::Launch>{move || (!is_in_review()).then(|| launch_button(verdict.get()))}</Allowed>
            </PageHeader>
            {move || draft.problem.get().map(setback)}
            <div class="split" class:wide={kind == LaunchKind::Yaml} class:when-live=is_in_review>
                <div class="stack">{draft.inputs(move || inputs.view())}</div>
                <div class="stack">
                    {Webhook::followed(webhook, submariner, Webhook::submariner_offer)}
                    <Outlook ns preview obstacle action />
                </div>
            </div>
            {datalist(runtime::QUEUES.to_owned(), queues)}
        </DraftForm>
    }
    .into_any()
}

fn launch_button(verdict: Option<Verdict>) -> AnyView {
    let button = |text, class| view! { <Button intent=Intent::Submit text class /> }.into_any();
    match verdict {
        None | Some(Verdict::Fits | Verdict::Scales) => button("Launch", "primary"),
        Some(Verdict::Waits) => button("Launch and wait for room", "primary"),
        Some(Verdict::Unschedulable) => {
            let question =
                "Some pods would not fit even on an empty cluster. They will stay pending until the nodes change.";
            view! { <Confirm text="Launch…" question answer="Launch anyway" intent=Intent::SubmitAnyway /> }.into_any()
        }
        // A plain form may have been corrected since its forecast, so there the server decides.
        Some(Verdict::Rejected | Verdict::Conflict) => view! {
            <button type="button" class="button primary when-live" disabled>"Launch"</button>
            {button("Launch", "primary when-plain")}
        }
        .into_any(),
    }
}
