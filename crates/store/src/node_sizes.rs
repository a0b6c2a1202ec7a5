//! The sizes of node that pools have had. Kubernetes forgets one with its last node.

use sqlx::Row;

use crate::{Error, Store};

impl Store {
    /// A JSON list.
    pub async fn node_sizes(&self) -> Result<String, Error> {
        let rows = self.read(sqlx::query("SELECT nodes FROM node_sizes")).await?;
        Ok(rows.first().ok_or(sqlx::Error::RowNotFound)?.try_get(0)?)
    }

    pub async fn keep_node_sizes(&self, nodes: &str) -> Result<(), Error> {
        self.write(sqlx::query("UPDATE node_sizes SET nodes = $1").bind(nodes)).await.map(drop)
    }
}
