//! The controllers that stand between a workload and its pods.

use crate::{Meta, api_structs};

api_structs! {
    pub struct Deployment {
        pub metadata: Meta,
    }

    pub struct ReplicaSet {
        pub metadata: Meta,
    }

    pub struct Job {
        pub metadata: Meta,
    }
}
