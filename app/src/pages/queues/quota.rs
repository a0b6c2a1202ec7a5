use berth_model::{node_map::Meter, quantity::Quantity, resources, workload::QuotaRow};
use leptos::prelude::*;

use crate::components::{Tag, Tone, meter};

pub fn table(rows: Vec<QuotaRow>) -> Option<AnyView> {
    let flavors = rows.chunk_by(|a, b| a.flavor == b.flavor);
    let rows: Vec<_> =
        flavors.flat_map(|rows| rows.iter().enumerate()).map(|(index, it)| row(it, index == 0)).collect();
    (!rows.is_empty()).then(|| {
        view! {
            <table class="quota" aria-label="Quota">
                <thead><tr><th>"Flavor"</th><th>"Resource"</th><th>"Its own quota, for all namespaces"</th></tr></thead>
                <tbody>{rows}</tbody>
            </table>
        }
        .into_any()
    })
}

fn row(QuotaRow { flavor, resource, nominal, used, available }: &QuotaRow, is_first: bool) -> AnyView {
    let [in_use, free] = [used, available].map(|amount| resources::describe(resource, *amount));
    let (in_use, flavor) = (if used.is_zero() { "0".to_owned() } else { in_use }, flavor.clone());
    let own = Meter { free: (*nominal - *used).max(Quantity::ZERO), allocatable: *nominal };
    let borrows = (used > nominal).then(|| view! { <Tag tone=Tone::Wait text="borrowing" /> });
    view! {
        <tr>
            <td><b class:visually-hidden=!is_first>{flavor}</b></td>
            <td><code>{resource.clone()}</code></td>
            <td>
                <div class="row">
                    {meter(resource, own)}
                    {borrows}
                    <small class="end">{format!("{in_use} in use, {free} available")}</small>
                </div>
            </td>
        </tr>
    }
    .into_any()
}
