//! What pages are made of. Each component ends in `into_any`, which keeps types, builds and the wasm small.

mod buttons;
mod fields;
mod forecast;
mod node_map;
mod page;
mod placement;
mod problem;
mod status;
mod template;

pub use self::{
    buttons::{Button, Confirm, PreviewButton, RemoveButton},
    fields::{FieldError, TextField},
    forecast::{ForecastPanel, SuggestionAction},
    node_map::NodeMapView,
    page::{Empty, PageHeader, Time, loaded},
    placement::{datalist, placement_fields},
    problem::{ProblemPage, problem_panel},
    status::{Tag, Tone},
    template::{AvailabilityTag, TemplatePicker, template_size},
};
