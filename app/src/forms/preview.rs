//! What a server function tells an editor about its form.
//!
//! What is only read, such as a map of nodes, comes as HTML from the components of the reading pages. That keeps those
//! out of the browser's build.

use berth_model::{forecast::Verdict, problem::FieldErrors, template::TemplateChoice};
use serde::{Deserialize, Serialize};

/// `facts` are what one kind of editor shows among its inputs.
#[derive(Default, Serialize, Deserialize)]
pub struct Preview<Facts = ()> {
    pub facts: Facts,
    pub outlook: Outlook,
    pub panels: Panels,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    /// The mistakes that only the server can find.
    pub errors: FieldErrors,
    /// Whether mistakes leave nothing to say about the form. A field with one is never taken for blank.
    pub is_paused: bool,
    /// A revision that someone else has saved since the form was opened.
    pub newer: Option<String>,
    /// An address that opens the form as it is now.
    pub address: Option<String>,
}

/// Each is HTML.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Panels {
    /// Why what Berth knows may be out of date.
    pub staleness: String,
    /// About [`Outlook::newer`].
    pub newer: String,
    /// Above the inputs.
    pub notices: String,
    /// What submitting would do.
    pub effects: String,
    /// Below that, and independent of the form.
    pub aside: String,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LaunchFacts {
    /// Empty if they could not be read.
    pub templates: Vec<TemplateChoice>,
    pub verdict: Option<Verdict>,
    /// For the pod sets of the first workload.
    pub fits: Vec<Fit>,
    pub has_ray: bool,
    /// Of a pasted manifest, if a finding names one.
    pub line_at_fault: Option<usize>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    pub pod_set: String,
    pub verdict: Verdict,
    pub text: String,
}
