//! What pages are made of. Each component ends in `into_any`, which keeps types, builds and the wasm small.

mod buttons;
mod changes;
mod fields;
mod forecast;
mod node_map;
mod page;
mod placement;
mod problem;
mod review;
mod status;
mod template;
mod text_area;
mod writers;

pub use self::{
    buttons::{Button, Confirm, PreviewButton, RemoveButton},
    changes::{effect_tag, node_changes, sample_table, unified_diff},
    fields::{FieldError, Fold, TextField, pair_row, switch},
    forecast::{ForecastPanel, SuggestionAction},
    node_map::NodeMapView,
    page::{Empty, PageHeader, Time, loaded},
    placement::{datalist, placement_fields},
    problem::{ProblemPage, problem_panel},
    review::setback,
    status::{Tag, Tone},
    template::{AvailabilityTag, TemplatePicker, standing_tag, template_size},
    text_area::{TextArea, manifest_field},
    writers::{Rival, managed, save_button},
};
