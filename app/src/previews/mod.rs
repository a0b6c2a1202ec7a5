//! What editors show beside their inputs, rendered for the server functions that preview.

pub mod copy;
pub mod import;
pub mod launch;
pub mod policy;
pub mod rule;
pub mod spec;
pub mod template;

use berth_browser::functions::Failure;
use berth_model::{
    form::Form,
    problem::{FieldErrors, Problem},
};
use leptos::prelude::*;

use crate::{
    components::{problem_panel, setback, staleness},
    forms::{Outlook, Panels, Preview},
    visit::Visit,
};

/// Fails while nothing can be previewed, such as after a login has ended.
pub async fn visit(namespace: &str) -> Result<Visit, Failure> {
    let visit = Visit::within(namespace).await.map_err(setback::outdated)?;
    visit.info.clone().map(|_| visit).map_err(setback::outdated)
}

/// `fill` is given what the portal found, unless the form has mistakes or the portal has a problem.
fn assemble<T, Facts: Default>(
    visit: &Visit,
    form: &impl Form,
    found: Result<T, Problem>,
    fill: impl FnOnce(T, &mut Preview<Facts>),
) -> Preview<Facts> {
    let panels = Panels { staleness: staleness(&visit.info).to_html(), ..Panels::default() };
    let mut preview = Preview { panels, ..Preview::default() };
    let paused = |errors| Outlook { errors, is_paused: true, ..Outlook::default() };
    match found {
        // The editor has found these itself, and takes them away as soon as they are corrected.
        _ if !form.mistakes_so_far().is_empty() => preview.outlook = paused(FieldErrors::default()),
        Err(Problem::Invalid(errors)) => preview.outlook = paused(errors),
        Err(problem) => preview.panels.effects = problem_panel(problem).to_html(),
        Ok(found) => fill(found, &mut preview),
    }
    preview
}
