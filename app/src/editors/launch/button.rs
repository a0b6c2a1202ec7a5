use berth_model::forecast::Verdict;
use leptos::prelude::*;

use crate::{
    controls::{Button, Confirm},
    editors::shell::Shell,
    forms::{Agreement, Press},
};

/// It says what a launch would lead to, and asks first where that does harm.
pub fn launch_button(shell: Shell, forecast: Signal<Option<Verdict>>) -> AnyView {
    let verdict = Memo::new(move |_| shell.refusal().or(forecast.get()));
    (move || for_verdict(verdict.get())).into_any()
}

fn for_verdict(verdict: Option<Verdict>) -> AnyView {
    let button = |text, class| view! { <Button press=Press::SUBMIT text class /> }.into_any();
    let confirm = |question, answer| {
        view! { <Confirm text="Launch…" question answer press=Press::Submit(Agreement::Verdict) /> }.into_any()
    };
    match verdict {
        None | Some(Verdict::Fits | Verdict::Scales | Verdict::Unknown) => button("Launch", "primary"),
        Some(Verdict::Waits) => button("Launch and wait for room", "primary"),
        Some(Verdict::Preempts) => {
            confirm("Pods of a lower priority will be evicted to make room.", "Launch and evict")
        }
        Some(Verdict::Unschedulable) => confirm(
            "Some pods would not fit even on an empty cluster. They will stay pending until the nodes change.",
            "Launch anyway",
        ),
        // A plain form may have been corrected since its forecast, so there the server decides.
        Some(Verdict::Rejected | Verdict::Conflict) => view! {
            <button type="button" class="button primary when-live" disabled>"Launch"</button>
            {button("Launch", "primary when-plain")}
        }
        .into_any(),
    }
}
