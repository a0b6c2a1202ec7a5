//! What happens to runs between one survey and the next.

use std::collections::HashMap;

use berth_model::{
    notification::{Milestone, Notification},
    usage::{PastRun, Sort},
    words,
    workload::{NamespacedName, WorkloadName},
};
use jiff::{SignedDuration, Timestamp};

use super::{Sighting, Survey, survey::Phase};

/// How long before its limit a workload is warned, and for a short limit a quarter of it.
const WARNING: i64 = 15 * 60;
/// A Job may have no pod for six minutes between two tries. Within this it is the same run, and has started only once.
const MEMORY: SignedDuration = SignedDuration::from_mins(10);

pub struct Lives {
    /// What happened before this has been told, or is too old to tell.
    horizon: Timestamp,
    first_look: Option<Timestamp>,
    /// By namespace.
    all: HashMap<String, HashMap<WorkloadName, Life>>,
}

/// Each `key` follows from the cluster alone, so two Berths that see the same give the same.
#[derive(Clone, Debug, PartialEq)]
pub enum Occurrence {
    /// `unless_since` is set where another leader may have told the same under another key, from that time on.
    Tell {
        key: String,
        namespace_uid: String,
        notification: Notification,
        unless_since: Option<Timestamp>,
    },
    Waits(Wait),
    Started {
        key: String,
        at: Timestamp,
    },
    Ran(PastRun),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Wait {
    pub key: String,
    pub name: NamespacedName,
    /// One that has no node, unless it waits for quota.
    pub pod: Option<String>,
}

struct Life {
    name: NamespacedName,
    namespace_uid: String,
    created: Option<Timestamp>,
    appeared: Timestamp,
    owner: Option<String>,
    is_notable: bool,
    /// Since when all its pods have run, and as what.
    running: Option<(Timestamp, Sort<String>)>,
    is_service: bool,
    /// When it was first seen without pods or quota.
    gone: Option<Timestamp>,
    has_waited: bool,
    /// Whether it is being seen at the first look, and so may have started under another leader.
    is_inherited: bool,
    /// What it has last been told of each milestone, by the moment that this was about.
    told: Vec<(Milestone, Timestamp)>,
}

impl Lives {
    pub fn new(horizon: Timestamp) -> Self {
        Self { horizon, first_look: None, all: HashMap::new() }
    }

    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.all.keys().map(String::as_str)
    }

    /// `failure` says why a workload has failed, if it has.
    pub fn note(
        &mut self,
        survey: &Survey,
        failure: impl Fn(&WorkloadName) -> Option<&'static str>,
        now: Timestamp,
    ) -> Vec<Occurrence> {
        let (mut before, mut news) = (self.all.remove(&survey.namespace).unwrap_or_default(), Vec::new());
        let (mut lives, is_first_look) = (HashMap::new(), *self.first_look.get_or_insert(now) == now);
        for sighting in survey.sightings.iter().filter(|it| !it.is_service || it.is_notable()) {
            let known = before.remove(&sighting.run).filter(|life| life.is(sighting, survey));
            let mut life = known.unwrap_or_else(|| Life::of(sighting, survey, now));
            life.is_inherited = is_first_look;
            life.see(sighting, self.horizon, now, &mut news);
            lives.insert(sighting.run.clone(), life);
        }
        for (run, mut life) in before {
            life.stop_running(now, &mut news);
            if life.is_notable && now.duration_since(*life.gone.get_or_insert(now)) < MEMORY {
                lives.insert(run, life);
            }
        }
        for (run, life) in lives.iter_mut().filter(|(_, life)| life.is_notable && !life.is_service) {
            let news_of_it =
                failure(run).and_then(|why| life.tell(Milestone::Failed, life.appeared, why.to_owned(), now));
            news.extend(news_of_it);
        }
        self.all.extend((!lives.is_empty()).then(|| (survey.namespace.clone(), lives)));
        news
    }

    /// The scheduler has evicted a pod of a run, which had `started` then. It comes before the survey that shows it.
    pub fn note_preemption(
        &mut self,
        name: &NamespacedName,
        started: Option<Timestamp>,
        now: Timestamp,
    ) -> Option<Occurrence> {
        let life = self.all.get_mut(&name.namespace)?.get_mut(&name.workload)?;
        // Its other pods may follow in a moment.
        let since = life.running.take().map(|(since, _)| since).or(life.last_told(Milestone::Preempted)).or(started);
        life.preempt(since?, "The scheduler gave its room to a pod of a higher priority.", now)
    }
}

impl Life {
    fn of(sighting: &Sighting, survey: &Survey, now: Timestamp) -> Self {
        Self {
            name: NamespacedName { namespace: survey.namespace.clone(), workload: sighting.run.clone() },
            namespace_uid: survey.uid.clone(),
            created: sighting.created,
            appeared: sighting.appeared.unwrap_or(now),
            owner: None,
            is_notable: false,
            running: None,
            is_service: sighting.is_service,
            gone: None,
            has_waited: false,
            is_inherited: false,
            told: Vec::new(),
        }
    }

    /// If not, it is another of the same name.
    fn is(&self, sighting: &Sighting, survey: &Survey) -> bool {
        self.namespace_uid == survey.uid && self.created.zip(sighting.created).is_none_or(|(own, other)| own == other)
    }

    fn see(&mut self, sighting: &Sighting, horizon: Timestamp, now: Timestamp, news: &mut Vec<Occurrence>) {
        self.owner = sighting.owner.clone().or(self.owner.take());
        (self.is_notable, self.gone) = (self.is_notable || sighting.is_notable(), None);
        if let Some(at) = sighting.preempted.filter(|at| *at >= horizon) {
            self.running = None;
            news.extend(self.preempt(at, "Kueue gave its quota to other work, and has queued it again.", now));
        }
        match (&sighting.phase, &mut self.running) {
            (Phase::Running(_), _) if sighting.preempted.is_some() => {}
            (Phase::Running(since), Some((last, _))) => *last = (*last).max(*since),
            (Phase::Running(since), None) => {
                self.running = Some((*since, sighting.sort.clone()));
                news.extend(self.start(*since, now).into_iter().filter(|_| *since >= horizon));
            }
            (Phase::Waiting(pod), None) if !self.has_waited && self.appeared >= horizon => {
                self.has_waited = true;
                news.push(Occurrence::Waits(Wait {
                    key: self.key("waits", self.appeared),
                    name: self.name.clone(),
                    pod: pod.clone(),
                }));
            }
            _ => {}
        }
        let is_near =
            |(at, limit): &(Timestamp, i64)| (1..=WARNING.min(limit / 4)).contains(&at.duration_since(now).as_secs());
        if let Some((at, _)) = sighting.deadline.filter(is_near) {
            let detail = format!("Its time limit ends it at about {}.", words::moment(at, now));
            news.extend(self.tell(Milestone::Stopping, at, detail, now));
        }
    }

    fn start(&mut self, since: Timestamp, now: Timestamp) -> Vec<Occurrence> {
        let outcome = Occurrence::Started { key: self.key("waits", self.appeared), at: since };
        let is_repeat = self.last_told(Milestone::Started).is_some_and(|last| since.duration_since(last) < MEMORY);
        // It has not started anew while the pods that were preempted are still there.
        let is_leaving = self.last_told(Milestone::Preempted).is_some_and(|at| since <= at && since < now);
        let told = (!is_repeat && !is_leaving).then(|| self.tell(Milestone::Started, since, String::new(), now));
        told.flatten().into_iter().chain((self.has_waited || self.is_notable).then_some(outcome)).collect()
    }

    fn preempt(&mut self, about: Timestamp, detail: &str, now: Timestamp) -> Option<Occurrence> {
        let told = self.tell(Milestone::Preempted, about, detail.to_owned(), now)?;
        self.told.retain(|(milestone, _)| *milestone != Milestone::Started);
        Some(told)
    }

    fn stop_running(&mut self, now: Timestamp, news: &mut Vec<Occurrence>) {
        let ran = self.running.take().filter(|_| !self.is_service);
        news.extend(ran.map(|(since, sort)| {
            Occurrence::Ran(PastRun { sort, seconds: now.duration_since(since).as_secs().max(0) })
        }));
    }

    fn last_told(&self, milestone: Milestone) -> Option<Timestamp> {
        self.told.iter().find(|(own, _)| *own == milestone).map(|(_, about)| *about)
    }

    /// `None` if it has been told, or if no one wants to hear.
    fn tell(&mut self, event: Milestone, about: Timestamp, detail: String, now: Timestamp) -> Option<Occurrence> {
        (self.is_notable && self.last_told(event) != Some(about)).then(|| {
            self.told.retain(|(own, _)| *own != event);
            self.told.push((event, about));
            let notification = Notification {
                at: now,
                cluster: None,
                name: self.name.clone(),
                owner: self.owner.clone(),
                event,
                detail,
            };
            let may_be_told = event == Milestone::Failed || (event == Milestone::Started && self.is_inherited);
            Occurrence::Tell {
                unless_since: may_be_told.then_some(self.appeared),
                key: self.key(event.word(), about),
                namespace_uid: self.namespace_uid.clone(),
                notification,
            }
        })
    }

    fn key(&self, what: &str, about: Timestamp) -> String {
        format!("{what} {} {} {}", about.as_second(), self.namespace_uid, self.name)
    }
}
