//! The one form for a rule that is new or edited.

mod effects;
mod fields;

use berth_model::{
    access::Ability,
    rule::{RuleEditor, RuleForm},
};
use leptos::prelude::*;

use crate::{
    components::{PageHeader, SpecEditor, draft_form, editor_actions, problem_panel},
    forms::{Draft, worth_showing},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn new(visit: Visit) -> Reply {
    page(visit, None).await
}

pub async fn edit(visit: Visit, name: String) -> Reply {
    page(visit, Some(&name)).await
}

async fn page(visit: Visit, name: Option<&str>) -> Reply {
    let Visit { cluster, ns, .. } = &visit;
    let mut posted = visit.draft::<RuleForm>()?;
    if let Some(draft) = &mut posted
        && draft.intent.submits()
        && draft.note(cluster.save_rule(&draft.form).await).is_some()
    {
        return Page::go(Route::Rules.url(ns));
    }
    let mut editor = async { cluster.rule_reader().await?.rule_editor(name).await }.await;
    if let (Ok(editor), None, false) = (&mut editor, name, visit.query("reserve").is_empty()) {
        editor.form.reserve(visit.query("reserve"), ns);
    }
    let (draft, RuleEditor { choices, manager, checks, .. }) = Draft::or_opened(posted, editor, |it| it.form.clone())?;
    let preview = async { cluster.rule_reader().await?.preview_rule(&draft.form).await }.await;
    let (form, known, is_edit) = (&draft.form, preview.as_ref().ok().map(|it| &it.saving), draft.form.basis.is_edit());

    let errors = draft.errors(known.map(|preview| worth_showing(&preview.errors, &form.name)));
    let shared = SpecEditor { noun: "rule", name: &form.name, basis: &form.basis, manager, preview: known };
    let title = if is_edit { format!("Edit {}", form.name) } else { "New rule".to_owned() };
    let actions = editor_actions(Ability::EditRules, if is_edit { "Save rule" } else { "Create rule" }, manager);
    let page = draft_form(view! {
        <PageHeader title about="A rule holds across the cluster" actions />
        {draft.problem.clone().map(problem_panel)}
        {shared.notices()}
        <div class="split wide">
            <div class="stack">{fields::all(form, &errors, choices, checks)}</div>
            <div class="stack">
                {shared.changes()}
                {preview.clone().map_or_else(problem_panel, effects::reach)}
                {shared.copy(&visit, &form.draft().0)}
            </div>
        </div>
    });
    Page::after(draft.problem, page)
}
