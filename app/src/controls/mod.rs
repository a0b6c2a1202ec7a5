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
    fields::{Entry, TextField, datalist, fold, hidden, input, node_count, select, switch, text},
    groups::{Card, Fields, all, card, side_by_side},
    mirror::holds,
    mistake::Mistake,
    rows::{add_button, keyed, pair_rows, pair_rows_of, remove_button, rows, text_rows},
    status::{Tag, Tone},
    template_picker::template_picker,
    text_area::{TextArea, manifest_field},
};
