//! What each pool has free, and the ways to use it.

use berth_model::{
    accelerator::AcceleratorSupply,
    node_map::{Measure, Meter},
    overview::{PoolCapacity, PoolGrowth},
    quantity::Quantity,
    resources::{CPU, MEMORY},
    template::Start,
    words,
};
use leptos::prelude::*;

use crate::{
    components::{Empty, Listing, Tag, Tone, pairs},
    routes::Route,
    urls,
    visit::Visit,
};

pub fn card(visit: &Visit, pools: Vec<PoolCapacity>, may_give: bool) -> AnyView {
    if pools.is_empty() {
        let text = "When nodes join, what they have free shows here. If an autoscaler adds them, declare its pools.";
        return view! {
            <Empty title="The cluster has no nodes" text step="See the pools" href=Route::Pools.url(&visit.ns) />
        }
        .into_any();
    }
    let has_gpus = pools.iter().any(|pool| !pool.accelerators.is_empty());
    let [cores, gibibytes] = [Measure::Cpu, Measure::Memory]
        .map(|measure| whole(measure.resource(), pools.iter().map(|pool| pool.meters.of(measure).free).sum()));
    let totals = format!("{cores} CPU · {gibibytes} GiB");
    let Listing { items, footer } = Listing::of(visit, pools, |pool| pool.name.clone());
    let rows = items.into_iter().map(|pool| row(&visit.ns, pool, has_gpus, may_give)).collect_view();
    view! {
        <section class="card" aria-label="Free capacity">
            <div class="row heading"><h2 class="large">"Free capacity"</h2><span class="muted">{totals}</span></div>
            <table class="capacity">
                <thead>
                    <tr>
                        <th>"Pool"</th>
                        {has_gpus.then(|| view! { <th>"GPUs free"</th> })}
                        <th>"CPU free"</th>
                        <th>"GiB of memory free"</th>
                        <th><span class="visually-hidden">"Actions"</span></th>
                    </tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
            {footer}
        </section>
    }
    .into_any()
}

fn row(ns: &str, pool: PoolCapacity, shows_gpus: bool, may_give: bool) -> AnyView {
    let PoolCapacity { name, selector, nodes, cordoned, down, meters, accelerators, growth, template, .. } = pool;
    let is_pool = !selector.is_empty();
    let map = if nodes == 0 { Route::Pools.url(ns) } else { Route::Fleet.url_with(ns, &[("only", &name)]) };
    let closed = [(cordoned, "cordoned"), (down, "not ready")].into_iter().filter(|(nodes, _)| *nodes > 0);
    let size = closed.fold(words::count(nodes, "node"), |size, (nodes, why)| format!("{size}, {nodes} {why}"));
    let growth = growth.map(|growth| {
        let tone = if matches!(growth, PoolGrowth::Open { .. }) { Tone::Accent } else { Tone::Wait };
        view! { <Tag tone text=growth.to_string() /> }
    });
    let link = |class: &'static str, text: &'static str, href: String| {
        view! { <a class=class href=href>{text} <span class="visually-hidden">{format!(": {name}")}</span></a> }
    };
    let launch = match template {
        Some(template) => link("button", "Launch here", urls::launch_with(ns, &template)),
        None => link("button", "New template", urls::template_editor(ns, &Start::Pool(name.clone()))),
    };
    let give =
        (may_give && is_pool).then(|| link("button quiet", "Give to a team", Route::GivePool { name: &name }.url(ns)));
    let lose = pairs(&selector)
        .pop()
        .filter(|_| nodes > 0)
        .map(|label| link("button quiet", "What if", Route::WhatIf.url_with(ns, &[("remove", &label)])));
    let gpus = match &accelerators[..] {
        [] => shows_gpus.then(|| view! { <td class="lacking"></td> }).into_any(),
        some => view! { <td data-label="GPUs">{some.iter().map(model).collect_view()}</td> }.into_any(),
    };
    view! {
        <tr id=format!("pool-{}{}", urls::escape(&name), urls::cluster_suffix())>
            <th scope="row"><a href=map>{name.clone()}</a> " " <small>{size}</small> " " {growth}</th>
            {gpus}
            {amount("CPU", CPU, meters.cpu)}
            {amount("GiB", MEMORY, meters.memory)}
            <td class="actions">{lose} {give} {launch}</td>
        </tr>
    }
    .into_any()
}

fn model(AcceleratorSupply { model, free, total, .. }: &AcceleratorSupply) -> AnyView {
    match total {
        0 => view! { <p><small>{format!("{model}: none now")}</small></p> }.into_any(),
        _ => view! { <p><b>{*free}</b> <small>{format!(" of {total} ")}</small> {model.clone()}</p> }.into_any(),
    }
}

fn amount(label: &'static str, resource: &str, meter: Meter) -> AnyView {
    let Meter { free, allocatable } = meter;
    if allocatable.is_zero() {
        return view! { <td data-label=label><small>"none now"</small></td> }.into_any();
    }
    let share = format!("{}%", meter.percent_free());
    view! {
        <td data-label=label>
            <b>{whole(resource, free)}</b>
            <small>{format!(" of {}", whole(resource, allocatable))}</small>
            <svg class="meter" aria-hidden="true"><rect width=share height="100%" rx="2"></rect></svg>
        </td>
    }
    .into_any()
}

/// Rounded down to cores, GiB or devices, so that it promises nothing that is not there.
fn whole(resource: &str, amount: Quantity) -> u32 {
    amount.holds(if resource == MEMORY { Quantity::mebibytes(1024) } else { Quantity::units(1) }).unwrap_or_default()
}
