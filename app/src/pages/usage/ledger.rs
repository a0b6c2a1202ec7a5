//! The hours of a period, by namespace, owner and model.

use berth_model::usage::UsageRow;
use leptos::prelude::*;

use super::{cost, hours, owner};
use crate::{
    components::{Listing, filter},
    visit::Visit,
};

const NO_GPU: &str = "No GPU";

pub fn card(visit: &Visit, rows: Vec<UsageRow>, currency: Option<&str>) -> AnyView {
    let kept =
        ["period", "of"].map(|name| view! { <input type="hidden" name=name value=visit.query(name).to_owned() /> });
    let search = if rows.is_empty() {
        view! { <p class="muted">"Nothing has been held or waited for in this time."</p> }.into_any()
    } else {
        filter(visit, "Find a namespace, owner or model", kept)
    };
    let Listing { items, footer } = Listing::of(visit, rows, |UsageRow { namespace, owner, model, .. }| {
        format!("{namespace} {} {}", owner.as_deref().unwrap_or_default(), model.as_deref().unwrap_or(NO_GPU))
    });
    let table = table(items, currency);
    let unpriced =
        currency.is_none().then(|| view! { <small>"Costs show once an admin has declared a PriceList."</small> });
    view! { <section class="card" aria-label="Ledger"><h2>"Hours and cost"</h2>{search} {table} {footer} {unpriced}</section> }
        .into_any()
}

/// `None` without rows.
pub fn table(rows: Vec<UsageRow>, currency: Option<&str>) -> Option<AnyView> {
    rows.first()?;
    let headings = ["GPU hours", "Waited for", "CPU hours", "GiB hours", "Cost"]
        .map(|title| view! { <th class="number">{title}</th> });
    let table = view! {
        <table class="stacks usage">
            <thead><tr><th>"Namespace"</th><th>"Owner"</th><th>"Model"</th>{headings}</tr></thead>
            <tbody>{rows.into_iter().map(|one| row(one, currency)).collect_view()}</tbody>
        </table>
    };
    Some(table.into_any())
}

fn row(row: UsageRow, currency: Option<&str>) -> AnyView {
    let cells = [
        ("GPU hours", row.gpu_hours),
        ("GPU hours waited for", row.waited_gpu_hours),
        ("CPU hours", row.cpu_hours),
        ("GiB hours", row.memory_hours),
    ];
    view! {
        <tr>
            <td><b>{row.namespace}</b></td>
            {owner(row.owner)}
            <td>{row.model.unwrap_or_else(|| NO_GPU.to_owned())}</td>
            {cells.map(|(label, amount)| view! { <td class="number" data-label=label>{hours(amount)}</td> })}
            <td class="number" data-label="Cost">{cost(row.cost, row.known_cost, currency)}</td>
        </tr>
    }
    .into_any()
}
