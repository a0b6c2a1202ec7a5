//! Of a RayCluster, only the image of its head: a RayJob that selects the cluster runs its submitter from it.

use crate::{Meta, api_structs};

api_structs! {
    pub struct RayCluster {
        pub metadata: Meta,
        spec: ClusterSpec,
    }

    struct ClusterSpec {
        head_group_spec: HeadGroup,
    }

    struct HeadGroup {
        template: HeadTemplate,
    }

    struct HeadTemplate {
        spec: HeadSpec,
    }

    struct HeadSpec {
        containers: Vec<HeadContainer>,
    }

    struct HeadContainer {
        image: String,
    }
}

impl RayCluster {
    pub fn head_image(&self) -> Option<&str> {
        self.spec.head_group_spec.template.spec.containers.first().map(|container| container.image.as_str())
    }
}
