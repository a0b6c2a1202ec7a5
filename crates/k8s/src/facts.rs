use crate::{Meta, Release, api_structs};

api_structs! {
    /// What Berth has found out about the API server, which no object tells.
    pub struct ClusterFacts {
        pub metadata: Meta,
        /// Whether that admission plugin runs.
        pub extended_resource_toleration: Option<bool>,
        pub kubernetes_version: Option<Release>,
    }
}

impl ClusterFacts {
    pub const NAME: &str = "cluster";

    pub fn new(extended_resource_toleration: Option<bool>, kubernetes_version: Option<Release>) -> Self {
        let metadata = Meta { name: Self::NAME.to_owned(), ..Meta::default() };
        Self { metadata, extended_resource_toleration, kubernetes_version }
    }

    /// With those of `other` where it has none.
    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        Self::new(
            self.extended_resource_toleration.or(other.extended_resource_toleration),
            self.kubernetes_version.or(other.kubernetes_version),
        )
    }
}
