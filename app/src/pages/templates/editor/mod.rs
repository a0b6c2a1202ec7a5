//! The one form for a template that is new, edited, duplicated or made from a node pool.

mod amounts;
mod effects;
mod fields;

use axum::http::Method;
use berth_model::{
    access::Ability,
    template::{Start, TemplateEditor, TemplateForm},
};
use leptos::prelude::*;

use super::facts;
use crate::{
    components::{
        PageHeader,
        copy_as::{self, CopyAs, Input},
        draft_form, editor_actions, managed, overwritten, problem_panel, rival,
    },
    forms::{Draft, worth_showing},
    routes::Route,
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn new(visit: Visit) -> Reply {
    let start = match (visit.query("copy"), visit.query("pool")) {
        ("", "") => Start::Blank,
        ("", pool) => Start::Pool(pool.to_owned()),
        (copy, _) => Start::Copy(copy.to_owned()),
    };
    page(visit, start).await
}

pub async fn edit(visit: Visit, name: String) -> Reply {
    page(visit, Start::Edit(name)).await
}

async fn page(visit: Visit, start: Start) -> Reply {
    let Visit { namespace, ns, .. } = &visit;
    let mut posted = visit.draft::<TemplateForm>()?;
    if let Some(draft) = &mut posted
        && draft.intent.submits()
        && draft.note(namespace.save_template(&draft.form).await).is_some()
    {
        let TemplateForm { basis, name, .. } = &draft.form;
        return Page::go(if basis.is_edit() { Route::Template { name } } else { Route::Templates }.url(ns));
    }
    let opened = async { namespace.member().await?.template_editor(&start).await }.await;
    let (draft, editor) = Draft::or_opened(posted, opened, |it| it.form.clone())?;
    let TemplateEditor { choices, broken, manager, users, is_catalog, .. } = editor;
    let preview = namespace.preview_template(&draft.form).await;
    let (form, known, is_edit) = (&draft.form, preview.as_ref().ok(), draft.form.basis.is_edit());

    let errors = draft.errors(known.map(|preview| worth_showing(&preview.errors, &form.name)));
    let edit = known.and_then(|preview| preview.edit.as_ref());
    let details = overwritten(edit.and_then(|edit| edit.diff.clone()));
    let newer = rival("template", &form.basis, edit.map(|edit| edit.revision.as_str()), details);
    let changes = edit.map(|edit| effects::changes(edit.clone(), newer.is_some()));
    let actions =
        editor_actions(Ability::EditTemplates, if is_edit { "Save template" } else { "Create template" }, manager);
    let repair = "What could not be read is blank below. Fill in what was meant, and save.";
    let (templates, template) = (format!("namespaces/{}/templates", urls::escape(ns)), form.draft().0);
    let (method, path) = if is_edit {
        (Method::PUT, format!("{templates}/{}", urls::escape(&template.name)))
    } else {
        (Method::POST, templates)
    };
    let copy = known.map(|preview| CopyAs {
        yaml: Some(preview.yaml.clone()),
        curl: copy_as::curl_json(&visit, method, &path, &template),
        cli: Some(copy_as::command(&["kubectl", "apply", "-n", ns], Input::Text(&preview.yaml))),
    });
    let page = draft_form(view! {
        <PageHeader title=title(&start) actions />
        {draft.problem.clone().map(problem_panel)}
        {newer}
        {broken.map(|broken| facts::broken(broken, repair))}
        {manager.map(|manager| managed(manager, "template", known.map(|preview| preview.yaml.clone())))}
        <div class="split wide">
            <div class="stack">{fields::all(form, &errors, choices, is_catalog)}</div>
            <div class="stack">
                {changes}
                {preview.clone().map_or_else(problem_panel, effects::reach)}
                {is_edit.then(|| facts::users(users))}
                {copy.map(CopyAs::view)}
            </div>
        </div>
    });
    Page::after(draft.problem, page)
}

fn title(start: &Start) -> String {
    match start {
        Start::Blank => "New template".to_owned(),
        Start::Edit(name) => format!("Edit {name}"),
        Start::Copy(name) => format!("Duplicate {name}"),
        Start::Pool(pool) => format!("New template for the pool {pool}"),
    }
}
