//! What is wrong or waiting. Every line leads to where it is mended.

use berth_model::{
    overview::{Concern, Overview, WaitCause, Waiting, WaitingPods},
    paging::Sample,
    policy::BrokenNamespace,
    pool::UnreadablePool,
    template::Start,
    words,
};
use leptos::prelude::*;

use crate::{
    components::{Tag, Tone, and_more, pods_row},
    routes::Route,
    urls,
};

/// So that a bad day leaves the pools within reach. The rest of a group fold away.
const LINES_SHOWN: usize = 4;

pub fn card(ns: &str, overview: Overview) -> AnyView {
    let pending: usize = overview.waiting.iter().map(|cause| cause.pods).sum();
    let (passing, stuck): (Vec<_>, Vec<_>) = overview.waiting.into_iter().partition(|it| it.cause.may_pass());
    let edit = |it: &Concern| urls::template_editor(&it.namespace, &Start::Edit(it.name.clone()));
    let broken = [
        group(
            ["Broken namespaces", "Their policy cannot be read, so nothing is launched there."],
            "namespace",
            overview.broken_namespaces,
            namespace,
        ),
        group(
            ["Namespaces without a node", "Their policy or a rule selects none, so their pods would wait for ever."],
            "namespace",
            overview.nodeless_namespaces,
            |it| line(Route::Policy.url(&it.name), "See the policy", it),
        ),
        group(
            ["Malformed rules", "They block the launches that they apply to."],
            "rule",
            overview.malformed_rules,
            |it| line(Route::EditRule { name: &it.name }.url(ns), "Repair", it),
        ),
        group(
            ["Refused by a check", "An admission check of their queue said no."],
            "job",
            overview.refused_jobs,
            |it| line(Route::Queues.url(&it.namespace), "See the queue", it),
        ),
    ];
    let unusable = [
        group(
            ["Broken templates", "Nothing can be launched with them."],
            "template",
            overview.broken_templates,
            |it| line(edit(&it), "Repair", it),
        ),
        group(
            ["Templates that fit nowhere", "Their pods would wait for ever."],
            "template",
            overview.unfit_templates,
            |it| line(edit(&it), "Edit", it),
        ),
        group(["Unreadable pools", "Forecasts leave them out."], "pool", overview.unreadable_pools, |it| pool(ns, it)),
    ];
    let queued = (overview.queued_jobs.total() > 0).then(|| {
        let (words, count) =
            (["Waiting for quota", "Kueue has not admitted them."], words::count(overview.queued_jobs.total(), "job"));
        frame(words, Tone::Wait, count, overview.queued_jobs, |it| {
            line(Route::Queues.url(&it.namespace), "See the queue", it)
        })
    });
    let groups = broken.into_iter().flatten().chain(stuck.into_iter().map(waiting));
    let groups: Vec<_> =
        groups.chain(queued).chain(passing.into_iter().map(waiting)).chain(unusable.into_iter().flatten()).collect();

    let head = if groups.is_empty() {
        let title = if overview.omissions.is_empty() {
            "Nothing needs attention"
        } else {
            "Nothing was found that needs attention"
        };
        view! {
            <div class="calm ok" id="calm">
                <h2 class="large">{title}</h2>
                <p class="muted">"Pending pods, waiting or refused jobs, and broken policies or templates would show here."</p>
            </div>
        }
        .into_any()
    } else {
        let pending = (pending > 0).then(|| format!("{} pending", words::count(pending, "pod")));
        view! {
            <div class="row heading"><h2 class="large">"Needs attention"</h2><span class="muted">{pending}</span></div>
        }
        .into_any()
    };
    let omissions = overview.omissions.into_iter().map(|text| view! { <small>{text}</small> }).collect_view();
    view! { <section class="card" aria-label="Needs attention">{head} {groups} {omissions}</section> }.into_any()
}

fn waiting(Waiting { cause, pods, groups }: Waiting) -> AnyView {
    let advice = match cause {
        WaitCause::NoSuchNode => "No node has the labels that they select.",
        WaitCause::Reserved => "The nodes have a taint that the pods do not tolerate.",
        WaitCause::TooLarge => "They would not fit even on an empty node.",
        WaitCause::Cordoned => "Every node that they select is cordoned.",
        WaitCause::Volume => "No node can give them their volumes.",
        WaitCause::Devices => "No node has the devices that they claim.",
        WaitCause::Neighbours => "Affinity, spread or a host port rules out the nodes that have room.",
        WaitCause::NoRoom => "They start when other pods end.",
        WaitCause::Gated => "They start when their scheduling gates are lifted.",
        WaitCause::OtherScheduler => "Berth knows only the default scheduler's rules.",
        WaitCause::Unknown => "It rests on a kind of objects that Berth cannot list.",
        WaitCause::NewNodes => "A pool can grow for them.",
        WaitCause::Placeable => "If this lasts, check that the scheduler runs.",
    };
    let tone = if cause.may_pass() { Tone::Wait } else { Tone::Bad };
    frame([&cause.to_string(), advice], tone, words::count(pods, "pod"), groups, |it| {
        let WaitingPods { namespace, controller, pod, pods, reason, room } = it;
        let room = room.map(|sentence| view! { " " <b>{sentence}</b> });
        pods_row(namespace, controller, pod, pods, (reason, room).into_any(), "See why")
    })
}

fn group<T>(words: [&str; 2], noun: &str, items: Sample<T>, line: impl Fn(T) -> AnyView) -> Option<AnyView> {
    (items.total() > 0).then(|| frame(words, Tone::Bad, words::count(items.total(), noun), items, line))
}

fn frame<T>(
    [title, advice]: [&str; 2],
    tone: Tone,
    count: String,
    items: Sample<T>,
    line: impl Fn(T) -> AnyView,
) -> AnyView {
    let mut lines = items.first.into_iter().map(line);
    let (shown, folded): (Vec<_>, Vec<_>) = (lines.by_ref().take(LINES_SHOWN).collect(), lines.collect());
    let rest = (!folded.is_empty()).then(|| {
        view! {
            <details>
                <summary class="button quiet">
                    <span class="when-closed">"Show more"</span><span class="when-open">"Show fewer"</span>
                </summary>
                <ul>{folded}</ul>
                {and_more(items.more)}
            </details>
        }
    });
    view! {
        <section class=tone.on("findings") aria-label=title.to_owned()>
            <header>
                <h3>{title.to_owned()}</h3> " " <Tag tone text=count /> " " <small>{advice.to_owned()}</small>
            </header>
            <ul>{shown}</ul>
            {rest}
        </section>
    }
    .into_any()
}

fn line(href: String, step: &'static str, Concern { namespace, name, reason }: Concern) -> AnyView {
    view! {
        <li>
            <a class="finding" href=href>
                <span><b>{name}</b> " " <small>{namespace}</small></span> " "
                <span class="reason">{reason}</span> " "
                <span class="step">{step}</span>
            </a>
        </li>
    }
    .into_any()
}

fn namespace(BrokenNamespace { name, faults }: BrokenNamespace) -> AnyView {
    let reason = faults.iter().map(|fault| format!("In {}. {fault}", fault.annotation)).collect::<Vec<_>>().join(". ");
    line(Route::Policy.url(&name), "Repair", Concern { namespace: String::new(), name, reason })
}

fn pool(ns: &str, UnreadablePool { name, cause, .. }: UnreadablePool) -> AnyView {
    let name = name.unwrap_or_else(|| "All of one source".to_owned());
    line(Route::Pools.url(ns), "See the pools", Concern { namespace: String::new(), name, reason: cause })
}
