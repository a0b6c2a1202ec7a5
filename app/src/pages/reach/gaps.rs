//! Hardware that the templates leave unused.

use berth_model::{
    fleet::{Gaps, Stranded, Unreached},
    paging::Sample,
    template::Start,
    words,
};
use leptos::prelude::*;

use crate::{
    components::{Tone, and_more},
    routes::Route,
    urls,
};

pub fn view(ns: &str, Gaps { unreached_nodes, unreached, stranded_gpus, stranded }: Gaps, sees_all: bool) -> AnyView {
    let (none, some) =
        if sees_all { ("no template", "a template") } else { ("none of your templates", "one of your templates") };
    let (title, about) = match unreached_nodes {
        0 => (format!("Every node is reached by {some}"), "Nodes that are cordoned or not ready are left out."),
        nodes => (
            format!("{} that {none} reaches", words::count(nodes, "node")),
            "Their labels, taints or size rule out every template.",
        ),
    };
    let nodes = finding("Unreached nodes", title, about, unreached, |pool| unreached_pool(ns, pool));
    let (title, about) = match stranded_gpus {
        0 => ("No GPU is stranded".to_owned(), "No template is kept from a free GPU by a lack of CPU or memory."),
        gpus => (
            format!("{} stranded", words::count(gpus, "GPU")),
            "Free, but beside too little CPU or memory for any template.",
        ),
    };
    let gpus = finding("Stranded GPUs", title, about, stranded, |node| stranded_node(ns, node));
    view! { <div class="gaps">{nodes} {gpus}</div> }.into_any()
}

fn finding<T>(
    name: &'static str,
    title: String,
    about: &'static str,
    items: Sample<T>,
    row: impl Fn(T) -> AnyView,
) -> AnyView {
    let tone = if items.first.is_empty() { Tone::Ok } else { Tone::Wait };
    let list = (!items.first.is_empty()).then(|| view! { <ul>{items.first.into_iter().map(row).collect_view()}</ul> });
    view! {
        <section class=tone.on("card callout") aria-label=name>
            <h2>{title}</h2>
            <p class="muted">{about}</p>
            {list}
            {and_more(items.more)}
        </section>
    }
    .into_any()
}

fn unreached_pool(ns: &str, Unreached { pool, is_labelled, nodes }: Unreached) -> AnyView {
    let link = |node: &String| view! { <a href=Route::Fleet.url_with(ns, &[("node", node)])>{node.clone()}</a> };
    let fix = urls::template_editor(ns, &Start::Pool(pool.clone()));
    view! {
        <li class="row">
            <a class="name" href=Route::Fleet.url_with(ns, &[("only", &pool)])>{pool.clone()}</a>
            {nodes.first.iter().take(2).map(link).collect_view()}
            {and_more(nodes.total().saturating_sub(2))}
            {is_labelled.then(|| view! { <a class="end" href=fix>"Make a template"</a> })}
        </li>
    }
    .into_any()
}

fn stranded_node(ns: &str, Stranded { node, gpus, lacks, free }: Stranded) -> AnyView {
    view! {
        <li class="row">
            <a class="name" href=Route::Fleet.url_with(ns, &[("node", &node)])>{node.clone()}</a>
            <span>{format!("{} short of {}: {free} free", words::count(gpus, "GPU"), lacks.noun())}</span>
        </li>
    }
    .into_any()
}
