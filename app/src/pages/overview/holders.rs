//! The teams that hold most GPUs.

use berth_model::{
    usage::{Holding, Usage},
    words,
};
use itertools::Itertools;
use leptos::prelude::*;

use crate::{
    pages::usage::{cost, hours},
    routes::Route,
    visit::Visit,
};

const MOST_TEAMS: usize = 5;

/// `None` if no one holds or waits for any, or if the visitor may not know.
pub async fn card(visit: &Visit) -> Option<AnyView> {
    let (holdings, usage) = visit.namespace.usage_reader().await.ok()?.glance().await?;
    let sum = |own: &[&Holding], part: fn(&Holding) -> f64| own.iter().map(|one| part(one)).sum::<f64>();
    let teams = holdings.iter().into_group_map_by(|one| &*one.namespace).into_iter();
    let teams = teams.map(|(name, own)| (name, [sum(&own, |it| it.held), sum(&own, |it| it.waiting)], own));
    let teams = teams.sorted_by(|a, b| b.1[0].total_cmp(&a.1[0]).then(a.0.cmp(b.0))).take(MOST_TEAMS).collect_vec();
    let most = teams.iter().map(|(_, [held, waiting], _)| held + waiting).reduce(f64::max)?;
    let rows = teams.into_iter().map(|(name, gpus, own)| row(name, gpus.map(|gpus| 100.0 * gpus / most), &own, &usage));
    let card = view! {
        <section class="card" aria-label="Who holds the GPUs">
            <div class="row heading">
                <h2 class="large">"Who holds the GPUs"</h2>
                <a class="target" href=Route::Usage.url(&visit.ns)>"See all"</a>
                <p class="legend end"><span class="held">"held"</span><span class="waited">"waiting"</span></p>
            </div>
            <table class="stacks holders">
                <thead>
                    <tr>
                        <th>"Namespace"</th><th><span class="visually-hidden">"Share"</span></th><th>"Now"</th>
                        <th class="number">"GPU hours, last 7 days"</th>
                        {usage.currency.is_some().then(|| view! { <th class="number">"Their cost"</th> })}
                    </tr>
                </thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
        </section>
    };
    Some(card.into_any())
}

fn row(namespace: &str, [held, waiting]: [f64; 2], own: &[&Holding], usage: &Usage) -> AnyView {
    let models = own.iter().filter(|one| one.held > 0.0).map(|one| (&one.model, one.held)).into_grouping_map().sum();
    let models = models.into_iter().sorted_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
    let now = words::list(models.map(|(model, gpus)| format!("{gpus} × {model}")), 2);
    let waits = Some(own.iter().map(|one| one.waiting).sum::<f64>()).filter(|gpus| *gpus > 0.0);
    let past = usage.items.iter().filter(|row| row.namespace == namespace && row.model.is_some()).collect_vec();
    let (whole, known) = (past.iter().map(|row| row.cost).sum(), past.iter().filter_map(|row| row.known_cost).sum());
    let cost = usage.currency.as_deref().map(|currency| cost(whole, Some(known), Some(currency)));
    view! {
        <tr>
            <td><b>{namespace.to_owned()}</b></td>
            <td class="share">
                <svg aria-hidden="true">
                    <rect class="waited" width=format!("{:.1}%", held + waiting) height="100%"></rect>
                    <rect class="held" width=format!("{held:.1}%") height="100%"></rect>
                </svg>
            </td>
            <td>{now} " " <small class="unbroken">{waits.map(|gpus| format!("waits for {gpus}"))}</small></td>
            <td class="number" data-label="GPU hours, last 7 days">{hours(past.iter().map(|row| row.gpu_hours).sum())}</td>
            {cost.map(|cost| view! { <td class="number" data-label="Their cost">{cost}</td> })}
        </tr>
    }
    .into_any()
}
