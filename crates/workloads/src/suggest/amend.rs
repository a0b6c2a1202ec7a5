//! Making a suggestion's changes in what a person has: a launch form, pasted text, or a copy of a workload.

use berth_model::{
    forecast::{Amendment, Change},
    launch::{LaunchForm, ManifestForm},
    problem::Problem,
};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use super::changes;
use crate::{
    documents,
    json::without_nulls,
    kinds::{self, KindSpec, Role},
    reading::rewrite::rewrite,
    render::{self, Rendered, Treatment},
};

/// Each takes a pass over the workload.
const MOST_CHANGES: usize = 64;

/// A change that the form has an input for is made there, and any other in its manifest's text.
pub fn form(
    mut form: LaunchForm,
    Amendment { workload, changes }: &Amendment,
    snapshot: &Snapshot,
) -> Result<LaunchForm, Problem> {
    check_count(changes)?;
    if let Some(changed) = form.clone().with_changes(changes) {
        return Ok(changed);
    }
    for change in changes {
        form = match (form.clone().with_changes(std::slice::from_ref(change)), form) {
            (Some(changed), _) => changed,
            (None, LaunchForm::Yaml(pasted)) => {
                LaunchForm::Yaml(text(pasted, *workload, change, snapshot).ok_or_else(by_hand)?)
            }
            (None, _) => return Err(by_hand()),
        };
    }
    Ok(form)
}

/// A workload with the changes, and a sentence on each.
pub fn workload(
    kind: &KindSpec,
    mut object: Value,
    changes: &[Change],
    namespace: &str,
    snapshot: &Snapshot,
) -> Result<(Rendered, Vec<String>), Problem> {
    check_count(changes)?;
    let slots = kind.slots(&object, snapshot)?;
    for change in changes.iter().filter(|change| **change != Change::Resize) {
        let outdated = || Problem::Inapplicable("A suggestion no longer suits this workload.".to_owned());
        changes::make(&mut object, kind, &slots, change).ok_or_else(outdated)?;
    }
    let treatment = if changes.contains(&Change::Resize) { Treatment::Resized } else { Treatment::Layered };
    let rendered = render::render(kind, object, namespace, treatment, snapshot)?;
    let sentences = changes.iter().map(|change| changes::describe(change, &rendered, snapshot)).collect();
    Ok((rendered, sentences))
}

fn text(mut form: ManifestForm, workload: usize, change: &Change, snapshot: &Snapshot) -> Option<ManifestForm> {
    let documents = documents::read(&form.manifest).ok()?;
    let mut values: Vec<_> = documents.iter().map(|document| without_nulls(&document.value)).collect();
    // The form's template for every pod set would outrank the new one, so it moves into the text.
    let shared = if let Change::Template { .. } = change { std::mem::take(&mut form.template) } else { String::new() };
    let workloads = values.iter_mut().filter_map(|value| Some((kinds::of(value, snapshot)?, value)));
    for (place, (kind, object)) in workloads.enumerate() {
        let slots = kind.slots(object, snapshot).ok()?;
        for slot in slots.iter().filter(|slot| slot.role != Role::Helper && !shared.is_empty()) {
            render::choose_template(object, slot, &shared);
        }
        if place == workload {
            changes::make(object, &kind, &slots, change)?;
        }
    }
    let manifest = rewrite(&form.manifest, &documents, &values).filter(|text| *text != form.manifest)?;
    Some(ManifestForm { manifest, ..form })
}

fn check_count(changes: &[Change]) -> Result<(), Problem> {
    if changes.len() > MOST_CHANGES {
        return Err(Problem::TooLarge(format!("Berth applies at most {MOST_CHANGES} suggested changes at once.")));
    }
    Ok(())
}

fn by_hand() -> Problem {
    Problem::Inapplicable(
        "Berth cannot make this change without changing more of your text. Make it by hand.".to_owned(),
    )
}
