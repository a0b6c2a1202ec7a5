//! What Kueue would do with a workload.

use berth_model::forecast::{Answer, FlavorChoice, QueueForecast, SkippedFlavor};
use leptos::prelude::*;

use super::{Tag, Tone, chips};

pub fn queue_forecast(queue: QueueForecast) -> AnyView {
    let QueueForecast { name, cluster_queue, quota, nodes, flavors, checks, tenure, .. } = queue;
    let cluster_queue = (!cluster_queue.is_empty()).then(|| format!("ClusterQueue {cluster_queue}"));
    let flavors = (!flavors.is_empty()).then(|| {
        view! {
            <table>
                <thead><tr><th>"Pod set"</th><th>"Flavor"</th><th>"Skipped"</th></tr></thead>
                <tbody>{flavors.into_iter().map(flavor).collect_view()}</tbody>
            </table>
        }
    });
    view! {
        <section class="card" aria-label="Queue">
            <div>
                <div class="row">
                    <h2>{format!("In the queue {name}")}</h2><small class="end">{cluster_queue}</small>
                </div>
                <small>"Kueue may admit pods that fit no node, so there are two answers."</small>
            </div>
            <div class="answers">{answer("Quota", quota)} {answer("Node fit", nodes)}</div>
            {tenure.map(|tenure| view! { <p>{tenure}</p> })}
            {flavors}
            <p><span class="muted">"Admission checks: "</span>{chips(checks)}</p>
        </section>
    }
    .into_any()
}

fn answer(question: &'static str, Answer { verdict, summary }: Answer) -> AnyView {
    let tone = Tone::from(verdict);
    view! {
        <div class=tone.on("answer") role="group" aria-label=question>
            <div class="row"><h3>{question}</h3><Tag tone text=verdict.to_string() /></div>
            <p>{summary}</p>
        </div>
    }
    .into_any()
}

fn flavor(FlavorChoice { pod_set, resources, flavor, borrows, skipped }: FlavorChoice) -> AnyView {
    let is_awaited = skipped.iter().any(|one| Some(&one.flavor) == flavor.as_ref());
    let remark = match &flavor {
        None => Some((Tone::Bad, "none")),
        Some(_) if is_awaited => Some((Tone::Wait, "once it has quota")),
        Some(_) => borrows.then_some((Tone::Wait, "borrows")),
    };
    let why = |SkippedFlavor { flavor, reason }| {
        view! {
            <p><code>{flavor}</code> " " <span class="muted">{reason}</span></p>
        }
    };
    let none = skipped.is_empty().then(|| view! { <span class="muted">"none"</span> });
    view! {
        <tr>
            <td>{pod_set} <p><small>{resources.join(", ")}</small></p></td>
            <td><b class="unbroken">{flavor}</b> " " {remark.map(|(tone, text)| view! { <Tag tone text /> })}</td>
            <td>{skipped.into_iter().map(why).collect_view()} {none}</td>
        </tr>
    }
    .into_any()
}
