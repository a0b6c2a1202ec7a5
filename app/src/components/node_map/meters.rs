//! What is free, as bars and in words.

use berth_model::node_map::{Meter, Meters};
use leptos::prelude::*;

pub fn meters(meters: &Meters) -> AnyView {
    let rows = meters.present().map(|(measure, own)| meter(measure.resource(), own));
    view! { <div class="free-meters">{rows.collect_view()}</div> }.into_any()
}

pub fn meter(resource: &str, meter: Meter) -> AnyView {
    view! {
        <p class="free-meter">
            <svg aria-hidden="true"><rect width=format!("{}%", meter.percent_free()) height="100%" /></svg>
            {format!("{} free", meter.describe(resource))}
        </p>
    }
    .into_any()
}
