//! Prefers the nodes with the fewest `PreferNoSchedule` taints that the pod does not tolerate.

use super::{Fixed, MAX_SCORE, Plugin, share};
use crate::filters::Case;

pub(super) fn plugin<'a>(case: &Case<'a>) -> Option<Box<dyn Plugin + 'a>> {
    let tolerations = &case.pod().spec.tolerations;
    let soft = case.nodes().taints.iter().filter(|(taint, _)| !taint.effect.refuses_pods());
    let intolerable = soft.filter(|(taint, _)| !tolerations.iter().any(|one| one.tolerates(taint)));
    Fixed::summing(case, intolerable.map(|(_, nodes)| (nodes.iter(), 1)), |raw, most| MAX_SCORE - share(raw, most))
}
