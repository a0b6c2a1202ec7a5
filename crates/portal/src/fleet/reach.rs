//! Who can run where: templates against namespaces, and the hardware that they leave unused.

use std::cmp::Reverse;

use berth_k8s::{Namespace, Pod};
use berth_model::{
    access::Ability,
    cluster::NamespaceChoices,
    fleet::{Gaps, ReachQuery, ReachRow, ReachTable},
    paging,
    problem::Problem,
    template::{Availability, Template},
};
use berth_placement::{forecast, pod_set::PodSet, snapshot::Snapshot};
use berth_workloads::{
    render::{self, Rendered},
    template::catalog,
    tenancy::Tenancy,
};
use itertools::Itertools;
use serde_json::json;

use crate::{Member, Pace, Scope, previews::Reach, trusted::NamespaceSet};

impl Member {
    /// Of all namespaces that the caller may work in, of which this must be one.
    pub async fn reach(&self, query: ReachQuery) -> Result<ReachTable, Problem> {
        let (snapshot, sees_all) = (self.snapshot().await?, self.cluster.can(Ability::Forecast, Scope::Cluster).await?);
        let (own, found) = if sees_all {
            let all = snapshot.within::<Namespace>("").map(|one| &one.metadata.name);
            let names = all.filter(|name| holds(name, &query.find)).cloned().collect();
            (NamespaceSet::All, NamespaceChoices { names, has_more: false })
        } else {
            let (own, found) = tokio::try_join!(self.cluster.namespaces(""), self.cluster.namespaces(&query.find))?;
            (NamespaceSet::Only { names: own.names.into_iter().collect(), is_cut: own.has_more }, found)
        };
        let (total_namespaces, has_more) = (found.names.len(), found.has_more);
        let page = found.names.into_iter().skip(paging::skipped(query.page, ReachTable::ROWS, total_namespaces));
        let page = page.take(ReachTable::ROWS).collect_vec();
        let about = [query.template.clone(), query.columns.to_string()].into_iter().chain(page.clone()).collect();
        let (gaps, table) = tokio::try_join!(
            self.shared(Pace::Slow, own.words(), move |snapshot| gaps(&own, snapshot)),
            self.shared(Pace::Quick, about, move |snapshot| table(&page, &query, snapshot)),
        )?;
        let (gaps, table) = (Gaps::clone(&gaps), ReachTable::clone(&table));
        Ok(ReachTable { sees_all, gaps, total_namespaces, has_more, ..table })
    }
}

fn holds(name: &str, search: &str) -> bool {
    name.contains(&search.trim().to_lowercase())
}

fn gaps(namespaces: &NamespaceSet, snapshot: &Snapshot) -> Gaps {
    let tenancy = snapshot.derived::<Tenancy>();
    let started = tenancy
        .probes(|namespace| namespaces.has(namespace), snapshot)
        .flat_map(|pod| Rendered::of_probe(PodSet::new("", 1, pod), snapshot).pod_sets);
    forecast::gaps(snapshot, started.map(|set| set.pod).unique_by(|pod| json!(pod.spec).to_string()))
}

/// Its rows and columns.
fn table(namespaces: &[String], query: &ReachQuery, snapshot: &Snapshot) -> ReachTable {
    let offered = |namespace| catalog::usable(namespace, snapshot).filter(|it| holds(&it.name, &query.template));
    let page = namespaces.iter().map(|namespace| (namespace, offered(namespace).collect_vec())).collect_vec();

    let uses = page.iter().flat_map(|(_, templates)| templates).counts_by(|template| &template.name);
    let total_templates = uses.len();
    let columns = uses.into_iter().sorted_by_key(|&(name, rows)| (Reverse(rows), name));
    let columns = columns.skip(paging::skipped(query.columns, ReachTable::COLUMNS, total_templates));
    let templates = columns.take(ReachTable::COLUMNS).map(|(name, _)| name.clone()).collect_vec();

    let mut cells = Cells { snapshot, known: Vec::new() };
    let rows = page.iter().map(|(namespace, own)| {
        let cell = |name: &String| own.iter().find(|it| it.name == *name).map(|it| cells.of(it, namespace));
        ReachRow { namespace: (*namespace).clone(), cells: templates.iter().map(cell).collect() }
    });
    ReachTable { rows: rows.collect(), templates, total_templates, ..ReachTable::default() }
}

/// Forecasts each pod once, however many namespaces would make it.
struct Cells<'a> {
    snapshot: &'a Snapshot,
    known: Vec<(Pod, Availability)>,
}

impl Cells<'_> {
    fn of(&mut self, template: &Template, namespace: &str) -> Availability {
        let mut pod = match render::probe(template, namespace, self.snapshot) {
            Ok(pod) => pod,
            Err(why) => return Availability::Blocked(why),
        };
        // A forecast's words have the template's name in them.
        pod.metadata.name.clone_from(&template.name);
        let mut key = pod.clone();
        if !forecast::depends_on_namespace(self.snapshot, &pod) {
            key.metadata.namespace.clear();
        }
        if let Some((_, known)) = self.known.iter().find(|(other, _)| *other == key) {
            return known.clone();
        }
        let availability = Reach::of_pod(&template.name, pod, self.snapshot).availability;
        self.known.push((key, availability.clone()));
        availability
    }
}
