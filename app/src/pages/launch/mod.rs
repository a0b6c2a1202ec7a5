mod address;
mod copy;
mod ended;
mod inputs;
mod job;
mod manifest;
mod outlook;
mod ray;
mod runtime;
mod size;
mod workspace;

use berth_model::{
    access::Ability,
    forecast::{Change, Verdict},
    launch::{LaunchForm, LaunchKind, LaunchPreview},
    problem::Problem,
    template::{Availability, Freshness, TemplateCard},
};
use leptos::prelude::*;

use self::inputs::Inputs;
use crate::{
    components::{
        Allowed, Button, Confirm, Empty, PageHeader, PreviewButton, SUBMARINER, Webhook, datalist, draft_form, setback,
    },
    forms::{Draft, Intent},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { namespace, ns, .. } = &visit;
    let mut posted = visit.draft::<LaunchForm>()?;
    let mut ended = None;
    if let Some(draft) = &mut posted
        && draft.intent.submits()
        && let Some(plan) = draft.note(namespace.launch(&draft.form, &visit.consent_to_launch()).await)
    {
        let Some((problem, notice)) = ended::notice(&plan) else {
            return Ok(Page::Moved { to: Route::Workloads.url(ns), submitted: plan.items });
        };
        (draft.problem, ended) = (Some(problem), Some(notice));
    }

    let is_new = posted.is_none();
    let freshness = if is_new { Freshness::Latest } else { Freshness::Watched };
    let cards = async { namespace.member().await?.template_cards(freshness).await }.await;
    // What was typed comes back, whatever else has gone wrong.
    let cards = if is_new { cards? } else { cards.unwrap_or_default() };
    let kind = LaunchKind::from_slug(visit.query("kind"));
    let opened = match visit.query("template") {
        _ if !is_new => None,
        _ if !visit.query(address::DRAFT).is_empty() => Some(visit.asked()?),
        "" => kind.starter(roomiest(&cards)),
        template => kind.starter(Some(template)),
    };
    let Some(mut draft) = posted.or(opened.map(Draft::new)) else { return Page::show(no_templates(ns, kind)) };
    let changes = visit.input("apply").and_then(|changes| serde_json::from_str::<Vec<Change>>(&changes).ok());
    draft.form = changes.and_then(|changes| draft.form.clone().with_changes(&changes)).unwrap_or(draft.form);

    let preview = async { namespace.member().await?.preview_launch(&draft.form).await };
    let (preview, queues) = futures::join!(preview, async { namespace.member().await?.queue_names().await });
    // A kind that is not installed leaves the other tabs within reach.
    if let (true, Err(problem)) = (is_new, &preview)
        && !matches!(problem, Problem::Invalid(_) | Problem::NotInstalled(_))
    {
        return Err(problem.clone());
    }
    let webhook = match preview.as_ref().ok().and_then(submariners_namespace) {
        Some(namespace) => Some(Webhook::read(&visit, namespace).await),
        None => None,
    };

    let (kind, is_in_review) = (draft.form.kind(), draft.is_in_review());
    let errors = draft.errors(preview.as_ref().err().and_then(Problem::mistakes));
    let inputs = Inputs { errors: &errors, cards: &cards, preview: preview.as_ref().ok() }.view(draft.form.clone());
    let verdict = match &draft.problem {
        // A submission knows what the preview does not: the object as it would be stored.
        Some(Problem::Refused(forecast)) if forecast.verdict == Verdict::Unschedulable => Some(forecast.verdict),
        Some(Problem::Refused(forecast)) if forecast.victims.count() > 0 => Some(Verdict::Preempts),
        _ => preview.as_ref().ok().and_then(LaunchPreview::verdict),
    };
    let launch = (!is_in_review).then(|| launch_button(verdict));
    let actions =
        view! { <PreviewButton text="Update forecast" /> <Allowed to=Ability::Launch>{launch}</Allowed> }.into_any();
    let picked = visit.input("pod_set").or_else(|| visit.input("picked")).filter(|name| !name.is_empty());
    let applies = |changes: &[Change]| draft.form.clone().with_changes(changes).is_some();
    let queues = queues.unwrap_or_default().into_iter().map(|name| (name, None)).collect();
    let copy = preview
        .as_ref()
        .ok()
        .filter(|preview| !preview.yaml.is_empty())
        .map(|preview| copy::of(&visit, &draft.form, &preview.yaml).view());
    // It would say that the pods start.
    let outlook = ended.is_none().then(|| outlook::view(ns, preview, picked.as_deref(), &applies));
    let view = draft_form(view! {
        <PageHeader title="Launch" tabs=tabs(ns, kind) actions />
        {ended.or_else(|| draft.problem.clone().map(setback))}
        <div class="split" class:wide={kind == LaunchKind::Yaml} class:when-live=is_in_review>
            <div class="stack" id=format!("inputs-{}", kind.slug())>{inputs}</div>
            <div class="stack" id="outlook">
                {webhook.as_ref().map(Webhook::submariner_offer)}
                {outlook}
                {copy}
            </div>
        </div>
        <input type="hidden" name="picked" value=picked.clone() />
        {datalist(runtime::QUEUES.to_owned(), queues)}
    });
    let address =
        (!is_new && kind != LaunchKind::Yaml && visit.input("apply").is_none() && draft.intent == Intent::Preview)
            .then(|| address::of(&visit));
    Ok(Page::Shown { view, failure: draft.problem.or(webhook.and_then(|webhook| webhook.failure)), address })
}

fn submariners_namespace(preview: &LaunchPreview) -> Option<&str> {
    let mut forecasts = preview.workloads.iter().map(|workload| &workload.forecast);
    forecasts.find(|forecast| forecast.kind == SUBMARINER).map(|forecast| forecast.namespace.as_str())
}

fn roomiest(cards: &[TemplateCard]) -> Option<&str> {
    let room = |card: &&TemplateCard| if let Availability::Room(pods) = card.availability { pods } else { 0 };
    cards.iter().filter(|card| card.can_be_chosen()).max_by_key(room).map(TemplateCard::name)
}

fn tabs(ns: &str, current: LaunchKind) -> AnyView {
    let tab = |kind: LaunchKind| {
        view! {
            <a
                href=Route::Launch.url_with(ns, &[("kind", kind.slug())])
                aria-current=(kind == current).then_some("page")
            >
                {kind.title()}
            </a>
        }
    };
    view! { <nav class="tabs" aria-label="What to launch">{LaunchKind::ALL.map(tab)}</nav> }.into_any()
}

fn no_templates(ns: &str, kind: LaunchKind) -> AnyView {
    view! {
        <PageHeader title="Launch" tabs=tabs(ns, kind) />
        <Empty
            title="This namespace has no template to launch with"
            text="A template says how large a pod is and which nodes it runs on. This form needs one."
            step="Create a template"
            href=Route::NewTemplate.url(ns)
        />
    }
    .into_any()
}

pub fn launch_button(verdict: Option<Verdict>) -> AnyView {
    let button = |text, class| view! { <Button intent=Intent::Submit text class /> }.into_any();
    let confirm =
        |question, answer| view! { <Confirm text="Launch…" question answer intent=Intent::SubmitAnyway /> }.into_any();
    match verdict {
        None | Some(Verdict::Fits | Verdict::Scales | Verdict::Unknown) => button("Launch", "primary"),
        Some(Verdict::Waits) => button("Launch and wait for room", "primary"),
        Some(Verdict::Preempts) => {
            confirm("Pods of a lower priority will be evicted to make room.", "Launch and evict")
        }
        Some(Verdict::Unschedulable) => confirm(
            "Some pods would not fit even on an empty cluster. They will stay pending until the nodes change.",
            "Launch anyway",
        ),
        // A plain form may have been corrected since its forecast, so there the server decides.
        Some(Verdict::Rejected | Verdict::Conflict) => view! {
            <button type="button" class="button primary when-live" disabled>"Launch"</button>
            {button("Launch", "primary when-plain")}
        }
        .into_any(),
    }
}
