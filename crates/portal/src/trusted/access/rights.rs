//! The permissions behind each ability.

use berth_cluster::Right;
use berth_k8s::{Kind, Resource};
use berth_model::access::Ability;
use berth_workloads::kinds::{self, KindSpec};
use itertools::Itertools;

use crate::Scope;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Any,
    All,
}

pub(super) fn on<'a>(verb: &'a str, resource: &'a Resource, scope: Scope<&'a str>) -> Right<'a> {
    Right { verb, group: resource.group(), resource: &resource.plural, namespace: scope.as_field(), ..Right::default() }
}

/// The likeliest come first, since each costs a request.
pub(super) fn of<'a>(ability: Ability, scope: Scope<&'a str>, kinds: &'a [KindSpec]) -> (Need, Vec<Right<'a>>) {
    let namespace = scope.as_field();
    let everywhere = |verb, kind: Kind| on(verb, kind.resource(), Scope::Cluster);
    let on = |verb, resource| on(verb, resource, scope);
    let on_workloads = |verb| kinds.iter().map(|kind| on(verb, kind.resource())).collect();
    let [templates, pods] = [Kind::ConfigMap, Kind::Pod].map(Kind::resource);
    match ability {
        // Whoever may start a pod could read the templates by mounting them.
        Ability::Forecast => (Need::Any, [vec![on("list", templates)], on_workloads("create")].concat()),
        Ability::ReadPods => (Need::All, vec![on("list", pods)]),
        Ability::ReadHistory => (Need::All, vec![on("list", templates), on("list", pods)]),
        Ability::ReadRules => (Need::All, vec![everywhere("list", Kind::PlacementRule)]),
        Ability::ReadPools => (Need::All, vec![everywhere("list", Kind::DeclaredPool)]),
        Ability::ReadEverything => {
            (Need::All, vec![everywhere("list", Kind::ConfigMap), everywhere("list", Kind::Namespace)])
        }
        Ability::Launch => (Need::Any, on_workloads("create")),
        Ability::Scale => (Need::Any, on_workloads("patch")),
        Ability::DeleteWorkloads => (Need::Any, on_workloads("delete")),
        Ability::EditTemplates => (Need::Any, vec![on("create", templates), on("patch", templates)]),
        Ability::EditPolicy => (Need::All, vec![Right { name: namespace, ..on("patch", Kind::Namespace.resource()) }]),
        Ability::EditPools => {
            (Need::Any, vec![everywhere("create", Kind::DeclaredPool), everywhere("patch", Kind::DeclaredPool)])
        }
        Ability::EditRules => {
            (Need::Any, vec![everywhere("create", Kind::PlacementRule), everywhere("patch", Kind::PlacementRule)])
        }
    }
}

/// It reads the same whether or not the namespace exists.
pub(super) fn denial(ability: Ability, scope: Scope<&str>) -> String {
    let what = match ability {
        Ability::Forecast => "see forecasts and templates here",
        Ability::ReadPods => "see the pods here",
        Ability::ReadHistory => "read the history here",
        Ability::ReadRules => "see placement rules",
        Ability::ReadPools => "see the node pools",
        Ability::ReadEverything => "see every namespace's templates",
        Ability::Launch => "launch workloads here",
        Ability::Scale => "scale workloads here",
        Ability::DeleteWorkloads => "delete workloads here",
        Ability::EditTemplates => "change templates here",
        Ability::EditPolicy => "change this namespace's settings",
        Ability::EditRules => "change placement rules",
        Ability::EditPools => "declare node pools",
    };
    let rights = match of(ability, scope, kinds::built_in()) {
        (Need::All, rights) => rights.iter().join(" and "),
        (Need::Any, rights) => format!("{}, or the like", rights.iter().take(1).join("")),
    };
    format!("You may not {what}. That takes the right to {rights}.")
}
