//! What a person can do in Berth. Kubernetes' RBAC decides each; `docs/security.md` says by which permissions.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ability {
    /// See forecasts, and so the namespace's templates, policy, quota and queues.
    Forecast,
    ReadPods,
    ReadHistory,
    ReadRules,
    ReadPools,
    /// See every namespace's name, templates and policy.
    ReadEverything,
    Launch,
    Scale,
    DeleteWorkloads,
    EditTemplates,
    EditPolicy,
    EditRules,
    EditPools,
}

/// An ability that a person lacks, with a sentence on what it takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Denial {
    pub ability: Ability,
    pub reason: String,
}

impl Ability {
    pub const ALL: [Self; 13] = [
        Self::Forecast,
        Self::ReadPods,
        Self::ReadHistory,
        Self::ReadRules,
        Self::ReadPools,
        Self::ReadEverything,
        Self::Launch,
        Self::Scale,
        Self::DeleteWorkloads,
        Self::EditTemplates,
        Self::EditPolicy,
        Self::EditRules,
        Self::EditPools,
    ];
}
