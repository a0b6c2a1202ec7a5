//! Templates from a file: an export, or Open Data Hub's hardware profiles.

use berth_model::{
    access::Ability,
    forms::ImportForm,
    problem::{FieldErrors, Problem},
    views::ImportItem,
};
use leptos::prelude::*;

use super::facts;
use crate::{
    components::{
        Allowed, AvailabilityTag, Button, PageHeader, PreviewButton, bullets, effect_tag, loaded, manifest_field,
        problem_panel, setback, unified_diff,
    },
    forms::{Draft, DraftForm, Intent, Returned},
    live,
    server::{ask, import_templates, preview_import},
    urls::Section,
};

type Preview = Result<Vec<ImportItem>, Problem>;

#[component]
pub fn ImportPage(ns: String) -> impl IntoView {
    let ns = StoredValue::new(ns);
    let draft = use_context().unwrap_or(Returned { form: ImportForm::default(), problem: None });
    loaded(
        move || {
            let (ns, draft) = (ns.get_value(), draft.clone());
            async move { Ok((preview(ns, draft.form.clone()).await, draft)) }
        },
        move |(first_preview, draft)| view! { <Importer ns draft first_preview /> }.into_any(),
    )
}

async fn preview(ns: String, form: ImportForm) -> Preview {
    if form.manifest.trim().is_empty() { Ok(Vec::new()) } else { ask(preview_import(ns, form)).await }
}

#[component]
fn Importer(ns: StoredValue<String>, draft: Returned<ImportForm>, first_preview: Preview) -> impl IntoView {
    let (draft, latest) = (Draft::new(draft), RwSignal::new(Ok(Vec::new())));
    let show = move |reply: Preview| {
        draft.mistakes.set(if let Err(Problem::Invalid(errors)) = &reply {
            errors.clone()
        } else {
            FieldErrors::default()
        });
        latest.set(reply);
    };
    show(first_preview);
    live::follow(move || preview(ns.get_value(), draft.form.get()), show);
    let latest = Memo::new(move |_| latest.get());

    let submit = move |form, intent| ask(import_templates(ns.get_value(), form, intent));
    let field =
        move || manifest_field(draft, draft.form.get_untracked().manifest, |_, manifest| ImportForm { manifest });
    view! {
        <DraftForm draft submit then=Section::Templates.url(&ns.get_value())>
            <PageHeader title="Import templates">
                <PreviewButton text="Update preview" />
                {move || (!draft.is_in_review()).then(|| view! { <Allowed to=Ability::EditTemplates><Button intent=Intent::Submit text="Import" class="primary" /></Allowed> })}
            </PageHeader>
            {move || draft.problem.get().map(setback)}
            <div class="split wide" class:when-live=move || draft.is_in_review()>
                <section class="card" aria-label="File">{draft.inputs(field)}</section>
                <div class="stack">{move || outlook(latest.get())}</div>
            </div>
        </DraftForm>
    }
    .into_any()
}

fn outlook(preview: Preview) -> AnyView {
    match preview {
        Ok(items) if items.is_empty() => view! {
            <section class="card empty">
                <h2>"Paste or upload templates"</h2>
                <p class="muted">
                    "Berth reads templates' ConfigMaps and Open Data Hub's hardware profiles. Each is shown here before anything is written."
                </p>
            </section>
        }
        .into_any(),
        Ok(items) => items.into_iter().map(item).collect_view().into_any(),
        Err(Problem::Invalid(_)) => view! { <p class="banner">"There is no preview until the text is corrected."</p> }.into_any(),
        Err(problem) => problem_panel(problem),
    }
}

fn item(ImportItem { template, effect, diff, lost, availability }: ImportItem) -> AnyView {
    let why = availability.why().map(|why| view! { <p class="muted">{why.to_owned()}</p> });
    let name =
        (!template.display_name.is_empty()).then(|| view! { <code class="muted">{template.name.clone()}</code> });
    let lost =
        (!lost.is_empty()).then(|| view! { <div class="banner"><b>"Lost or filled in"</b>{bullets(lost)}</div> });
    view! {
        <section class="card" aria-label=format!("Template {}", template.name)>
            <div class="row">
                <h2 class="large">{template.title().to_owned()}</h2>
                {name}
                {effect_tag(effect)}
                <span class="end"><AvailabilityTag availability /></span>
            </div>
            {why}
            <dl class="facts">{facts::terms(&template)}</dl>
            {lost}
            {diff.map(unified_diff)}
        </section>
    }
    .into_any()
}
