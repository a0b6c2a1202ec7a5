//! A launch on whichever cluster is best.

use berth_model::{
    cluster::ClusterForecast,
    launch::{LaunchForm, LaunchKind},
    problem::Problem,
    template::{Availability, Freshness, TemplateChoice},
};
use berth_portal::Work;

use crate::visit::{Visit, Within};

/// The hardware of the visit's cluster, or of any. Of one name, the choice with the best prospects stands for all.
pub async fn choices(visit: &Visit, tab: LaunchKind, freshness: Freshness) -> Result<Vec<TemplateChoice>, Problem> {
    let read = |on: Visit| async move {
        let member = on.namespace.member().await?;
        member.hardware_choices(tab, &member.template_cards(freshness).await?).await
    };
    let mut lists = visit.gather(Within::Namespace, read).await?.found.into_iter().map(|(_, choices)| choices);
    let mut merged = lists.next().unwrap_or_default();
    for choice in lists.flatten() {
        match merged.iter_mut().find(|known| known.name == choice.name) {
            Some(known) if prospect(&choice) < prospect(known) => *known = choice,
            Some(_) => {}
            None => merged.push(choice),
        }
    }
    Ok(merged)
}

/// The visit on the cluster that would get the form, and how all rank. A form with mistakes ranks none.
pub async fn best(visit: &Visit, form: &LaunchForm) -> (Visit, Vec<ClusterForecast>) {
    let session = visit.cluster.session();
    let launch = form.clone().with_stand_ins().parse().ok().filter(|_| visit.spans_clusters);
    let ranking = match launch {
        Some(launch) => session.ranking(&visit.ns, &Work::Form(launch.into())).await.unwrap_or_default(),
        None => Vec::new(),
    };
    let cluster = match ranking.iter().find(|it| !it.forecasts.is_empty()) {
        Some(best) => session.cluster(&best.cluster, &visit.ns).await.ok(),
        None => None,
    };
    (cluster.map_or_else(|| visit.clone(), |cluster| visit.moved_to(cluster, &visit.ns)), ranking)
}

/// The least is the best.
fn prospect(choice: &TemplateChoice) -> (bool, u8, i64) {
    let (rank, room) = match choice.availability {
        Availability::Room(pods) => (0, pods),
        Availability::Scales(_) => (1, 0),
        Availability::Full(_) => (2, 0),
        Availability::Unknown(_) => (3, 0),
        Availability::Nowhere(_) => (4, 0),
        Availability::Blocked(_) => (5, 0),
    };
    (!choice.can_be_chosen, rank, -i64::from(room))
}
