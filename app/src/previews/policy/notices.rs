//! What to know before saving: a malformed annotation, and who enforces the policy.

use berth_model::{access::Ability, policy::AnnotationFault};
use leptos::prelude::*;

use crate::{components::allowed, controls::Button, forms::Press};

pub fn faults(faults: Vec<AnnotationFault>) -> Option<AnyView> {
    if faults.is_empty() {
        return None;
    }
    let next_step = if faults.iter().all(|fault| fault.repair.is_some()) {
        let accept = view! { <Button press=Press::SUBMIT text="Accept the repair" class="primary" /> };
        view! {
            <div class="row">
                {allowed(Ability::EditPolicy, accept.into_any())}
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
            <p class="muted">
                "Until it is repaired, Berth submits nothing to this namespace and no workspace starts in it."
            </p>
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

pub fn enforcement() -> AnyView {
    view! {
        <section class="card" aria-label="Enforcement">
            <h2>"Who enforces it"</h2>
            <table>
                <tbody>
                    <tr>
                        <td>"Berth"</td>
                        <td class="muted">"Every pod of a workload that is submitted through Berth."</td>
                    </tr>
                    <tr>
                        <td>"DevWorkspace Operator"</td>
                        <td class="muted">
                            "Where it is installed: the workspace pod, the PVC cleanup job and the async storage \
                            server."
                        </td>
                    </tr>
                    <tr>
                        <td>"The webhook"</td>
                        <td class="muted">
                            "Any other pod, such as one made with kubectl, but only while it is set to enforce."
                        </td>
                    </tr>
                </tbody>
            </table>
        </section>
    }
    .into_any()
}
