//! Inputs, buttons and tags, which editors and reading pages share.

mod allowed;
mod buttons;
mod field;
mod fields;
mod groups;
mod mirror;
mod mistake;
mod rows;
mod status;
mod template_picker;
mod text_area;

pub(crate) use self::field::field;
pub use self::{
    allowed::unless_denied,
    buttons::{Button, Confirm, PreviewButton},
    field::Field,
    fields::{TextField, datalist, fold, hidden, node_count, select, switch},
    groups::{Card, Fields},
    mirror::holds,
    mistake::Mistake,
    rows::{add_button, keyed, pair_rows, remove_button, rows, text_rows},
    status::{Tag, Tone},
    template_picker::template_picker,
    text_area::{TextArea, manifest_field},
};
