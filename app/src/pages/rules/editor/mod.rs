//! The one form for a rule that is new or edited.

mod effects;
mod fields;

use berth_model::{
    access::Ability,
    forms::RuleForm,
    problem::Problem,
    views::{RuleEditor, RulePreview},
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    components::{
        PageHeader, PreviewButton, Rival, loaded, managed, problem_panel, save_button, saving_changes, unified_diff,
    },
    forms::{Draft, DraftForm, Returned, worth_showing},
    server::{ask, open_rule_editor, preview_rule, save_rule},
    urls::Section,
};

/// What the page opens with.
#[derive(Clone, Serialize, Deserialize)]
struct Opening {
    editor: RuleEditor,
    draft: Returned<RuleForm>,
    preview: Result<RulePreview, Problem>,
}

/// Without a `name` the rule is new.
#[component]
pub fn RuleEditorPage(ns: String, name: Option<String>) -> impl IntoView {
    let returned = use_context::<Returned<RuleForm>>();
    loaded(move || open(name.clone(), returned.clone()), move |opening| view! { <Editor ns opening /> }.into_any())
}

async fn open(name: Option<String>, returned: Option<Returned<RuleForm>>) -> Result<Opening, Problem> {
    let editor = ask(open_rule_editor(name)).await;
    let (editor, draft) = match returned {
        // What was typed comes back, whatever else has gone wrong.
        Some(draft) => (editor.unwrap_or_default(), draft),
        None => editor.map(|editor| (editor.clone(), Returned { form: editor.form, problem: None }))?,
    };
    let preview = ask(preview_rule(draft.form.clone())).await;
    Ok(Opening { editor, draft, preview })
}

#[component]
fn Editor(ns: String, opening: Opening) -> impl IntoView {
    let Opening { editor: RuleEditor { choices, manager, checks, .. }, draft, preview } = opening;
    let is_edit = draft.form.basis.is_edit();
    let title = if is_edit { format!("Edit {}", draft.form.name) } else { "New rule".to_owned() };
    let draft = Draft::new(draft);
    let (preview, obstacle) = draft.previews(
        preview,
        |form| ask(preview_rule(form)),
        |preview, form| worth_showing(&preview.errors, &form.name),
    );

    let stored = move || preview.get().and_then(|preview| preview.revision);
    let newer = Memo::new(move |_| stored().filter(|it| draft.form.read().basis.is_behind(it)));
    let replaces = Signal::derive(move || draft.form.read().basis.replaces.clone());
    let diff = move || preview.get().and_then(|preview| preview.diff);
    let yaml = Memo::new(move |_| preview.get().map(|preview| preview.yaml));
    let taken = || view! { <p class="banner">"Another rule has this name."</p> };
    let submit = |form, _| ask(save_rule(form));
    view! {
        <DraftForm draft submit then=Section::Rules.url(&ns)>
            <PageHeader title about="A rule holds across the cluster">
                <PreviewButton text="Update preview" />
                {save_button(Ability::EditRules, if is_edit { "Save rule" } else { "Create rule" }, manager)}
            </PageHeader>
            {move || draft.problem.get().map(problem_panel)}
            <Rival what="rule" newer replaces>
                <p>"Saving yours would change the newer one like this:"</p>
                {move || diff().map(unified_diff)}
            </Rival>
            {manager.map(|manager| managed(manager, "rule", yaml))}
            <div class="split wide">
                <div class="stack">{fields::all(draft, choices, checks)}</div>
                <div class="stack">
                    {move || obstacle.get().map(problem_panel)}
                    {move || (!is_edit && stored().is_some()).then(taken)}
                    <Show when=move || is_edit && newer.read().is_none()>{move || saving_changes(diff())}</Show>
                    {move || preview.get().map(effects::reach)}
                    <details class="card">
                        <summary><h2>"YAML"</h2></summary>
                        <pre tabindex="0">{move || yaml.get().unwrap_or_default()}</pre>
                    </details>
                </div>
            </div>
        </DraftForm>
    }
    .into_any()
}
