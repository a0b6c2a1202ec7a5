//! Others who write to what a page edits: a person who saved first, and a tool that owns it.

use berth_model::manager::Manager;
use leptos::prelude::*;

use super::unified_diff;

/// What is to be seen before saving over a newer revision.
pub fn overwritten(diff: Option<String>) -> AnyView {
    view! { <p>"Saving yours would change the newer one like this:"</p> {diff.map(unified_diff)} }.into_any()
}

/// `change` is what to copy into the manager's source.
pub fn managed(manager: Manager, what: &str, change: Option<String>) -> AnyView {
    let advice = match manager {
        Manager::ArgoCd | Manager::Flux => {
            format!("Its next sync can undo what you save here. Copy this into the {what}'s manifest in Git instead.")
        }
        Manager::Helm => "The next upgrade can undo what you save here. Copy this into the chart instead.".to_owned(),
        Manager::Che => {
            "Che overwrites what you save here. Copy this into the CheCluster instead, where it holds for every user."
                .to_owned()
        }
    };
    view! {
        <section class="card callout wait" aria-label="Owner">
            <h2>{format!("{manager} owns this {what}")}</h2>
            <p class="muted">{advice}</p>
            <pre class="listing whole" tabindex="0">{change}</pre>
        </section>
    }
    .into_any()
}
