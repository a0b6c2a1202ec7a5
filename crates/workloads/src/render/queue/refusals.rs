//! What Kueue's webhooks refuse. Each cause follows "Kueue refuses to queue it:".

use berth_k8s::kueue::go_bool;
use berth_model::names::{self, Checked, require};
use berth_placement::queue::{Ask, Request};
use itertools::Itertools;

use crate::{kinds::Queueing, render::Rendered};

/// In one Workload.
const MOST_POD_SETS: usize = 18;
const ELASTIC_KINDS: [&str; 4] = ["Job", "RayCluster", "RayJob", "RayService"];

fn annotation<'a>(rendered: &'a Rendered, name: &str) -> Option<&'a str> {
    let owner = match rendered.kind.name() {
        "CronJob" => &rendered.object["spec"]["jobTemplate"],
        _ => &rendered.object,
    };
    owner["metadata"]["annotations"][format!("kueue.x-k8s.io/{name}")].as_str()
}

fn is_job(rendered: &Rendered) -> bool {
    matches!(rendered.kind.name(), "Job" | "CronJob")
}

/// With how few of its pods a Job lets itself be admitted.
pub(super) fn fewest_pods(rendered: &Rendered, pods: u32) -> Result<Option<u32>, String> {
    let fewest = annotation(rendered, "job-min-parallelism").filter(|_| is_job(rendered)).map(|text| {
        let fewest = text.parse().ok().filter(|fewest| (1..pods).contains(fewest));
        fewest.ok_or_else(|| {
            format!("the annotation kueue.x-k8s.io/job-min-parallelism must be above 0 and below {pods}")
        })
    });
    fewest.transpose()
}

pub(super) fn check(rendered: &Rendered, queueing: &Queueing, request: &Request) -> Checked {
    queueing.refusal.map_or(Ok(()), |cause| Err(cause.to_owned()))?;
    let Request { queue, gates, lots, .. } = request;
    let is_name = queue.is_empty() || names::subdomain(queue).is_ok();
    require(is_name, &format!("{queue:?} is no queue's name, which has lower-case letters, digits, '-' and '.'"))?;
    require(
        lots.iter().all(|lot| lot.asks.len() <= MOST_POD_SETS),
        &format!("it takes at most {MOST_POD_SETS} pod sets"),
    )?;
    let seconds = queueing.label(&rendered.object, "kueue.x-k8s.io/max-exec-time-seconds");
    let is_timely = seconds.is_none_or(|text| text.parse::<i64>().is_ok_and(|seconds| seconds > 0));
    require(is_timely, "the label kueue.x-k8s.io/max-exec-time-seconds must be a number above 0")?;
    let mut gates = gates.iter().flat_map(|gates| gates.split(',')).map(str::trim);
    let is_path = |gate: &str| {
        gate.split_once('/').is_some_and(|(domain, path)| names::subdomain(domain).is_ok() && !path.is_empty())
    };
    require(gates.clone().all(is_path) && gates.all_unique(), "each gate is named once, like example.com/approval")?;
    check_elastic(rendered, request)?;
    check_completions(rendered)?;
    lots.iter().try_for_each(|lot| check_groups(&lot.asks))
}

fn check_elastic(rendered: &Rendered, request: &Request) -> Checked {
    if annotation(rendered, "elastic-job") != Some("true") {
        return Ok(());
    }
    let kind = rendered.kind.name();
    require(ELASTIC_KINDS.contains(&kind) || is_job(rendered), &format!("a {kind} cannot be an elastic job"))?;
    require(request.asks().all(|ask| ask.fewest == ask.count), "an elastic job cannot be admitted in part")?;
    let is_loose = !is_job(rendered) || request.asks().all(|ask| ask.topology.level().is_none());
    require(is_loose, "an elastic job cannot require or prefer a topology")
}

fn check_completions(rendered: &Rendered) -> Checked {
    let text = annotation(rendered, "job-completions-equal-parallelism").filter(|_| rendered.kind.name() == "Job");
    let spec = &rendered.object["spec"];
    let counts = ["parallelism", "completions"].map(|field| spec[field].as_u64().unwrap_or(1));
    let may_follow = spec["completionMode"] == "Indexed" && counts[0] == counts[1];
    let cause = "the annotation kueue.x-k8s.io/job-completions-equal-parallelism is true or false, \
                 and true only for an Indexed Job whose two counts are equal";
    require(text.is_none_or(|text| go_bool(text).is_some_and(|is_on| may_follow || !is_on)), cause)
}

fn check_groups(asks: &[Ask]) -> Checked {
    let groups = asks.iter().filter_map(|ask| Some((ask.topology.pod_set_group_name.as_ref()?, ask))).into_group_map();
    groups.into_iter().sorted_by_key(|(name, _)| *name).try_for_each(|(name, members)| {
        let asked = members.iter().map(|ask| (&ask.topology.required, &ask.topology.preferred));
        let is_pair = members.len() == 2 && members.iter().any(|ask| ask.count == 1) && asked.into_iter().all_equal();
        require(
            is_pair,
            &format!("the group {name} must be two pod sets with the same topology, and one of them one pod"),
        )
    })
}
