use berth_model::{
    forms::{Pair, TemplateForm},
    problem::{FieldErrors, Problem},
    views::{NodeChoices, TemplatePreview},
    words,
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::fields::TemplateFields;
use crate::{
    components::{AvailabilityTag, Button, NodeMapView, PageHeader, PreviewButton, loaded, problem_panel},
    forms::{Draft, DraftForm, Intent, Returned},
    live,
    server::{ask, create_template, preview_template, read_node_choices},
    urls::Section,
};

/// What the page opens with.
#[derive(Clone, Serialize, Deserialize)]
struct Opening {
    choices: NodeChoices,
    draft: Returned<TemplateForm>,
    preview: Result<TemplatePreview, Problem>,
}

#[component]
pub fn NewTemplatePage(ns: String) -> impl IntoView {
    let ns = StoredValue::new(ns);
    let returned = use_context::<Returned<TemplateForm>>();
    loaded(move || open(ns.get_value(), returned.clone()), move |opening| view! { <Editor ns opening /> }.into_any())
}

async fn open(ns: String, returned: Option<Returned<TemplateForm>>) -> Result<Opening, Problem> {
    let choices = ask(read_node_choices()).await;
    // What was typed comes back, whatever else has gone wrong.
    if let Some(draft) = returned {
        let preview = ask(preview_template(ns, draft.form.clone())).await;
        return Ok(Opening { choices: choices.unwrap_or_default(), draft, preview });
    }
    let form = TemplateForm {
        cpu: "2".to_owned(),
        memory: "4".to_owned(),
        node_selector: vec![Pair::default()],
        ..TemplateForm::default()
    };
    let preview = ask(preview_template(ns, form.clone())).await?;
    Ok(Opening { choices: choices?, draft: Returned { form, problem: None }, preview: Ok(preview) })
}

#[component]
fn Editor(ns: StoredValue<String>, opening: Opening) -> impl IntoView {
    let Opening { choices, draft, preview: first_preview } = opening;
    let draft = Draft::new(draft);
    let (preview, obstacle) = (RwSignal::new(None), RwSignal::new(None));
    let show = move |reply: Result<TemplatePreview, Problem>| {
        if let Ok(fresh) = &reply {
            draft.mistakes.set(draft.form.with_untracked(|form| worth_showing(&fresh.errors, form)));
        }
        obstacle.set(reply.map(|fresh| preview.set(Some(fresh))).err());
    };
    show(first_preview);
    live::follow(move || ask(preview_template(ns.get_value(), draft.form.get())), show);
    let preview = Memo::new(move |_| preview.get());

    let submit = move |form, _| async move { ask(create_template(ns.get_value(), form)).await.map(drop) };
    view! {
        <DraftForm draft submit then=Section::Templates.url(&ns.get_value())>
            <PageHeader title="New template">
                <PreviewButton text="Update matching nodes" />
                <Button intent=Intent::Submit text="Create template" class="primary" />
            </PageHeader>
            {move || draft.problem.get().map(problem_panel)}
            <div class="split">
                <div class="stack"><TemplateFields draft choices /></div>
                <div class="stack">
                    {move || obstacle.get().map(problem_panel)}
                    {move || preview.get().map(matching_nodes)}
                </div>
            </div>
        </DraftForm>
    }
    .into_any()
}

/// A name that has not been typed yet is no mistake until the form is submitted.
fn worth_showing(errors: &FieldErrors, form: &TemplateForm) -> FieldErrors {
    let mut shown = FieldErrors::default();
    for error in errors.iter().filter(|error| error.field != "name" || !form.name.is_empty()) {
        shown.add(&error.field, &error.message);
    }
    shown
}

fn matching_nodes(TemplatePreview { availability, map, matching, nodes, .. }: TemplatePreview) -> AnyView {
    let why = availability.why().map(str::to_owned);
    view! {
        <section class="card verdict" aria-label="Matching nodes">
            <div class="row" role="status">
                <h2>{format!("Matches {matching} of {}", words::count(nodes, "node"))}</h2>
                <span class="end"><AvailabilityTag availability /></span>
            </div>
            {why.map(|why| view! { <p>{why}</p> })}
            <NodeMapView map />
        </section>
    }
    .into_any()
}
