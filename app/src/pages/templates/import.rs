//! Templates from a file: an export, or Open Data Hub's hardware profiles.

use axum::http::Method;
use berth_model::{
    access::Ability,
    problem::Problem,
    template::{ImportForm, ImportItem},
};
use leptos::prelude::*;

use super::facts;
use crate::{
    components::{
        Allowed, AvailabilityTag, Button, PageHeader, PreviewButton, bullets,
        copy_as::{self, CopyAs, Input},
        draft_form, effect_tag, manifest_field, problem_panel, setback, unified_diff,
    },
    forms::{Draft, Intent},
    routes::Route,
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { namespace, ns, .. } = &visit;
    let mut posted = visit.posted::<ImportForm>()?;
    if let Some(draft) = &mut posted
        && draft.intent.submits()
        && draft.note(namespace.import_templates(&draft.form.manifest, &visit.consent()).await).is_some()
    {
        return Page::go(Route::Templates.url(ns));
    }
    let (draft, ()) = Draft::or_opened(posted, visit.info.clone().map(drop), |()| ImportForm::default())?;
    let text = draft.form.manifest.clone();
    let preview = if text.trim().is_empty() {
        Ok(Vec::new())
    } else {
        async { namespace.member().await?.preview_import(&text).await }.await
    };
    let (errors, is_in_review) =
        (draft.errors(preview.as_ref().err().and_then(Problem::mistakes)), draft.is_in_review());
    let import = || {
        view! {
            <Allowed to=Ability::EditTemplates><Button intent=Intent::Submit text="Import" class="primary" /></Allowed>
        }
    };
    let actions = view! { <PreviewButton text="Update preview" /> {(!is_in_review).then(import)} }.into_any();
    let path = format!("namespaces/{}/template-import", urls::escape(ns));
    let copy = CopyAs {
        yaml: None,
        curl: copy_as::curl(&visit, Method::POST, &path, Input::File("templates.yaml")),
        cli: None,
    };
    let page = draft_form(view! {
        <PageHeader title="Import templates" actions />
        {draft.problem.clone().map(setback)}
        <div class="split wide" class:when-live=is_in_review>
            <section class="card" aria-label="File">{manifest_field(text, &errors)}</section>
            <div class="stack">{outlook(preview)} {copy.view()}</div>
        </div>
    });
    Page::after(draft.problem, page)
}

fn outlook(preview: Result<Vec<ImportItem>, Problem>) -> AnyView {
    match preview {
        Ok(items) if items.is_empty() => view! {
            <section class="card empty">
                <h2>"Paste or upload templates"</h2>
                <p class="muted">
                    "Berth reads templates' ConfigMaps and Open Data Hub's hardware profiles. Each is shown here \
                    before anything is written."
                </p>
            </section>
        }
        .into_any(),
        Ok(items) => items.into_iter().map(item).collect_view().into_any(),
        Err(Problem::Invalid(_)) => view! {
            <p class="banner">"There is no preview until the text is corrected."</p>
        }
        .into_any(),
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
