//! What Kueue would decide for a workload.
//!
//! A [`Request`] is `charge`d, and put to `books` of the cohort's `tree` and of each flavor's `topology`. An `attempt`
//! picks its `flavors` and seats, or the victims of a `preemption`. A `course` is one attempt after another, and a
//! `backlog` the attempts of all that wait, as quota comes free.

mod assignment;
mod attempt;
mod backlog;
mod books;
mod charge;
mod course;
mod flavors;
mod order;
mod preemption;
mod quota;
mod request;
mod topology;
mod tree;

use std::{cmp::Reverse, collections::HashSet};

use berth_k8s::kueue::{AdmissionCheck, ClusterQueue, LocalQueue, Workload};
use berth_model::forecast::{Code, Finding, Verdict};
use itertools::{Itertools, izip};

pub(crate) use self::backlog::{Admission, Backlog, Turns};
pub use self::{
    assignment::{Assignment, Grant},
    quota::{quota_rows, released},
    request::{Ask, Lot, Priority, Request},
    topology::{levels, rooms},
};
use self::{
    books::Books,
    charge::Charged,
    course::Course,
    order::{Claimant, Rank},
    topology::Site,
    tree::Tree,
};
use crate::{effort, snapshot::Snapshot};

pub fn assign(request: &Request, snapshot: &Snapshot) -> Assignment {
    let Request { queue, namespace, .. } = request;
    let local = snapshot.get::<LocalQueue>(namespace, queue);
    let mut assignment = Assignment::new(request, local.map_or("", |local| &local.spec.cluster_queue));
    let missing = match queue.as_str() {
        "" => "It names no queue, and Kueue holds back such work in this namespace.".to_owned(),
        _ => format!("Namespace {namespace} has no queue {queue}."),
    };
    let missing = Some((Verdict::Unschedulable, Code::QueueNotFound.says(missing)));
    let gated =
        request.gates.as_ref().map(|gates| Code::QueueGated.says(format!("Kueue waits until {gates} lets go of it.")));
    let holds = local.map_or(missing, |local| trouble(local, snapshot)).into_iter();
    holds
        .chain(gated.map(|cause| (Verdict::Waits, cause)))
        .for_each(|(verdict, cause)| assignment.hold(verdict, [cause]));
    if let Some(queue) = local.and_then(|local| parent_of(local, snapshot)) {
        if let Err((verdict, cause)) =
            effort::budgeted(snapshot, 1, || judge(request, queue, &mut assignment, snapshot))
        {
            assignment.hold(verdict, [cause]);
        }
        let uses = |flavor: &str| assignment.flavors.iter().any(|choice| choice.flavor.as_deref() == Some(flavor));
        assignment.checks = queue.checks(uses).cloned().collect();
        assignment.is_dispatched = assignment.checks.iter().any(|check| dispatches(check, snapshot));
    }
    assignment
}

/// Whether MultiKueue sends the work of a namespace's queue to other clusters.
pub fn is_dispatched(namespace: &str, queue: &str, snapshot: &Snapshot) -> bool {
    let parent = snapshot.get::<LocalQueue>(namespace, queue).and_then(|local| parent_of(local, snapshot));
    parent.is_some_and(|parent| parent.checks(|_| true).any(|check| dispatches(check, snapshot)))
}

fn dispatches(check: &str, snapshot: &Snapshot) -> bool {
    snapshot.named(check).is_some_and(AdmissionCheck::dispatches)
}

/// A queue's ClusterQueue, if that serves its namespace. Any other's quota is not for that namespace to see.
pub fn parent_of<'a>(local: &LocalQueue, snapshot: &'a Snapshot) -> Option<&'a ClusterQueue> {
    let parent = snapshot.named::<ClusterQueue>(&local.spec.cluster_queue)?;
    parent
        .spec
        .namespace_selector
        .as_ref()?
        .matches(snapshot.namespace_labels(&local.metadata.namespace))
        .then_some(parent)
}

/// Why a queue admits nothing, whatever it is asked for.
pub fn trouble(local: &LocalQueue, snapshot: &Snapshot) -> Option<(Verdict, Finding)> {
    let (name, namespace, parent) = (&local.metadata.name, &local.metadata.namespace, &local.spec.cluster_queue);
    let Some(queue) = parent_of(local, snapshot) else {
        let message = format!(
            "The queue {name} belongs to the ClusterQueue {parent}, \
             which does not exist or does not select the namespace {namespace}."
        );
        return Some((Verdict::Unschedulable, Code::QueueInactive.says(message)));
    };
    let circle = || tree::root_of(queue, snapshot).is_none().then_some("its cohorts are each other's parents.");
    let message = if local.is_stopped() || queue.is_stopped() {
        format!("The queue {name} is stopped.")
    } else {
        format!("The ClusterQueue {parent} is not active: {}", queue.inactivity().or_else(circle)?)
    };
    Some((Verdict::Waits, Code::QueueInactive.says(message)))
}

fn judge(
    request: &Request,
    queue: &ClusterQueue,
    assignment: &mut Assignment,
    snapshot: &Snapshot,
) -> Result<(), (Verdict, Finding)> {
    let jobs: HashSet<_> = request.replaces.iter().map(|(kind, name)| (kind.as_str(), name.as_str())).collect();
    let own = snapshot.within::<Workload>(&request.namespace).filter(|it| jobs.contains(&it.job())).collect_vec();
    let held = own.iter().filter_map(|workload| snapshot.admissions.holder_of(workload)).collect_vec();
    let waiting = own.iter().copied().find(|workload| workload.is_pending());
    let rank = Rank::of(request, waiting, snapshot).map_err(|cause| (Verdict::Unschedulable, cause))?;
    let lots: Vec<_> = request.lots.iter().map(|lot| charge::of_lot(lot, queue, snapshot)).try_collect()?;

    let resources =
        lots.iter().flatten().flat_map(|set| set.size.iter().map(|(name, _)| name.clone())).unique().collect_vec();
    let sites = queue.flavors().filter_map(|flavor| Site::of(snapshot.named(&flavor.name)?, &resources, snapshot));
    let (tree, place) = Tree::around(queue, snapshot);
    let by = Claimant { local_queue: &request.queue, queue, place, rank, is_bystander: false };
    let mut books = Books::new(tree, sites.collect(), queue, snapshot);
    held.iter().for_each(|holder| books.evict(holder));
    assignment.replaced = held.iter().map(|holder| (***holder).clone()).collect();
    assignment.holder.priority = rank.priority;
    // What holds quota already has had its turn.
    let is_new = held.is_empty();
    match by.behind(&own, snapshot) {
        Ok(warning) if is_new => assignment.warnings.extend(warning),
        Err(cause) if is_new => assignment.hold(Verdict::Waits, [cause]),
        _ => {}
    }

    let courses = izip!(&request.lots, &lots).map(|(lot, sets)| Course::run(&mut books, by, lot.copies, sets, is_new));
    let courses = courses.collect_vec();
    // Those that come back may leave its queue borrowing.
    let victims = courses.iter().flat_map(|course| &course.victims).sorted_by_key(|victim| Reverse(victim.priority));
    victims.for_each(|victim| books.readmit(victim));
    admit(request, &lots, &courses, assignment, by, &books);
    if courses.iter().any(|course| course.stopped.is_some()) {
        wait(request, &lots, &courses, assignment, by, books.vacated());
    }
    if effort::is_spent() {
        assignment.quota.verdict = assignment.quota.verdict.min(Verdict::Waits);
        return Err((
            Verdict::Unknown,
            Code::WorkLimit.says("Its queue takes more work to judge than Berth spends on one forecast."),
        ));
    }
    Ok(())
}

/// Notes what Kueue would admit now.
fn admit(
    request: &Request,
    lots: &[Vec<Charged>],
    courses: &[Course],
    assignment: &mut Assignment,
    by: Claimant,
    books: &Books,
) {
    for (sets, course) in lots.iter().zip(courses) {
        course.admitted.iter().for_each(|attempt| assignment.grant(attempt, sets, by, books));
    }
    if !assignment.quota.verdict.starts() || assignment.grants.is_empty() {
        return assignment.grants.clear();
    }
    let asked = request
        .lots
        .iter()
        .flat_map(|lot| lot.asks.iter().map(|ask| (&ask.name, ask.count.saturating_mul(lot.copies))));
    let granted =
        |name: &str| assignment.grants.iter().filter(|one| one.pod_set == name).map(|one| one.pods).sum::<u32>();
    let counts = asked.map(|(name, pods)| (name.clone(), granted(name), pods)).collect_vec();
    let (granted, asked) = counts.iter().fold((0, 0), |(a, b), one| (a + u64::from(one.1), b + u64::from(one.2)));
    if granted < asked {
        assignment.quota.summary = format!("The queue {} admits {granted} of its {asked} pods now", request.queue);
    }
    assignment.admits =
        counts.into_iter().filter(|(_, granted, asked)| granted < asked).map(|(name, pods, _)| (name, pods)).collect();
    assignment.headroom = courses.first().map_or(0, |course| course.headroom);
    assignment.victims = courses.iter().flat_map(|course| &course.victims).map(|victim| (*victim).clone()).collect();
    if !assignment.victims.is_empty() {
        assignment.hold(Verdict::Preempts, []);
    }
    assignment.tell_tenure(by, books);
}

/// Tells what has to wait from what never starts, by asking again with every queue empty.
fn wait(
    request: &Request,
    lots: &[Vec<Charged>],
    courses: &[Course],
    assignment: &mut Assignment,
    by: Claimant,
    mut books: Books,
) {
    for (lot, sets, course) in izip!(&request.lots, lots, courses) {
        let later = Course::run(&mut books, by, lot.fewest, sets, false);
        let Some(now) = &course.stopped else { continue };
        match (later.admitted.last(), &later.stopped) {
            (Some(then), None) if course.is_overtaken => {
                let cause =
                    "The quota that it would borrow is kept for a workload that waits in a strict queue of its cohort.";
                assignment.choose(then, then, sets, by, &books);
                assignment.hold(Verdict::Waits, [Code::QueuedAhead.says(cause)]);
            }
            (Some(then), None) => {
                assignment.choose(then, now, sets, by, &books);
                assignment.hold(Verdict::Waits, assignment::causes(now, sets, by));
            }
            (_, Some(never)) => {
                assignment.choose(never, never, sets, by, &books);
                let causes = assignment::causes(never, sets, by).into_iter().map(|cause| match cause.code {
                    Code::QueueTopology => {
                        Finding { message: format!("{} That is with all other work gone.", cause.message), ..cause }
                    }
                    _ => cause,
                });
                assignment.hold(Verdict::Unschedulable, causes);
            }
            (None, None) => {}
        }
    }
}
