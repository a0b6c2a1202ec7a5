//! What reading pages are made of. Each component ends in `into_any`, which keeps types and builds small.

mod accelerators;
mod banners;
mod call;
mod changes;
mod clusters;
pub mod copy_as;
pub mod finder;
mod forecast;
mod listing;
mod lists;
mod node_map;
mod page;
mod pods;
mod problem;
mod queue;
pub mod receipt;
mod review;
pub mod scale;
pub mod setback;
mod start;
mod template;
pub mod template_facts;
mod webhook;
mod writers;

pub use self::{
    accelerators::accelerator_cards,
    banners::{banner, staleness},
    call::{Call, allowed},
    changes::{effect_tag, node_changes, sample_table, saving_changes, unified_diff},
    clusters::{cluster_section, ranking},
    forecast::{Remedies, forecast_panel, source_tag, sources, suggestion, verdict},
    listing::{Listing, filter, filter_keeping, filter_select, matches, no_match, pager},
    lists::{and_more, bullets, chip_terms, chips, pairs, sample_chips},
    node_map::{NodeMapView, accelerator_meter, meter, nodes_and_pools, state_tag, tile_reasons},
    page::{Age, Empty, ExactTime, PageHeader, Time, Title, heading},
    pods::{event_table, events_panel, page_tabs, phase_tag, pods_row, unavailable, why_link},
    problem::{problem_page, problem_panel},
    start::{start_card, start_lines},
    template::{AvailabilityTag, standing_tag},
    webhook::{SUBMARINER, Webhook},
    writers::{managed, overwritten},
};
pub use crate::controls::{Tag, Tone};
