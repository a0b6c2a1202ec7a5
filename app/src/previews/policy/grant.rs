//! What the editor says when it was opened to give the namespace a pool.

use berth_model::pool::PoolGrant;
use leptos::prelude::*;

use crate::{components::pairs, routes::Route};

pub fn notice(ns: &str, PoolGrant { pool, selector, taints, own_taint }: PoolGrant, was_saved: bool) -> AnyView {
    let filled = if taints.is_empty() { "Its label is" } else { "Its label and tolerations are" };
    let state = format!("{filled} filled in. Once you save, what the team launches runs only there.");
    let (taint, step) = match own_taint {
        Some(taint) => (
            taint.to_string(),
            view! { "Only this pool has the taint " <code>{taint.to_string()}</code> "." }.into_any(),
        ),
        None => {
            let taint = format!("dedicated={ns}:NoSchedule");
            let command = format!("kubectl taint nodes --selector {} {taint}", pairs(&selector).join(","));
            let step = view! {
                "The pool first needs a taint of its own: run " <code>{command}</code>
                ", add it to whatever makes the pool's nodes, and tick it below."
            };
            (taint, step.into_any())
        }
    };
    view! {
        <section class="card callout accent" aria-label="Giving a pool">
            <h2>{format!("Giving the pool {pool} to {ns}")}</h2>
            {(!was_saved).then(|| view! { <p>{state}</p> })}
            <p>
                <b>"To keep other teams off it. "</b> {step} {if was_saved { " Next, " } else { " After saving, " }}
                <a class="underlined" href=Route::NewRule.url_with(ns, &[("reserve", &taint)])>
                    "reserve the taint with a rule"
                </a>
                ", so that no other namespace may tolerate it."
            </p>
        </section>
    }
    .into_any()
}
