//! What to know before saving: a malformed annotation, another writer, an owner, and who enforces the policy.

use berth_model::{
    forms::PolicyForm,
    views::{AnnotationFault, Manager, PolicyPreview},
};
use leptos::prelude::*;

use crate::{
    components::Button,
    forms::{Draft, Intent},
};

pub fn faults(faults: Vec<AnnotationFault>) -> Option<AnyView> {
    if faults.is_empty() {
        return None;
    }
    let next_step = if faults.iter().all(|fault| fault.repair.is_some()) {
        view! {
            <div class="row">
                <Button intent=Intent::Submit text="Accept the repair" class="primary" />
                <small>"The fields below hold the repair, and this saves them."</small>
            </div>
        }
        .into_any()
    } else {
        view! { <p>"Fill in the fields below with what was meant. Saving replaces the text above."</p> }.into_any()
    };
    let panel = view! {
        <section class="card callout bad" aria-label="Malformed policy">
            <h2>"This policy cannot be read"</h2>
            <p class="muted">"Until it is repaired, Berth submits nothing to this namespace and no workspace starts in it."</p>
            {faults.into_iter().map(fault).collect_view()}
            {next_step}
        </section>
    };
    Some(panel.into_any())
}

fn fault(fault: AnnotationFault) -> AnyView {
    let (cause, text) = (fault.to_string(), marked(&fault));
    let repair = match fault.repair {
        Some(repair) => view! { <p>"Repaired, it reads:"</p><pre class="listing">{repair}</pre> }.into_any(),
        None => view! { <p>"Berth cannot tell what was meant, so it offers no repair."</p> }.into_any(),
    };
    view! {
        <p><code>{fault.annotation}</code> " " <b>{cause}</b></p>
        <pre class="listing">{text}</pre>
        {repair}
    }
    .into_any()
}

/// The text with line numbers, and a caret under the fault.
fn marked(fault: &AnnotationFault) -> String {
    let lines = fault.text.lines().zip(1_usize..).map(|(line, number)| {
        if number != fault.line {
            return format!("{number:>2}  {line}");
        }
        let before = line.char_indices().take_while(|(at, _)| at + 1 < fault.column);
        let indent: String = before.map(|(_, c)| if c == '\t' { c } else { ' ' }).collect();
        format!("{number:>2}  {line}\n    {indent}^")
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Shows a policy that was saved since the form was opened.
pub fn rival(draft: Draft<PolicyForm>, preview: Memo<Option<PolicyPreview>>) -> AnyView {
    let newer = move || preview.get().filter(|preview| draft.form.with(|form| form.revision != preview.revision));
    let panel = move |PolicyPreview { revision, stored, .. }: PolicyPreview| {
        let is_ticked = draft.form.with_untracked(|form| form.replaces == revision);
        view! {
            <section class="card callout wait" aria-label="Newer policy">
                <h2>"The policy has changed since you opened this page"</h2>
                <p>"It is now: " <code>{stored}</code></p>
                <label class="check">
                    <input type="checkbox" name="replaces" value=revision checked=is_ticked />
                    "Replace it with mine when I save"
                </label>
            </section>
        }
        .into_any()
    };
    // Keyed, so that a tick given to one revision does not pass to the next.
    view! { <For each=newer key=|preview| preview.revision.clone() children=panel /> }.into_any()
}

pub fn managed(manager: Manager, preview: Memo<Option<PolicyPreview>>) -> AnyView {
    let advice = match manager {
        Manager::ArgoCd | Manager::Flux => {
            "Its next sync can undo what you save here. Copy this into the namespace's manifest in Git instead."
        }
        Manager::Helm => "The next upgrade can undo what you save here. Copy this into the chart instead.",
        Manager::Che => {
            "Che overwrites what you save here. Copy this into the CheCluster instead, where it holds for every user."
        }
    };
    let change = Memo::new(move |_| preview.get().and_then(|preview| preview.change).unwrap_or_default());
    view! {
        <section class="card callout wait" aria-label="Owner">
            <h2>{format!("{manager} owns this namespace")}</h2>
            <p class="muted">{advice}</p>
            <pre class="listing whole" tabindex="0">{move || change.get()}</pre>
        </section>
    }
    .into_any()
}

pub fn enforcement() -> AnyView {
    view! {
        <section class="card" aria-label="Enforcement">
            <h2>"Who enforces it"</h2>
            <table>
                <tbody>
                    <tr><td>"Berth"</td><td class="muted">"Every pod of a workload that is submitted through Berth."</td></tr>
                    <tr>
                        <td>"DevWorkspace Operator"</td>
                        <td class="muted">"Where it is installed: the workspace pod, the PVC cleanup job and the async storage server."</td>
                    </tr>
                    <tr><td>"No one"</td><td class="muted">"Any other pod, such as one made with kubectl."</td></tr>
                </tbody>
            </table>
        </section>
    }
    .into_any()
}
