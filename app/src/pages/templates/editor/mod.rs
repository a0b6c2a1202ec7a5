//! The one form for a template that is new, edited, duplicated or made from a node pool.

mod amounts;
mod effects;
mod fields;

use berth_model::{
    access::Ability,
    forms::TemplateForm,
    problem::Problem,
    views::{Start, TemplateEditor, TemplatePreview},
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::facts;
use crate::{
    components::{PageHeader, PreviewButton, Rival, loaded, managed, problem_panel, save_button, unified_diff},
    forms::{Draft, DraftForm, Returned, worth_showing},
    server::{ask, open_template_editor, preview_template, save_template},
    urls,
};

/// What the page opens with.
#[derive(Clone, Serialize, Deserialize)]
struct Opening {
    editor: TemplateEditor,
    draft: Returned<TemplateForm>,
    preview: Result<TemplatePreview, Problem>,
}

#[component]
pub fn TemplateEditorPage(ns: String, start: Start) -> impl IntoView {
    let (ns, start) = (StoredValue::new(ns), StoredValue::new(start));
    let returned = use_context::<Returned<TemplateForm>>();
    loaded(
        move || open(ns.get_value(), start.get_value(), returned.clone()),
        move |opening| view! { <Editor ns start=start.get_value() opening /> }.into_any(),
    )
}

async fn open(ns: String, start: Start, returned: Option<Returned<TemplateForm>>) -> Result<Opening, Problem> {
    let editor = ask(open_template_editor(ns.clone(), start)).await;
    let (editor, draft) = match returned {
        // What was typed comes back, whatever else has gone wrong.
        Some(draft) => (editor.unwrap_or_default(), draft),
        None => editor.map(|editor| (editor.clone(), Returned { form: editor.form, problem: None }))?,
    };
    let preview = ask(preview_template(ns, draft.form.clone())).await;
    Ok(Opening { editor, draft, preview })
}

#[component]
fn Editor(ns: StoredValue<String>, start: Start, opening: Opening) -> impl IntoView {
    let Opening { editor, draft, preview: first_preview } = opening;
    let TemplateEditor { choices, broken, manager, users, is_catalog, .. } = editor;
    let (is_edit, then) = (draft.form.basis.is_edit(), urls::saved_template(&ns.get_value(), &draft.form));
    let draft = Draft::new(draft);
    let request = move |form| ask(preview_template(ns.get_value(), form));
    let (preview, obstacle) =
        draft.previews(first_preview, request, |preview, form| worth_showing(&preview.errors, &form.name));

    let edit = Memo::new(move |_| preview.get().and_then(|preview| preview.edit));
    let newer =
        Memo::new(move |_| edit.get().map(|edit| edit.revision).filter(|it| draft.form.read().basis.is_behind(it)));
    let replaces = Signal::derive(move || draft.form.read().basis.replaces.clone());
    let change = Memo::new(move |_| edit.get().and_then(|edit| edit.change));
    let submit = move |form, _| ask(save_template(ns.get_value(), form));
    let repair = "What could not be read is blank below. Fill in what was meant, and save.";
    view! {
        <DraftForm draft submit then>
            <PageHeader title=title(&start)>
                <PreviewButton text=if is_edit { "Update preview" } else { "Update matching nodes" } />
                {save_button(Ability::EditTemplates, if is_edit { "Save template" } else { "Create template" }, manager)}
            </PageHeader>
            {move || draft.problem.get().map(problem_panel)}
            <Rival what="template" newer replaces>
                <p>"Saving yours would change the newer one like this:"</p>
                {move || edit.get().and_then(|edit| edit.diff).map(unified_diff)}
            </Rival>
            {broken.map(|broken| facts::broken(broken, repair))}
            {manager.map(|manager| managed(manager, "template", change))}
            <div class="split wide">
                <div class="stack">{fields::all(draft, choices, is_catalog)}</div>
                <div class="stack">
                    {move || obstacle.get().map(problem_panel)}
                    {move || edit.get().map(|edit| effects::changes(edit, newer.read().is_some()))}
                    {move || preview.get().map(effects::reach)}
                    {is_edit.then(|| facts::users(users))}
                </div>
            </div>
        </DraftForm>
    }
    .into_any()
}

fn title(start: &Start) -> String {
    match start {
        Start::Blank => "New template".to_owned(),
        Start::Edit(name) => format!("Edit {name}"),
        Start::Copy(name) => format!("Duplicate {name}"),
        Start::Pool(pool) => format!("New template for the pool {pool}"),
    }
}
