//! How Berth's start times have turned out.

use berth_model::{usage::Accuracy, words};
use leptos::prelude::*;

pub fn card(
    Accuracy { started, with_likely, median_error_seconds, within_ten_minutes, with_latest, late }: Accuracy,
) -> AnyView {
    let days = Accuracy::DAYS;
    let about = match started {
        0 => format!("No workload has waited and then started in the last {days} days."),
        _ => format!(
            "Of {} that waited and started in the last {days} days, by what Berth said as each began to wait.",
            words::count(started, "workload")
        ),
    };
    let likely = median_error_seconds.map_or("None had one.".to_owned(), |error| {
        let error = words::span(error);
        format!("{with_likely} had one. The median error is {error}, and {within_ten_minutes} came within 10 minutes.")
    });
    let latest = match with_latest {
        0 => "None had one.".to_owned(),
        _ => format!("{with_latest} had one, and {late} started later."),
    };
    let facts = (started > 0).then(|| {
        view! { <dl class="facts"><dt>"Likely start"</dt><dd>{likely}</dd><dt>"Latest start"</dt><dd>{latest}</dd></dl> }
    });
    view! {
        <section class="card" aria-label="Start times">
            <div><h2>"How good the start times were"</h2><small>{about}</small></div>
            {facts}
        </section>
    }
    .into_any()
}
