use berth_model::problem::{FieldErrors, Problem};

use super::Intent;

/// A form while it is being filled in.
pub struct Draft<F> {
    pub form: F,
    pub intent: Intent,
    /// Why the intent was not carried out.
    pub problem: Option<Problem>,
}

impl<F> Draft<F> {
    /// The posted form, or else the one that the page opens with. What was typed comes back whatever has gone wrong.
    pub fn or_opened<E: Default>(
        posted: Option<Self>,
        opened: Result<E, Problem>,
        form: fn(&E) -> F,
    ) -> Result<(Self, E), Problem> {
        match posted {
            Some(draft) => Ok((draft, opened.unwrap_or_default())),
            None => opened.map(|opened| (Self::new(form(&opened)), opened)),
        }
    }

    pub fn new(form: F) -> Self {
        Self { form, intent: Intent::Preview, problem: None }
    }

    /// Passes a success on, and keeps a failure to show.
    pub fn note<T>(&mut self, outcome: Result<T, Problem>) -> Option<T> {
        outcome.map_err(|problem| self.problem = Some(problem)).ok()
    }

    /// What to show at the fields: the submission's mistakes, or else the preview's.
    pub fn errors(&self, previewed: Option<FieldErrors>) -> FieldErrors {
        match &self.problem {
            Some(Problem::Invalid(errors)) => errors.clone(),
            _ => previewed.unwrap_or_default(),
        }
    }

    /// Whether changes wait to be confirmed. A plain page cannot withdraw them when an input changes, so there they
    /// take the inputs' place.
    pub fn is_in_review(&self) -> bool {
        self.problem.as_ref().and_then(Problem::plan).is_some()
    }
}

/// A name that has not been typed yet is no mistake until the form is submitted.
pub fn worth_showing(errors: &FieldErrors, name: &str) -> FieldErrors {
    let mut shown = FieldErrors::default();
    for error in errors.iter().filter(|error| error.field != "name" || !name.is_empty()) {
        shown.add(&error.field, &error.message);
    }
    shown
}
