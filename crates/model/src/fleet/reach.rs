use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{node_map::Measure, paging::Sample, template::Availability};

/// What the address of "who can run where" asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct ReachQuery {
    /// Part of a namespace's name.
    pub find: String,
    /// Part of a template's name.
    pub template: String,
    pub page: usize,
    /// Which page of templates.
    pub columns: usize,
}

/// One page of namespaces against one page of their templates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReachTable {
    /// Those that most of the rows have come first.
    pub templates: Vec<String>,
    pub rows: Vec<ReachRow>,
    pub total_templates: usize,
    pub total_namespaces: usize,
    /// Whether the caller has namespaces that only a search finds.
    pub has_more: bool,
    /// Whether the gaps rest on every namespace's templates, or only on the caller's.
    pub sees_all: bool,
    pub gaps: Gaps,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct ReachRow {
    pub namespace: String,
    /// One for each template; `None` where the namespace does not have it.
    pub cells: Vec<Option<Availability>>,
}

/// Hardware that templates leave unused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Gaps {
    pub unreached_nodes: usize,
    /// The pools with the most of them first.
    pub unreached: Sample<Unreached>,
    pub stranded_gpus: i64,
    /// The nodes with the most of them first.
    pub stranded: Sample<Stranded>,
}

/// The nodes of one pool that no template's pod could run on.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Unreached {
    pub pool: String,
    /// Whether that is the value of a label, which a template could select.
    #[serde(skip)]
    pub is_labelled: bool,
    pub nodes: Sample<String>,
}

/// Free GPUs that no template can use, since their node is short of something else.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Stranded {
    pub node: String,
    pub gpus: i64,
    pub lacks: Measure,
    /// How much of that is free, in words.
    pub free: String,
}

impl ReachTable {
    pub const ROWS: usize = 15;
    pub const COLUMNS: usize = 8;
}
