//! What every editor does around its inputs: previews, buttons and the draft.

mod draft;
mod layout;
mod panel;
mod session;
mod state;

use berth_browser::functions::{Done, Failure, Setback};
use berth_model::form::Form;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use self::{
    draft::DraftPlace,
    layout::{Previewed, Shell},
    session::start,
};
use crate::forms::{Agreement, Outlook, Panels, Preview, Rows};

/// What an editor's server functions need besides its form. Its island calls them, and so does a plain form's post.
pub trait Editor: Clone + Send + Sync + 'static {
    type Form: Form + Rows + Shared;
    type Facts: Default + Shared;

    /// `picked` is the pod set whose forecast to show.
    fn preview(
        self,
        form: Self::Form,
        picked: String,
    ) -> impl Future<Output = Result<Preview<Self::Facts>, Failure>> + Send;

    fn submit(self, form: Self::Form, agreement: Agreement) -> impl Future<Output = Result<Done, Failure>> + Send;

    /// The form with a suggestion's changes made.
    fn apply(self, form: Self::Form, _changes: String) -> impl Future<Output = Result<Self::Form, Failure>> + Send {
        async { Ok(form) }
    }

    /// Fills in what follows from the facts, without changing what the form means.
    fn settle(_form: &mut Self::Form, _facts: &Self::Facts) {}
}

/// What the server and the browser both hold.
pub trait Shared: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {}
impl<T: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static> Shared for T {}

/// What an island starts from.
#[derive(Serialize, Deserialize)]
pub struct Opening<E: Editor> {
    pub editor: E,
    pub form: E::Form,
    pub facts: E::Facts,
    pub setting: Setting,
}

#[derive(Serialize, Deserialize)]
pub struct Setting {
    pub draft: DraftPlace,
    /// Why the person may not submit it.
    pub denial: Option<String>,
    pub picked: String,
    pub outlook: Outlook,
    /// Of the plain form's post that led here.
    pub setback: Option<Setback>,
    /// HTML that never changes: the heading, and what stands above and beside the inputs. Like the panels, it is in the
    /// page already when that is hydrated.
    #[serde(skip)]
    pub fixed: [String; 3],
    #[serde(skip)]
    pub panels: Panels,
}
