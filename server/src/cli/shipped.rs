//! The files of `deploy/` that the binary carries. The chart installs the same ones.

use berth_workloads::documents;
use serde::de::DeserializeOwned;

pub const CRDS: &str = concat!(
    include_str!("../../../deploy/crds/placementrules.yaml"),
    "---\n",
    include_str!("../../../deploy/crds/declaredpools.yaml"),
    "---\n",
    include_str!("../../../deploy/crds/workloadkinds.yaml"),
    "---\n",
    include_str!("../../../deploy/crds/pricelists.yaml"),
);

pub const ROLES: &str = concat!(
    include_str!("../../../deploy/rbac/server.yaml"),
    "---\n",
    include_str!("../../../deploy/rbac/people.yaml"),
);

pub fn read<T: DeserializeOwned>(text: &str) -> anyhow::Result<Vec<T>> {
    documents::read_unbounded(text)?.into_iter().map(|document| Ok(serde_json::from_value(document.value)?)).collect()
}
