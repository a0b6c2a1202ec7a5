//! The first steps of an admin.

use berth_model::overview::Setup;
use leptos::prelude::*;

use crate::{
    components::{Tag, Tone},
    routes::Route,
};

/// It goes once the cluster has a template that is in use: someone has launched, or a team has its nodes.
pub fn card(ns: &str, Setup { has_template, has_placement, has_launched }: Setup) -> Option<AnyView> {
    let steps = [
        (
            has_template,
            "Publish templates",
            "Berth proposes one for each GPU model, and a few CPU sizes.",
            Route::Proposals.url(ns),
        ),
        (
            has_launched,
            "Launch a job",
            "You see where it will run before you do.",
            Route::Launch.url_with(ns, &[("kind", "job")]),
        ),
        (has_placement, "Give a team its nodes", "Skip this if all teams share all nodes.", Route::Policy.url(ns)),
    ];
    let step = |(is_done, title, about, href): (bool, &'static str, &'static str, String)| {
        let (tone, text) = if is_done { (Tone::Ok, "done") } else { (Tone::Muted, "to do") };
        view! { <li class="row"><Tag tone text /> <a class="target" href=href>{title}</a> <small>{about}</small></li> }
    };
    (!has_template || !(has_launched || has_placement)).then(|| {
        view! {
            <section class="card callout accent" aria-label="Set up Berth">
                <h2 class="large">"Set up Berth"</h2>
                <ul class="stack">{steps.map(step)}</ul>
                <p class="muted">
                    "To let people in, bind the role " <code>"berth-user"</code> " to them in their team's namespace."
                </p>
            </section>
        }
        .into_any()
    })
}
