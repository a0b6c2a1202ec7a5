//! What saving would do to nodes, templates and running workloads.

use berth_model::{
    policy::{PolicyPreview, Stray, TemplateAtRisk},
    words,
    workload::WorkloadName,
};
use leptos::prelude::*;

use crate::{
    components::{AvailabilityTag, node_changes, nodes_and_pools, sample_table},
    urls,
};

pub fn panels(
    ns: &str,
    PolicyPreview { allowed, nodes, pools, gained, lost, templates, strays, .. }: PolicyPreview,
) -> AnyView {
    view! {
        <section class="card verdict" aria-label="Nodes">
            <div role="status">
                <h2>{format!("Allows {}", nodes_and_pools(allowed, nodes, pools))}</h2>
                <small>
                    "For a pod that has nothing but this policy. A template or a workload may tolerate more taints."
                </small>
            </div>
            {node_changes(gained, lost)}
        </section>
        <section class="card" aria-label="Templates at risk">
            <h2>"Templates that would conflict or fit nowhere"</h2>
            {sample_table(templates, template)}
        </section>
        <section class="card" aria-label="Workloads out of place">
            <div>
                <h2>"Running workloads on nodes that it would not allow"</h2>
                <small>
                    "Saving moves no pod. A workload takes the policy when it is re-applied from its page, or next \
                    submitted."
                </small>
            </div>
            {sample_table(strays, |one| stray(ns, one))}
        </section>
    }
    .into_any()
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

fn stray(ns: &str, Stray { kind, name, pods, nodes }: Stray) -> AnyView {
    let href = urls::workload(ns, &WorkloadName { kind: kind.clone(), name: name.clone() }, "");
    view! {
        <tr>
            <td>{kind} " " <a class="target" href=href>{name}</a></td>
            <td class="muted">{format!("{} on {nodes}", words::count(pods, "pod"))}</td>
        </tr>
    }
    .into_any()
}
