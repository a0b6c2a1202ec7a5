//! What an API server says of itself.

use std::collections::BTreeMap;

use berth_model::problem::Problem;

use crate::{Api, request::send_about};

pub struct Discovery {
    /// Like `v1.34.3`, or `v1.33.5-eks-113cf36`.
    pub release: String,
    /// The served versions of each API group but the core one.
    pub groups: BTreeMap<String, Vec<String>>,
}

impl Api {
    /// Unlike the version alone, this is refused to someone whom the cluster does not know.
    pub async fn discover(&self) -> Result<Discovery, Problem> {
        let release = send_about("Version", "", self.client.apiserver_version()).await?.git_version;
        let groups = send_about("APIGroupList", "", self.client.list_api_groups()).await?.groups.into_iter();
        let groups = groups.map(|group| (group.name, group.versions.into_iter().map(|it| it.version).collect()));
        Ok(Discovery { release, groups: groups.collect() })
    }
}
