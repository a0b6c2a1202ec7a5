use berth_model::consent::{Consent, Existing};
use serde::{Deserialize, Serialize};

use super::{List, RowEdit};

/// A button of an editor. It is written into the button's value, so that it works without JavaScript too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Press {
    Preview,
    Rows(RowEdit),
    /// Shows the forecast of this pod set.
    Pick(String),
    /// Makes a suggestion's changes, which are JSON.
    Apply(String),
    Submit(Agreement),
}

/// What someone who submits has been shown, and accepts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Agreement {
    #[default]
    Nothing,
    /// That the pods stay pending, or evict others.
    Verdict,
    /// The plan with this digest.
    Plan(String),
}

impl From<Agreement> for Consent {
    /// A page changes nothing that exists without the digest of a plan that it has shown.
    fn from(agreement: Agreement) -> Self {
        let accepts_verdict = agreement == Agreement::Verdict;
        let plan = if let Agreement::Plan(digest) = agreement { Some(digest) } else { None };
        Self { plan, preempts: accepts_verdict, ..Self::up_to(Existing::Ask, accepts_verdict) }
    }
}

impl Press {
    /// The name of every such button.
    pub const NAME: &str = "press";
    pub const SUBMIT: Self = Self::Submit(Agreement::Nothing);

    pub fn value(&self) -> String {
        match self {
            Self::Preview => "preview".to_owned(),
            Self::Rows(RowEdit::Add(list)) => format!("add:{}", list.name()),
            Self::Rows(RowEdit::Remove(list, row)) => format!("remove:{}:{row}", list.name()),
            Self::Pick(pod_set) => format!("pick:{pod_set}"),
            Self::Apply(changes) => format!("apply:{changes}"),
            Self::Submit(Agreement::Nothing) => "submit".to_owned(),
            Self::Submit(Agreement::Verdict) => "submit-anyway".to_owned(),
            Self::Submit(Agreement::Plan(digest)) => format!("confirm:{digest}"),
        }
    }

    /// Anything unknown is a preview, which does no harm.
    pub fn read(value: &str) -> Self {
        Self::known(value).unwrap_or(Self::Preview)
    }

    fn known(value: &str) -> Option<Self> {
        Some(match value.split_once(':').unwrap_or((value, "")) {
            ("add", list) => Self::Rows(RowEdit::Add(List::named(list)?)),
            ("remove", place) => {
                let (list, row) = place.split_once(':')?;
                Self::Rows(RowEdit::Remove(List::named(list)?, row.parse().ok()?))
            }
            ("pick", pod_set) => Self::Pick(pod_set.to_owned()),
            ("apply", changes) => Self::Apply(changes.to_owned()),
            ("submit", _) => Self::SUBMIT,
            ("submit-anyway", _) => Self::Submit(Agreement::Verdict),
            ("confirm", digest) => Self::Submit(Agreement::Plan(digest.to_owned())),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_is_read_back_from_its_button() {
        for press in [
            Press::Preview,
            Press::Rows(RowEdit::Add(List::NodeSelector)),
            Press::Rows(RowEdit::Remove(List::Workers, 12)),
            Press::Pick("a:b".to_owned()),
            Press::Apply(r#"[{"type":"resize"}]"#.to_owned()),
            Press::SUBMIT,
            Press::Submit(Agreement::Verdict),
            Press::Submit(Agreement::Plan("0a1b".to_owned())),
        ] {
            assert_eq!(Press::read(&press.value()), press);
        }
        for unknown in ["", "delete", "add:nothing", "remove:env", "remove:env:-1"] {
            assert_eq!(Press::read(unknown), Press::Preview, "{unknown}");
        }
    }
}
