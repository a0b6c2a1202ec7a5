use berth_model::{forecast::Verdict, notification::Milestone, template::Availability};
use leptos::prelude::*;

/// The colour of a status. It always goes with words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Ok,
    Wait,
    Bad,
    Accent,
    Muted,
}

impl Tone {
    /// `class`, in this tone.
    pub fn on(self, class: &str) -> String {
        let tone = match self {
            Self::Ok => "ok",
            Self::Wait => "wait",
            Self::Bad => "bad",
            Self::Accent => "accent",
            Self::Muted => "neutral",
        };
        format!("{class} {tone}")
    }
}

impl From<Verdict> for Tone {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Fits | Verdict::Scales => Self::Ok,
            Verdict::Preempts | Verdict::Waits | Verdict::Unknown => Self::Wait,
            Verdict::Unschedulable | Verdict::Rejected | Verdict::Conflict => Self::Bad,
        }
    }
}

impl From<Milestone> for Tone {
    fn from(milestone: Milestone) -> Self {
        match milestone {
            Milestone::Started => Self::Ok,
            Milestone::Preempted | Milestone::Stopping => Self::Wait,
            Milestone::Failed => Self::Bad,
        }
    }
}

impl From<&Availability> for Tone {
    fn from(availability: &Availability) -> Self {
        match availability {
            Availability::Room(_) | Availability::Scales(_) => Self::Ok,
            Availability::Full(_) | Availability::Unknown(_) => Self::Wait,
            Availability::Nowhere(_) | Availability::Blocked(_) => Self::Bad,
        }
    }
}

#[component]
pub fn Tag(tone: Tone, #[prop(into)] text: String) -> impl IntoView {
    view! { <span class=tone.on("tag")>{text}</span> }.into_any()
}
