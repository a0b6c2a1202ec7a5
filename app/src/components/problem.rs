use berth_model::problem::Problem;
use berth_portal::RequestId;
use leptos::prelude::*;

use super::Title;
use crate::{routes::Route, urls, visit::Visit};

/// Takes the place of a page that cannot be shown.
pub fn problem_page(problem: &Problem, visit: &Visit) -> AnyView {
    provide_context(Title(problem.title().to_owned()));
    let overview =
        Some(Route::Overview.url(&visit.ns)).filter(|overview| !visit.ns.is_empty() && *overview != visit.url());
    let (href, step) = match problem {
        _ if visit.is_widget() => (visit.url(), "Try again"),
        Problem::NotFound(_) | Problem::Invalid(_) => {
            (overview.unwrap_or_else(|| urls::page("/")), "Go to the start page")
        }
        Problem::Forbidden(_) => (urls::page("/"), "Go to the start page"),
        _ => (visit.url(), "Try again"),
    };
    view! {
        <section class="card empty">
            <h1>{problem.title()}</h1>
            <p class="message">{RequestId::cite(problem)}</p>
            <p class="muted">{with_code(problem.next_step())}</p>
            <a class="button" href=href>{step}</a>
        </section>
    }
    .into_any()
}

/// Says why something failed, on a page that stays. Mistakes in a form are left to its fields.
pub fn problem_panel(problem: Problem) -> AnyView {
    let message = (!matches!(problem, Problem::Invalid(_))).then(|| RequestId::cite(&problem));
    view! {
        <section class="card callout bad" role="alert">
            <h2>{problem.title()}</h2>
            {message.map(|message| view! { <p class="message">{message}</p> })}
            <p class="muted">{with_code(problem.next_step())}</p>
        </section>
    }
    .into_any()
}

/// Sets what stands between backticks as code.
fn with_code(text: &'static str) -> Vec<AnyView> {
    let part = |(index, part): (usize, &'static str)| match index % 2 {
        0 => part.into_any(),
        _ => view! { <code>{part}</code> }.into_any(),
    };
    text.split('`').enumerate().map(part).collect()
}
