//! A verdict as a headline.

use super::{Code, Finding, PodSetForecast, ScaleUp, Verdict};

/// It does not promise a start that something else has to allow. `findings` are the errors and the warnings.
pub fn summarize(verdict: Verdict, pod_sets: &[PodSetForecast], scale_up: &[ScaleUp], findings: &[&Finding]) -> String {
    let has = |code| findings.iter().any(|finding| finding.code == code);
    match verdict {
        Verdict::Conflict if has(Code::TemplateNotFound) => return "Its template was not found".to_owned(),
        Verdict::Conflict if has(Code::TemplateDisabled) => return "Its template is disabled".to_owned(),
        Verdict::Unschedulable if has(Code::RolloutStalls) => return "The rollout would never finish".to_owned(),
        Verdict::Waits if has(Code::RolloutStalls) => return "The rollout would wait for room".to_owned(),
        Verdict::Unknown if has(Code::Dispatched) => return "MultiKueue would send it to another cluster".to_owned(),
        Verdict::Rejected if has(Code::InvalidSpec) => return "Its operator would make no pods for it".to_owned(),
        _ => {}
    }
    let condition = findings.iter().find_map(|finding| match finding.code {
        Code::SchedulingGates => Some("It is held by scheduling gates. Without them"),
        Code::Suspended => Some("It is suspended. If it were resumed"),
        Code::OtherScheduler => Some("Another scheduler decides. With the default one"),
        _ => None,
    });
    let by_nodes = pod_sets.iter().map(|set| set.verdict).fold(Verdict::Fits, Verdict::max);
    let otherwise = if verdict == Verdict::Unknown && !has(Code::Suspended) { by_nodes } else { verdict };
    match condition.filter(|_| otherwise <= Verdict::Waits) {
        Some(condition) => format!("{condition}, {}", outcome(otherwise, pod_sets, scale_up).to_lowercase()),
        None => outcome(verdict, pod_sets, scale_up),
    }
}

fn outcome(verdict: Verdict, pod_sets: &[PodSetForecast], scale_up: &[ScaleUp]) -> String {
    let total = |number: fn(&PodSetForecast) -> u32| pod_sets.iter().map(number).map(u64::from).sum::<u64>();
    let has_steps = pod_sets.iter().any(|set| set.step.is_some());
    match (verdict, total(|set| set.placed), total(|set| set.count)) {
        (Verdict::Conflict, ..) => "The layers cannot be merged".to_owned(),
        (Verdict::Rejected, ..) => "Kubernetes would refuse this or its pods".to_owned(),
        (Verdict::Unschedulable, ..) if has_steps => "One of its steps could never run".to_owned(),
        (Verdict::Unschedulable, _, 1) => "The pod can never be placed".to_owned(),
        (Verdict::Unschedulable, _, all) => format!("These {all} pods can never all run at once"),
        (Verdict::Unknown, ..) => "Berth cannot tell whether it would start".to_owned(),
        (Verdict::Scales, ..) => format!("It would start once {}", ScaleUp::describe(scale_up)),
        (Verdict::Preempts, ..) => "It would start by evicting other work".to_owned(),
        (Verdict::Waits, ..) if has_steps => "One of its steps would wait".to_owned(),
        (Verdict::Waits, _, 1) => "The pod would wait".to_owned(),
        (Verdict::Waits, placed, all) if placed == all => "Its pods would wait".to_owned(),
        (Verdict::Waits, placed, all) => format!("{placed} of {all} pods would start now"),
        (Verdict::Fits, ..) if has_steps => "Each of its steps has room".to_owned(),
        (Verdict::Fits, _, 0) => "It starts no pods for now".to_owned(),
        (Verdict::Fits, _, 1) => "The pod would start now".to_owned(),
        (Verdict::Fits, _, 2) => "Both pods would start now".to_owned(),
        (Verdict::Fits, _, all) => format!("All {all} pods would start now"),
    }
}
