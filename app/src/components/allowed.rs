use berth_model::{access::Ability, problem::Problem, views::ClusterInfo};
use leptos::prelude::*;

/// Switches off the controls in it for a person who lacks the ability, and says why. The server decides all the same.
#[component]
pub fn Allowed(to: Ability, children: Children) -> impl IntoView {
    let cluster = use_context::<Resource<Result<ClusterInfo, Problem>>>();
    let reason = move || Some(cluster?.get()?.ok()?.denials.into_iter().find(|denial| denial.ability == to)?.reason);
    let note = move || {
        reason().map(|reason| view! { <small class="denial" role="note" tabindex="0">"why not?" <span class="popover">{reason}</span></small> })
    };
    view! {
        <Transition>
            <fieldset class="allowed" disabled=move || reason().is_some()>{children()} {note}</fieldset>
        </Transition>
    }
    .into_any()
}
