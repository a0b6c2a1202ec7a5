//! The hours of a period, as bars.

use berth_model::{
    usage::{Amounts, Bar, Grain, Span, Usage},
    words,
};
use jiff::Timestamp;
use leptos::prelude::*;

use super::hours;
use crate::visit::Visit;

const MOST_GAPS_LISTED: usize = 3;
const MOST_LABELS: usize = 8;

/// Its name in the address, its title, and its part of some amounts.
type Measure = (&'static str, &'static str, fn(Amounts) -> f64);

const MEASURES: [Measure; 3] =
    [("", "GPU hours", |it| it.gpus), ("cpu", "CPU hours", |it| it.cpus), ("memory", "GiB hours", |it| it.gibibytes)];

pub fn card(visit: &Visit, Usage { series, grain, gaps, from, .. }: &Usage) -> AnyView {
    let (slug, title, of) = MEASURES.into_iter().find(|(slug, ..)| *slug == visit.query("of")).unwrap_or(MEASURES[0]);
    let tabs = MEASURES.map(|(own, title, _)| {
        view! { <a href=visit.url_with(&[("of", own)]) aria-current=(own == slug).then_some("page")>{title}</a> }
    });
    let total = |part: fn(&Bar) -> Amounts| hours(series.iter().map(|bar| of(part(bar))).sum());
    let (held, waited) = (total(|bar| bar.held), total(|bar| bar.waited));
    let top = series.iter().map(|bar| of(bar.held) + of(bar.waited)).fold(0.0, f64::max);
    let is_labelled = |place: usize| (series.len() - 1 - place).is_multiple_of(series.len().div_ceil(MOST_LABELS));
    let bars = series.iter().enumerate().map(|(place, one)| bar(one, *grain, of, top, is_labelled(place)));
    view! {
        <section class="card" aria-label="Chart">
            <div class="row">
                <nav class="tabs" aria-label="Measure">{tabs}</nav>
                <p class="legend end">
                    <span class="held"><b>{held.clone()}</b> " held"</span>
                    <span class="waited"><b>{waited.clone()}</b> " waited for"</span>
                    {(!gaps.is_empty()).then(|| view! { <span class="gap">"gap"</span> })}
                </p>
            </div>
            <div class="chart" role="img" aria-label=format!("{title}: {held} held and {waited} waited for")>
                <small class="top">{(top > 0.0).then(|| hours(top))}</small>
                {bars.collect_view()}
            </div>
            <small>"Times are in UTC. " {about_gaps(gaps, *from)}</small>
        </section>
    }
    .into_any()
}

fn bar(one: &Bar, grain: Grain, of: fn(Amounts) -> f64, top: f64, is_labelled: bool) -> AnyView {
    let (held, waited) = (of(one.held), of(one.waited));
    let percent = |part: f64, whole: f64| format!("{:.2}%", if whole > 0.0 { 100.0 * part / whole } else { 0.0 });
    let length = Span { from: one.start, to: grain.step(one.start, 1) }.length().as_secs_f64();
    // However short it is, a gap shows.
    let gap = (one.gap_seconds > 0).then(|| percent((one.gap_seconds as f64).max(length / 25.0), length));
    let label = one.start.strftime(match grain {
        Grain::Hour => "%H:00",
        Grain::Day => "%b %-d",
        Grain::Month => "%b",
    });
    view! {
        <div title=format!("{label}: {} held, {} waited for", hours(held), hours(waited))>
            <svg>
                {gap.map(|width| view! { <rect class="gap" width=width height="100%"></rect> })}
                <rect class="waited" x="12%" width="76%" height=percent(held + waited, top)></rect>
                <rect class="held" x="12%" width="76%" height=percent(held, top)></rect>
            </svg>
            <small>{is_labelled.then(|| label.to_string())}</small>
        </div>
    }
    .into_any()
}

fn about_gaps(gaps: &[Span], start: Timestamp) -> Option<String> {
    let time = |at: Timestamp| at.strftime("%b %-d, %H:%M").to_string();
    let latest = gaps.iter().rev().map(|gap| match gap.from {
        from if from <= start => format!("before {}", time(gap.to)),
        from => format!("for {} from {}", words::span(gap.length().as_secs()), time(from)),
    });
    gaps.first().map(|_| {
        let when = words::list(latest, MOST_GAPS_LISTED);
        format!("Berth was not watching {when}, so hours may be missing there.")
    })
}
