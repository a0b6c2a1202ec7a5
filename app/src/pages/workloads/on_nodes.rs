//! What runs on some nodes: the list to work through when a team moves to another pool.

use berth_model::{
    problem::{FieldErrors, Problem},
    words,
    workload::{Occupant, Occupants},
};
use berth_portal::Scope;
use leptos::prelude::*;

use crate::{
    components::{Empty, Listing, PageHeader, filter, unavailable},
    controls::{Field, TextField, datalist},
    routes::Route,
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let (nodes, namespace) = (visit.query("nodes").trim(), visit.query("namespace").trim());
    let pools = visit.namespace.member().await?.node_choices().await?.pools;
    let pools: Vec<_> = pools.into_iter().filter_map(|pool| Some((pool.selector?, pool.nodes))).collect();
    let scope = Scope::of_field(namespace);
    let found = if nodes.is_empty() { None } else { Some(visit.cluster.occupants(nodes, scope).await) };
    let (errors, content) = match found {
        None => (FieldErrors::default(), choices(&visit, &pools)),
        Some(Err(Problem::Invalid(errors))) => (errors, choices(&visit, &pools)),
        Some(Err(problem)) => (FieldErrors::default(), unavailable("those pods", &problem)),
        Some(Ok(occupants)) => (FieldErrors::default(), list(&visit, occupants)),
    };
    let errors = &errors;
    let inputs = view! {
        <TextField field=Field::fixed("nodes", nodes, errors) label="Node label" placeholder="key=value" offers="pools" />
        <TextField field=Field::fixed("namespace", namespace, errors) label="In namespace" placeholder="all of yours" />
    };
    Page::show(view! {
        <PageHeader title="What runs on a pool" about="Or on any nodes that share a label" />
        <div class="on-nodes">{filter(&visit, "Find a workload", inputs)}</div>
        {content}
        {datalist("pools".to_owned(), pools.into_iter().map(|(label, count)| (label, Some(count))).collect())}
    })
}

fn choices(visit: &Visit, pools: &[(String, usize)]) -> AnyView {
    let link = |(label, count): &(String, usize)| {
        view! {
            <a class="button" href=visit.url_with(&[("nodes", label)])>
                {label.clone()} " " <small>{words::count(count, "node")}</small>
            </a>
        }
    };
    view! {
        <section class="card" aria-label="Pools">
            <div><h2>"Choose the nodes"</h2><small>"Pick a pool, or type any node label above."</small></div>
            <div class="row">{pools.iter().map(link).collect_view()}</div>
        </section>
    }
    .into_any()
}

fn list(visit: &Visit, Occupants { nodes, items, is_cut }: Occupants) -> AnyView {
    if nodes == 0 {
        let href = visit.url_with(&[("nodes", "")]);
        return view! {
            <Empty
                title="No node has this label"
                text="Check its spelling. A pool may also have no nodes now."
                step="Choose a pool"
                href
            />
        }
        .into_any();
    }
    let cut = is_cut.then(|| {
        view! {
            <p class="banner" id="cut">
                "There may be more than Berth looked at. Name a namespace to see all of its workloads."
            </p>
        }
    });
    if items.is_empty() {
        let (text, href) =
            ("No pod is on these nodes in the namespaces that were searched.", Route::Workloads.url(&visit.ns));
        return view! { {cut} <Empty title="Nothing of yours runs there" text step="Back to the workloads" href /> }
            .into_any();
    }
    let pods: usize = items.iter().map(|one| one.pods).sum();
    let title = format!(
        "{} with {} on {}",
        words::count(items.len(), "workload"),
        words::count(pods, "pod"),
        words::count(nodes, "node")
    );
    let Listing { items, footer } = Listing::of(visit, items, |one| format!("{} {}", one.namespace, one.workload));
    let table = (!items.is_empty()).then(|| {
        view! {
            <section class="card" aria-label="Workloads on these nodes">
                <div>
                    <h2>{title}</h2>
                    <small>
                        "A new template or policy moves no pod by itself. Review a workload to see what changed, and \
                        to re-apply it."
                    </small>
                </div>
                <table class="stacks roomy">
                    <thead>
                        <tr>
                            <th>"Workload"</th>
                            <th>"Namespace"</th>
                            <th>"Pods there"</th>
                            <th class="number">"Next step"</th>
                        </tr>
                    </thead>
                    <tbody>{items.into_iter().map(row).collect_view()}</tbody>
                </table>
            </section>
        }
    });
    (cut, table, footer).into_any()
}

fn row(Occupant { namespace, workload, pods, nodes }: Occupant) -> AnyView {
    let [own, drift] = ["", "drift"].map(|tab| urls::workload(&namespace, &workload, tab));
    let label = format!("Review {workload} in {namespace}");
    view! {
        <tr>
            <td><a class="target" href=own>{workload.name}</a> " " <small>{workload.kind}</small></td>
            <td data-label="Namespace">{namespace}</td>
            <td>{format!("{} on {nodes}", words::count(pods, "pod"))}</td>
            <td class="step"><a class="target" href=drift aria-label=label>"Review"</a></td>
        </tr>
    }
    .into_any()
}
