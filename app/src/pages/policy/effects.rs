//! What saving would do to nodes, templates and running workloads.

use berth_model::{
    views::{PolicyPreview, Sample, Stray, TemplateAtRisk},
    words,
};
use leptos::prelude::*;

use crate::components::{AvailabilityTag, Tag, Tone};

pub fn panels(PolicyPreview { allowed, nodes, gained, lost, templates, strays, .. }: PolicyPreview) -> AnyView {
    let is_same = gained.total() + lost.total() == 0;
    view! {
        <section class="card verdict" aria-label="Nodes">
            <div role="status">
                <h2>{format!("Allows {allowed} of {}", words::count(nodes, "node"))}</h2>
                <small>"For a pod that has nothing but this policy. A template or a workload may tolerate more taints."</small>
            </div>
            {is_same.then(|| view! { <p class="muted">"No node is gained or lost."</p> })}
            {node_names(Tone::Ok, "gained", gained)}
            {node_names(Tone::Bad, "lost", lost)}
        </section>
        <section class="card" aria-label="Templates at risk">
            <h2>"Templates that would conflict or fit nowhere"</h2>
            {table(templates, template)}
        </section>
        <section class="card" aria-label="Workloads out of place">
            <div>
                <h2>"Running workloads on nodes that it would not allow"</h2>
                <small>"Saving moves no pod. A workload takes the policy when it is next submitted."</small>
            </div>
            {table(strays, stray)}
        </section>
    }
    .into_any()
}

fn node_names(tone: Tone, change: &str, names: Sample<String>) -> Option<AnyView> {
    let text = format!("{} {change}", names.total());
    let chips = names.first.iter().map(|name| view! { <code>{name.clone()}</code> }).collect_view();
    let rest = more(names.more);
    (names.total() > 0)
        .then(|| view! { <div class="row"><Tag tone text /><span class="chips">{chips}</span>{rest}</div> }.into_any())
}

fn table<T>(items: Sample<T>, row: fn(T) -> AnyView) -> AnyView {
    if items.total() == 0 {
        return view! { <p class="muted">"None."</p> }.into_any();
    }
    let (rows, rest) = (items.first.into_iter().map(row).collect::<Vec<_>>(), more(items.more));
    view! { <table><tbody>{rows}</tbody></table> {rest} }.into_any()
}

fn more(count: usize) -> Option<AnyView> {
    (count > 0).then(|| view! { <small>{format!("and {count} more")}</small> }.into_any())
}

fn template(TemplateAtRisk { name, availability, already }: TemplateAtRisk) -> AnyView {
    let why = availability.why().map(str::to_owned);
    view! {
        <tr>
            <td class="unbroken"><b>{name}</b></td>
            <td><AvailabilityTag availability /></td>
            <td class="muted">{why} {already.then_some(" It cannot be used today either.")}</td>
        </tr>
    }
    .into_any()
}

fn stray(Stray { kind, name, pods, nodes }: Stray) -> AnyView {
    view! {
        <tr>
            <td>{kind} " " <b>{name}</b></td>
            <td class="muted">{format!("{} on {nodes}", words::count(pods, "pod"))}</td>
        </tr>
    }
    .into_any()
}
