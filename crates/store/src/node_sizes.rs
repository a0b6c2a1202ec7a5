//! The sizes of node that pools have had. Kubernetes forgets one with its last node.

use sqlx::Row;

use crate::{Error, Store};

impl Store {
    /// A JSON list.
    pub async fn node_sizes(&self) -> Result<String, Error> {
        let rows = self.read(self.query("SELECT nodes FROM pool_sizes WHERE cluster = {cluster}")).await?;
        Ok(rows.first().map_or_else(|| Ok("[]".to_owned()), |row| row.try_get(0))?)
    }

    pub async fn keep_node_sizes(&self, nodes: &str) -> Result<(), Error> {
        let upsert = "INSERT INTO pool_sizes VALUES ({cluster}, $1) ON CONFLICT (cluster) DO UPDATE SET nodes = $1";
        self.write(self.query(upsert).bind(nodes)).await.map(drop)
    }
}
