//! Why what a page shows may be out of date.

use berth_model::{cluster::ClusterInfo, problem::Problem};
use leptos::prelude::*;

use crate::urls;

pub fn staleness(info: &Result<ClusterInfo, Problem>) -> Option<AnyView> {
    match info {
        Ok(cluster) => cluster.stale.clone().map(|notice| view! { <p class="banner">{notice}</p> }.into_any()),
        Err(problem) => Some(banner(problem)),
    }
}

/// For a page that stays on screen although it cannot be renewed.
pub fn banner(problem: &Problem) -> AnyView {
    if let Problem::SignedOut(_) = problem { signed_out() } else { outdated(problem.to_string()) }
}

fn outdated(why: String) -> AnyView {
    view! { <p class="banner"><b>"What you see may be out of date. "</b>{why}</p> }.into_any()
}

/// For a page that outlasted its login. A new tab leaves what was typed here as it is.
fn signed_out() -> AnyView {
    view! {
        <p class="banner">
            <b>"You are signed out. "</b>
            <a href=urls::home() target="_blank" rel="external noopener">"Sign in again in a new tab"</a>
            ", then carry on here."
        </p>
    }
    .into_any()
}
