//! What would become of the pods, the worst first.

use berth_model::{
    fleet::{Affected, Fate, Outcome, WhatIf},
    words,
};
use leptos::prelude::*;

use crate::components::{Tag, Tone, pods_row};

const MOST_LINES: usize = 50;

pub fn cards(answer: WhatIf) -> AnyView {
    let (tone, headline) = headline(&answer);
    let changes = [(answer.removed, "removed"), (answer.cordoned, "cordoned"), (answer.added, "added")];
    let changes = changes
        .into_iter()
        .filter(|(nodes, _)| *nodes > 0)
        .map(|(nodes, how)| format!("{} {how}", words::count(nodes, "node")));
    let changes = format!("With {}. The scheduler may place pods in another order.", words::list(changes, 3));
    let cut = (answer.unjudged > 0).then(|| {
        let text = format!(
            "Berth cannot tell what would become of {}, as when they need a kind that it may not list.",
            words::count(answer.unjudged, "more pod")
        );
        view! { <p class="banner">{text}</p> }
    });
    view! {
        <section class=tone.on("card callout verdict") aria-label="Verdict">
            <div role="status"><h2>{headline}</h2><small>{changes}</small></div>
            {cut}
        </section>
        {(!answer.outcomes.is_empty()).then(|| view! {
            <section class="card fates" aria-label="Pods">
                {answer.outcomes.into_iter().map(outcome).collect_view()}
            </section>
        })}
    }
    .into_any()
}

fn headline(answer: &WhatIf) -> (Tone, String) {
    let pods = |fate| Some(answer.pods(fate)).filter(|pods| *pods > 0);
    let losses = [(Fate::NoPlace, "would have no place"), (Fate::Lost, "would be lost")].into_iter();
    let losses = losses.filter_map(|(fate, told)| Some(format!("{} {told}", words::count(pods(fate)?, "pod"))));
    let losses = losses.reduce(|first, second| format!("{first}, and {second}"));
    let (tone, harm) = match (losses, pods(Fate::NeedsGrowth), pods(Fate::Moves)) {
        (Some(losses), ..) => (Tone::Bad, losses),
        (_, Some(pods), _) => (Tone::Wait, format!("{} would wait for a pool to grow", words::count(pods, "pod"))),
        _ if answer.unjudged > 0 => (Tone::Wait, "No running pod is known to lose its place".to_owned()),
        (.., Some(pods)) => {
            (Tone::Ok, format!("{} would move, and none would be left without a place", words::count(pods, "pod")))
        }
        _ => (Tone::Ok, "No running pod would have to move".to_owned()),
    };
    let gain = pods(Fate::Starts).map(|pods| format!(". {} would fit", words::count(pods, "pending pod")));
    (tone, harm + &gain.unwrap_or_default())
}

fn outcome(Outcome { fate, pods, workloads }: Outcome) -> AnyView {
    let (tone, title) = match fate {
        Fate::NoPlace => (Tone::Bad, "Would have no place"),
        Fate::Lost => (Tone::Bad, "Would be lost"),
        Fate::NeedsGrowth => (Tone::Wait, "Only once a pool grows"),
        Fate::Starts => (Tone::Ok, "Pending, and would fit"),
        Fate::Moves => (Tone::Ok, "Would find another node"),
        Fate::StillWaits => (Tone::Muted, "Would stay pending"),
    };
    let sum = |workloads: &[Affected]| workloads.iter().map(|one| one.pods).sum::<usize>();
    let unlisted = [
        (workloads.get(MOST_LINES..).map_or(0, sum), "of other workloads"),
        (pods.saturating_sub(sum(&workloads)), "in namespaces that you may not read"),
    ];
    let unlisted = unlisted.map(|(pods, whose)| {
        (pods > 0).then(|| view! { <small>{format!("{} {whose}.", words::count(pods, "pod"))}</small> })
    });
    view! {
        <section class=tone.on("findings") aria-label=title>
            <header><h3>{title}</h3> " " <Tag tone text=words::count(pods, "pod") /></header>
            <ul>{workloads.into_iter().take(MOST_LINES).map(|one| line(fate, one)).collect_view()}</ul>
            {unlisted}
        </section>
    }
    .into_any()
}

fn line(fate: Fate, Affected { namespace, controller, pod, pods, at_restart, reason }: Affected) -> AnyView {
    let is_running = !matches!(fate, Fate::Starts | Fate::StillWaits);
    let restart = at_restart.then_some(match controller {
        Some(_) => " It runs on until it next restarts.",
        None => " It runs on until its node is drained.",
    });
    let alone = (is_running && controller.is_none())
        .then(|| view! { " " <small>"Someone would have to start it again: it has no controller."</small> });
    pods_row(namespace, controller, pod, pods, (reason, restart, alone).into_any(), "Open")
}
