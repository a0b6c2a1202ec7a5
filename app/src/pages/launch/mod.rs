mod ray_cluster;

use berth_model::{
    forecast::{Change, Verdict},
    forms::RayClusterForm,
    problem::{FieldErrors, Problem},
    views::{Availability, LaunchPreview, TemplateCard},
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use self::ray_cluster::RayClusterFields;
use crate::{
    components::{Button, Confirm, Empty, ForecastPanel, PageHeader, PreviewButton, loaded, problem_panel},
    forms::{Draft, DraftForm, Intent, Returned},
    live,
    server::{ask, launch, list_templates, preview_launch},
    urls::{self, Section},
};

/// What the page opens with.
#[derive(Clone, Serialize, Deserialize)]
struct Opening {
    cards: Vec<TemplateCard>,
    draft: Returned<RayClusterForm>,
    preview: Result<LaunchPreview, Problem>,
}

/// `template` is the one to start from; if it is blank, the page picks one.
#[component]
pub fn LaunchPage(ns: String, template: String) -> impl IntoView {
    let ns = StoredValue::new(ns);
    let returned = use_context::<Returned<RayClusterForm>>();
    loaded(
        move || open(ns.get_value(), template.clone(), returned.clone()),
        move |opening| match opening {
            Some(opening) => view! { <Launcher ns opening /> }.into_any(),
            None => no_templates(&ns.get_value()),
        },
    )
}

/// `None` if there is no template to launch with.
async fn open(
    ns: String,
    template: String,
    returned: Option<Returned<RayClusterForm>>,
) -> Result<Option<Opening>, Problem> {
    let cards = ask(list_templates(ns.clone())).await;
    // What was typed comes back, whatever else has gone wrong.
    if let Some(draft) = returned {
        let preview = ask(preview_launch(ns, draft.form.clone())).await;
        return Ok(Some(Opening { cards: cards.unwrap_or_default(), draft, preview }));
    }
    let cards = cards?;
    let Some(roomiest) = roomiest(&cards) else { return Ok(None) };
    let form = RayClusterForm::starter(if template.is_empty() { roomiest } else { &template });
    let preview = match ask(preview_launch(ns, form.clone())).await {
        preview @ (Ok(_) | Err(Problem::Invalid(_))) => preview,
        Err(problem) => return Err(problem),
    };
    Ok(Some(Opening { cards, draft: Returned { form, problem: None }, preview }))
}

fn roomiest(cards: &[TemplateCard]) -> Option<&str> {
    let room = |card: &&TemplateCard| if let Availability::Room(pods) = card.availability { pods } else { 0 };
    cards.iter().max_by_key(room).map(TemplateCard::name)
}

fn no_templates(ns: &str) -> AnyView {
    view! {
        <PageHeader title="Launch" />
        <Empty
            title="This namespace has no templates yet"
            text="A template says how large a pod is and which nodes it runs on. A launch needs one."
            step="Create a template"
            href=urls::new_template(ns)
        />
    }
    .into_any()
}

#[component]
fn Launcher(ns: StoredValue<String>, opening: Opening) -> impl IntoView {
    let draft = Draft::new(opening.draft);

    let cards = RwSignal::new(opening.cards);
    live::follow(move || ask(list_templates(ns.get_value())), move |reply| _ = reply.map(|fresh| cards.set(fresh)));
    let cards = Memo::new(move |_| cards.get());

    // The last forecast stays on screen when a newer one cannot be made, and `obstacle` says why.
    let (preview, obstacle) = (RwSignal::new(None), RwSignal::new(None));
    let show = move |reply: Result<LaunchPreview, Problem>| {
        draft.mistakes.set(if let Err(Problem::Invalid(errors)) = &reply {
            errors.clone()
        } else {
            FieldErrors::default()
        });
        obstacle.set(reply.map(|fresh| preview.set(Some(fresh))).err());
    };
    show(opening.preview);
    live::follow(move || ask(preview_launch(ns.get_value(), draft.form.get())), show);
    let preview = Memo::new(move |_| preview.get());
    let is_outdated = move || obstacle.read().is_some();
    let verdict = Memo::new(move |_| preview.read().as_ref().filter(|_| !is_outdated()).map(|it| it.forecast.verdict));

    let action = Callback::new(move |changes: Vec<Change>| {
        let changed = move || draft.form.get_untracked().with_changes(&changes);
        changed().map(|_| Callback::new(move |()| changed().into_iter().for_each(|form| draft.replace(form))))
    });
    let submit = move |form, intent| async move { ask(launch(ns.get_value(), form, intent)).await.map(drop) };
    view! {
        <DraftForm draft submit then=Section::Workloads.url(&ns.get_value())>
            <PageHeader title="Launch" about="Ray cluster">
                <PreviewButton text="Update forecast" />
                {move || launch_button(verdict.get())}
            </PageHeader>
            {move || draft.problem.get().map(problem_panel)}
            <div class="split">
                <div class="stack">{draft.inputs(move || view! { <RayClusterFields draft cards preview /> }.into_any())}</div>
                <div class="stack">
                    {move || obstacle.get().map(no_forecast)}
                    <div class="stack" class:outdated=is_outdated><ForecastPanel preview action /></div>
                </div>
            </div>
        </DraftForm>
    }
    .into_any()
}

fn no_forecast(problem: Problem) -> AnyView {
    match problem {
        Problem::Invalid(_) => {
            view! { <p class="banner">"The forecast is paused until the marked fields are corrected."</p> }.into_any()
        }
        problem => problem_panel(problem),
    }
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
