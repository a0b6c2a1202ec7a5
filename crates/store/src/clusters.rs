//! Which cluster a row is about. Each keeps its rows when the list is reordered, and when it is renamed or rebuilt.

use sqlx::Row;

use crate::{Error, Store, columns};

/// A cluster that is to be served.
pub struct ClusterKey<'a> {
    pub name: &'a str,
    /// That of its namespace `kube-system`, if it has answered.
    pub uid: Option<&'a str>,
}

struct Known {
    id: i64,
    name: String,
    uid: String,
}

impl Store {
    /// One store for each. What the database had before it knew of clusters goes to the first.
    pub async fn for_clusters(&self, clusters: &[ClusterKey<'_>]) -> Result<Vec<Self>, Error> {
        loop {
            let known = self.known_clusters().await?;
            let matched = matches(clusters, &known);
            if let Some((new, _)) = clusters.iter().zip(&matched).find(|(_, own)| own.is_none()) {
                // If another replica takes this id first, the next reading tells for which cluster.
                let id = known.last().map_or(0, |last| last.id + 1);
                let insert = sqlx::query("INSERT INTO clusters VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
                self.write(insert.bind(id).bind(columns::name(new.name)).bind(new.uid.unwrap_or_default())).await?;
                continue;
            }
            let mut stores = Vec::new();
            for (ClusterKey { name, uid }, own) in clusters.iter().zip(matched.into_iter().flatten()) {
                let uid = uid.unwrap_or(&own.uid);
                if (*name, uid) != (&own.name, &own.uid) {
                    let update = sqlx::query("UPDATE clusters SET name = $1, uid = $2 WHERE id = $3");
                    self.write(update.bind(columns::name(name)).bind(uid).bind(own.id)).await?;
                }
                let label = (clusters.len() > 1).then(|| (*name).into());
                stores.push(Self { cluster: own.id, label, ..self.clone() });
            }
            return Ok(stores);
        }
    }

    /// It stays the same for good, and is 0 for the first cluster that was ever served.
    pub fn cluster_id(&self) -> i64 {
        self.cluster
    }

    /// The cluster's name, where there are several.
    pub(crate) fn label(&self) -> Option<String> {
        self.label.as_deref().map(str::to_owned)
    }

    async fn known_clusters(&self) -> Result<Vec<Known>, Error> {
        let rows = self.read(sqlx::query("SELECT id, name, uid FROM clusters ORDER BY id")).await?;
        rows.iter().map(|row| Ok(Known { id: row.try_get(0)?, name: row.try_get(1)?, uid: row.try_get(2)? })).collect()
    }
}

/// By uid, and the rest by name. None gets what another has.
fn matches<'a>(clusters: &[ClusterKey], known: &'a [Known]) -> Vec<Option<&'a Known>> {
    let (mut matched, mut free) = (vec![None; clusters.len()], Vec::from_iter(known));
    let tests: [fn(&ClusterKey, &Known) -> bool; 2] =
        [|it, known| it.uid == Some(&known.uid), |it, known| columns::name(it.name) == known.name];
    for is_same in tests {
        for (cluster, own) in clusters.iter().zip(&mut matched).filter(|(_, own)| own.is_none()) {
            *own = free.iter().position(|known| is_same(cluster, known)).map(|place| free.remove(place));
        }
    }
    matched
}
