//! A namespace's policy: its form and what its page shows.

mod form;
mod views;

pub use self::{
    form::PolicyForm,
    views::{AnnotationFault, BrokenNamespace, PolicyDetail, PolicyPreview, Stray, TemplateAtRisk},
};
