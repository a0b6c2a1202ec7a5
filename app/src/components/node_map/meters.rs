//! What is free, as bars and in words.

use berth_model::{
    accelerator::AcceleratorSupply,
    node_map::{Measure, Meter, Meters},
};
use leptos::prelude::*;

pub fn meters(meters: &Meters, accelerators: &[AcceleratorSupply]) -> AnyView {
    let rest = meters.present().filter(|(measure, _)| *measure != Measure::Gpu || accelerators.is_empty());
    let rows =
        accelerators.iter().map(accelerator_meter).chain(rest.map(|(measure, own)| meter(measure.resource(), own)));
    view! { <div class="free-meters">{rows.collect_view()}</div> }.into_any()
}

pub fn meter(resource: &str, meter: Meter) -> AnyView {
    bar(meter.percent_free(), meter.describe(resource))
}

pub fn accelerator_meter(supply: &AcceleratorSupply) -> AnyView {
    bar(supply.percent_free().into(), format!("{} of {} {}", supply.free, supply.total, supply.model))
}

fn bar(percent: i128, amount: String) -> AnyView {
    view! {
        <p class="free-meter">
            <svg aria-hidden="true"><rect width=format!("{percent}%") height="100%" /></svg>
            {format!("{amount} free")}
        </p>
    }
    .into_any()
}
