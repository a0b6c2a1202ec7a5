//! Trying changes to the nodes. The scenario is the query, and nothing is written.

mod outcomes;

use berth_model::{
    cluster::{LabelChoice, NodeChoices},
    fleet::{Scenario, WhatIf},
    problem::Problem,
};
use leptos::prelude::*;

use crate::{
    appearance::Appearance,
    components::PageHeader,
    controls::{Field, TextField, datalist},
    routes::Route,
    visit::{Page, Reply, Visit},
};

const ZONE: &str = "topology.kubernetes.io/zone";
const HOSTNAME: &str = "kubernetes.io/hostname";
const NODES: &str = "nodes";

pub async fn page(visit: Visit) -> Reply {
    let Visit { namespace, ns, .. } = &visit;
    let [cordon, remove, add, count] = ["cordon", "remove", "add", "count"].map(|name| visit.query(name).to_owned());
    let scenario = Scenario { cordon, remove, add, count };
    let member = namespace.member().await?;
    let (choices, answer) = futures::join!(member.node_choices(), member.what_if(scenario.clone()));
    let (choices, errors) = (choices?, answer.as_ref().err().and_then(Problem::mistakes).unwrap_or_default());
    let result = match answer {
        Err(Problem::Invalid(_)) => view! {
            <section class="card empty" id="unclear">
                <h2>"Correct the marked field to see what would happen"</h2>
            </section>
        }
        .into_any(),
        Err(problem) => return Err(problem),
        Ok(answer) if answer == WhatIf::default() => starters(ns, &choices),
        Ok(answer) => outcomes::cards(answer),
    };
    let Scenario { cordon, remove, add, count } = scenario;
    Page::show(view! {
        <PageHeader title="What if" about="Try a change to the nodes. Nothing is written" />
        <div class="split">
            <form class="card" aria-label="Changes" data-filter="">
                <div>
                    <h2>"Changes"</h2>
                    <small>
                        "Name nodes, pools, or all nodes that have a label, as "
                        <code>"key=value"</code>
                        ". Put commas between several."
                    </small>
                </div>
                <TextField
                    field=Field::fixed("remove", remove, &errors)
                    label="Remove"
                    offers=NODES
                    hint="The nodes are gone, and their pods need a place now."
                />
                <TextField
                    field=Field::fixed("cordon", cordon, &errors)
                    label="Cordon"
                    offers=NODES
                    hint="The nodes take no new pods. Running pods stay, and need a place when they next restart."
                />
                <TextField
                    field=Field::fixed("add", add, &errors)
                    label="Add nodes like"
                    offers=NODES
                    hint="With the same labels, taints, size and DaemonSet pods."
                />
                <TextField
                    field=Field::fixed("count", count, &errors)
                    label="How many to add"
                    placeholder="1"
                    numeric=true
                />
                {datalist(NODES.to_owned(), offers(&choices))}
                {Appearance::current().inputs()}
                <button class="button primary when-plain">"Show what would happen"</button>
            </form>
            <div class="stack">{result}</div>
        </div>
    })
}

fn label<'a>(choices: &'a NodeChoices, key: &str) -> Option<&'a LabelChoice> {
    choices.labels.iter().find(|label| label.key == key)
}

/// Each value that some node has, as `key=value`, with the value alone and its number of nodes.
fn values(label: &LabelChoice) -> impl Iterator<Item = (String, &str, usize)> {
    let present = label.values.iter().filter(|(_, nodes)| *nodes > 0);
    present.map(|(value, nodes)| (format!("{}={value}", label.key), value.as_str(), *nodes))
}

/// The same for each pool that has nodes and a label.
fn pools(choices: &NodeChoices) -> impl Iterator<Item = (String, &str, usize)> {
    let present = choices.pools.iter().filter(|pool| pool.nodes > 0);
    present.filter_map(|pool| Some((pool.selector.clone()?, pool.name.as_str(), pool.nodes)))
}

fn offers(choices: &NodeChoices) -> Vec<(String, Option<usize>)> {
    let labels = [ZONE, HOSTNAME].into_iter().filter_map(|key| label(choices, key)).flat_map(values);
    pools(choices).chain(labels).map(|(label, _, nodes)| (label, Some(nodes))).collect()
}

fn starters(ns: &str, choices: &NodeChoices) -> AnyView {
    let (pool, zone) = (pools(choices).next(), label(choices, ZONE).and_then(|zones| values(zones).next()));
    let ideas = [
        ("remove", "Lose the zone", zone),
        ("cordon", "Cordon the pool", pool.clone()),
        ("add", "Add a node to", pool),
    ];
    let link = |(change, text, subject): (&str, &str, Option<(String, &str, usize)>)| {
        let (nodes, value, _) = subject?;
        Some(view! {
            <a class="button" href=Route::WhatIf.url_with(ns, &[(change, &nodes)])>{format!("{text} {value}")}</a>
        })
    };
    view! {
        <section class="card empty" id="starters">
            <h2>"See what a change would do before you make it"</h2>
            <p class="muted">
                "Berth tries it on a copy of the cluster, and shows which workloads would have no place and which \
                pending ones would fit."
            </p>
            <div class="row ideas">{ideas.map(link)}</div>
        </section>
    }
    .into_any()
}
