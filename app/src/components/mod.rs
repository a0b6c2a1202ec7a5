//! What pages are made of. Each component ends in `into_any`, which keeps types, builds and the wasm small.

mod allowed;
mod buttons;
mod changes;
mod fields;
mod forecast;
mod lists;
mod namespace_picker;
mod node_map;
mod page;
mod placement;
mod problem;
mod queue;
mod review;
mod status;
mod template;
mod text_area;
mod webhook;
mod writers;

pub use self::{
    allowed::Allowed,
    buttons::{Button, Confirm, PreviewButton, RemoveButton},
    changes::{effect_tag, node_changes, sample_table, saving_changes, unified_diff},
    fields::{FieldError, Fold, TextField, pair_row, switch},
    forecast::{ForecastPanel, SuggestionAction, source_tag},
    lists::{and_more, bullets, chip_terms, chips, pairs, sample_chips},
    namespace_picker::NamespacePicker,
    node_map::{NodeMapView, nodes_and_pools},
    page::{Empty, PageHeader, Time, loaded},
    placement::{datalist, metadata_fields, node_count, placement_fields},
    problem::{ProblemPage, problem_panel},
    review::setback,
    status::{Tag, Tone},
    template::{AvailabilityTag, TemplatePicker, standing_tag, template_size},
    text_area::{TextArea, manifest_field},
    webhook::{SUBMARINER, Webhook},
    writers::{Rival, managed, name_field, revision_field, save_button},
};
