//! The pods whose move would let a workload start.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::WorkloadName;
use crate::words;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MakeRoom {
    /// Whether it would start if some running pods moved to other nodes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub can_make_room: bool,
    /// Those pods, for a caller who may list every namespace's.
    #[serde(rename = "makeRoom", skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Move>,
    /// The lines for a shell that move them.
    #[serde(rename = "makeRoomCommands", skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Move {
    pub namespace: String,
    pub name: String,
    pub from: String,
    /// The node that the scheduler would pick for the pod that replaces it.
    pub to: String,
    pub workload: Option<WorkloadName>,
    /// Who launched that workload through Berth.
    pub owner: Option<String>,
}

impl MakeRoom {
    pub const COST: &str = "A pod that moves starts again, and loses what it has not saved.";

    /// `None` if no move is known to help.
    pub fn sentence(&self) -> Option<String> {
        self.can_make_room.then(|| match self.moves.len() {
            0 => "An admin could make room for it.".to_owned(),
            1 => "It starts now if 1 pod moves.".to_owned(),
            pods => format!("It starts now if {} move.", words::count(pods, "pod")),
        })
    }
}
