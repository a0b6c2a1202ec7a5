//! What pages are made of. Each component ends in `into_any`, which keeps types and builds small.

mod allowed;
mod buttons;
mod changes;
pub mod copy_as;
mod fields;
pub mod finder;
mod forecast;
mod listing;
mod lists;
mod node_map;
mod page;
mod placement;
mod pods;
mod problem;
mod queue;
mod review;
mod spec_editor;
mod status;
mod template;
mod text_area;
mod webhook;
mod writers;

pub use self::{
    allowed::Allowed,
    buttons::{Button, Confirm, PreviewButton, RemoveButton},
    changes::{effect_tag, node_changes, sample_table, saving_changes, unified_diff},
    fields::{FieldError, TextField, fold, pair_row, rows, select, switch},
    forecast::{Applies, forecast_panel, source_tag, sources, verdict},
    listing::{Listing, filter, matches, no_match, pager},
    lists::{and_more, bullets, chip_terms, chips, pairs, sample_chips},
    node_map::{NodeMapView, meter, nodes_and_pools, state_tag, tile_reasons},
    page::{Empty, PageHeader, Time, Title, draft_form},
    placement::{datalist, metadata_fields, node_count, placement_fields},
    pods::{event_table, events_panel, page_tabs, phase_tag, pods_row, unavailable, why_link},
    problem::{problem_page, problem_panel},
    review::{question, setback},
    spec_editor::SpecEditor,
    status::{Tag, Tone},
    template::{AvailabilityTag, standing_tag, template_picker, template_size},
    text_area::{TextArea, manifest_field},
    webhook::{SUBMARINER, Webhook},
    writers::{editor_actions, managed, name_field, overwritten, revision_field, rival},
};
