//! What an edit in the catalog does to the namespaces that it is offered to.

use std::collections::HashMap;

use berth_k8s::{ConfigMap, Namespace, Object};
use berth_model::{
    paging::Sample,
    template::{AudienceChange, Provenance},
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{
    render,
    template::{self, catalog},
    tenancy::Tenancy,
};

use crate::trusted::NamespaceSet;

/// How one namespace stands to the catalog's template.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    NotOffered,
    Uses,
    /// It gets the catalog's although it has its own of that name.
    IsOverridden,
}

/// `None` outside the catalog. Even a count of others than the `visible` ones would tell of their policies.
pub(super) fn change(new: &ConfigMap, now: &Snapshot, visible: &NamespaceSet) -> Option<AudienceChange> {
    let (home, name) = (new.metadata.namespace.as_str(), new.metadata.name.as_str());
    catalog::namespace(now).filter(|catalog| *catalog == home)?;
    let (then, template) = (now.with([Object::ConfigMap(new.clone().into())]), template::read(new).ok()?);
    let was_enabled = now.get(home, name).is_some_and(|old| !template::salvage(old).0.disabled);
    let mut change = AudienceChange { is_whole: matches!(visible, NamespaceSet::All), ..AudienceChange::default() };
    let (tenancy, mut conflicts) = (now.derived::<Tenancy>(), HashMap::new());
    let has_conflict = |namespace: &&str| render::probe(&template, namespace, now).is_err();
    for namespace in now
        .within::<Namespace>("")
        .map(|it| it.metadata.name.as_str())
        .filter(|other| *other != home && visible.has(other))
    {
        let note = |list: &mut Sample<String>| list.push(namespace.to_owned());
        let after = standing(namespace, name, !template.disabled, &then);
        match (standing(namespace, name, was_enabled, now), after) {
            (before, after) if before == after => {}
            (_, Standing::IsOverridden) => note(&mut change.overridden),
            (_, Standing::Uses) => note(&mut change.gain),
            (_, Standing::NotOffered) => note(&mut change.lose),
        }
        if after != Standing::NotOffered && *conflicts.entry(tenancy.kin_of(namespace)).or_insert_with_key(has_conflict)
        {
            note(&mut change.conflict);
        }
    }
    Some(change)
}

/// One that is disabled is offered to no one, though a lock still keeps a namespace from its own.
fn standing(namespace: &str, name: &str, is_enabled: bool, snapshot: &Snapshot) -> Standing {
    match catalog::named(namespace, name, snapshot).as_slice() {
        [_, _] => Standing::IsOverridden,
        [only] if is_enabled && matches!(only.provenance, Provenance::Catalog { .. }) => Standing::Uses,
        _ => Standing::NotOffered,
    }
}
