//! kube-scheduler's configuration, which is a file and no object of the cluster.

use crate::{Meta, SpreadConstraint, affinity::NodeAffinity, api_structs, or_default};

const DEFAULT_SCHEDULER: &str = "default-scheduler";

api_structs! {
    pub struct KubeSchedulerConfiguration {
        pub metadata: Meta,
        pub percentage_of_nodes_to_score: u32,
        pub profiles: Vec<Profile>,
    }

    pub struct Profile {
        pub scheduler_name: String,
        pub percentage_of_nodes_to_score: Option<u32>,
        plugins: Plugins,
        plugin_config: Vec<PluginConfig>,
    }

    struct Plugins {
        multi_point: PluginSet,
        score: PluginSet,
        post_filter: PluginSet,
    }

    struct PluginSet {
        enabled: Vec<Weighted>,
        disabled: Vec<Weighted>,
    }

    /// A plugin or a resource.
    pub struct Weighted {
        pub name: String,
        weight: u16,
    }

    struct PluginConfig {
        name: String,
        args: PluginArgs,
    }

    /// Those of all the default plugins.
    pub struct PluginArgs {
        pub scoring_strategy: ScoringStrategy,
        pub ignored_resources: Vec<String>,
        pub ignored_resource_groups: Vec<String>,
        pub resources: Vec<Weighted>,
        pub hard_pod_affinity_weight: Option<u16>,
        pub ignore_preferred_terms_of_existing_pods: bool,
        pub defaulting_type: String,
        pub default_constraints: Vec<SpreadConstraint>,
        pub added_affinity: NodeAffinity,
    }

    pub struct ScoringStrategy {
        pub r#type: Strategy,
        pub resources: Vec<Weighted>,
        pub requested_to_capacity_ratio: Ratio,
    }

    pub struct Ratio {
        pub shape: Vec<ShapePoint>,
    }

    pub struct ShapePoint {
        pub utilization: u8,
        pub score: u8,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Strategy {
    #[default]
    LeastAllocated,
    MostAllocated,
    RequestedToCapacityRatio,
}

impl KubeSchedulerConfiguration {
    /// A snapshot holds one, under this name.
    pub const NAME: &str = "scheduler";

    pub fn profile(&self, scheduler: &str) -> Option<&Profile> {
        let wanted = or_default(scheduler, DEFAULT_SCHEDULER);
        self.profiles.iter().find(|profile| or_default(&profile.scheduler_name, DEFAULT_SCHEDULER) == wanted)
    }
}

impl Profile {
    /// Of a plugin's score. Zero if it is switched off.
    pub fn weight(&self, plugin: &str, default: i64) -> i64 {
        self.plugins.score.weight(plugin).or_else(|| self.plugins.multi_point.weight(plugin)).unwrap_or(default)
    }

    pub fn preempts(&self) -> bool {
        let Plugins { post_filter, multi_point, .. } = &self.plugins;
        [post_filter, multi_point].iter().find_map(|set| set.weight("DefaultPreemption")) != Some(0)
    }

    pub fn args(&self, plugin: &str) -> Option<&PluginArgs> {
        self.plugin_config.iter().find(|config| config.name == plugin).map(|config| &config.args)
    }
}

impl PluginSet {
    /// `None` if the set says nothing of the plugin.
    fn weight(&self, plugin: &str) -> Option<i64> {
        let is_disabled = || self.disabled.iter().any(|one| one.name == plugin || one.name == "*");
        self.enabled.iter().find(|one| one.name == plugin).map(Weighted::weight).or_else(|| is_disabled().then_some(0))
    }
}

impl Weighted {
    pub fn weight(&self) -> i64 {
        self.weight.max(1).into()
    }
}
