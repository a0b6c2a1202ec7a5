//! The one form for a rule that is new or edited.

mod effects;
mod fields;

use axum::http::Method;
use berth_model::{access::Ability, forms::RuleForm, views::RuleEditor};
use leptos::prelude::*;

use crate::{
    components::{
        PageHeader,
        copy_as::{self, CopyAs, Input},
        draft_form, editor_actions, managed, overwritten, problem_panel, rival, saving_changes,
    },
    forms::{Draft, worth_showing},
    section::Section,
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { session, ns, .. } = &visit;
    let mut posted = visit.draft::<RuleForm>()?;
    if let Some(draft) = &mut posted
        && draft.intent.submits()
        && draft.note(session.save_rule(&draft.form).await).is_some()
    {
        return Page::go(Section::RULES.url(ns));
    }
    let mut editor = session.rule_editor(visit.parameter("name")).await;
    if let (Ok(editor), None, false) = (&mut editor, visit.parameter("name"), visit.query("reserve").is_empty()) {
        editor.form.reserve(visit.query("reserve"), ns);
    }
    let (draft, RuleEditor { choices, manager, checks, .. }) = Draft::or_opened(posted, editor, |it| it.form.clone())?;
    let preview = session.preview_rule(&draft.form).await;
    let (form, known, is_edit) = (&draft.form, preview.as_ref().ok(), draft.form.basis.is_edit());

    let errors = draft.errors(known.map(|preview| worth_showing(&preview.errors, &form.name)));
    let (stored, diff) =
        (known.and_then(|preview| preview.revision.as_deref()), known.and_then(|preview| preview.diff.clone()));
    let (newer, yaml) =
        (rival("rule", &form.basis, stored, overwritten(diff.clone())), known.map(|preview| preview.yaml.clone()));
    let changes = (is_edit && newer.is_none()).then(|| saving_changes(diff));
    let title = if is_edit { format!("Edit {}", form.name) } else { "New rule".to_owned() };
    let actions = editor_actions(Ability::EditRules, if is_edit { "Save rule" } else { "Create rule" }, manager);
    let copy = known.map(|preview| CopyAs {
        yaml: yaml.clone(),
        curl: copy_as::curl_json(
            &visit,
            Method::PUT,
            &format!("rules/{}", urls::escape(form.name.trim())),
            &form.draft().0,
        ),
        cli: Some(copy_as::command(&["kubectl", "apply"], Input::Text(&preview.yaml))),
    });
    let page = draft_form(view! {
        <PageHeader title about="A rule holds across the cluster" actions />
        {draft.problem.clone().map(problem_panel)}
        {newer}
        {manager.map(|manager| managed(manager, "rule", yaml.clone()))}
        <div class="split wide">
            <div class="stack">{fields::all(form, &errors, choices, checks)}</div>
            <div class="stack">
                {(!is_edit && stored.is_some()).then(|| view! { <p class="banner">"Another rule has this name."</p> })}
                {changes}
                {preview.clone().map_or_else(problem_panel, effects::reach)}
                {copy.map(CopyAs::view)}
            </div>
        </div>
    });
    Page::after(draft.problem, page)
}
