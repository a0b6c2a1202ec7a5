//! Making room for the workload of a waiting pod, and the commands that do it.

use berth_model::workload::{MakeRoom, Move};
use berth_placement::{
    forecast::{self, RoomPlan},
    snapshot::Snapshot,
};
use itertools::Itertools;
use serde_json::json;

use crate::running;

/// Long enough for controllers to replace the pods, and for the scheduler to bind those.
const PAUSE: &str = "sleep 10";

/// For all the waiting pods of its workload, since one of them alone may be of no use, or lose the room to another.
///
/// Only a caller who `sees_all` pods learns more than whether there is a way.
pub fn for_pod(namespace: &str, pod: &str, sees_all: bool, snapshot: &Snapshot) -> MakeRoom {
    let maker = running::maker_of(namespace, pod, snapshot);
    let is_peer =
        |name: &&str| *name == pod || (maker.is_some() && running::maker_of(namespace, name, snapshot) == maker);
    let pods = snapshot.waiting.within(namespace).map(|(name, _)| name).filter(is_peer).collect_vec();
    match pods.contains(&pod).then(|| forecast::make_room(snapshot, namespace, &pods)).flatten() {
        Some(mut plan) if sees_all => {
            plan.moves.iter_mut().for_each(|it| it.workload = running::maker_of(&it.namespace, &it.name, snapshot));
            MakeRoom { can_make_room: true, commands: commands(&plan), moves: plan.moves }
        }
        plan => MakeRoom { can_make_room: plan.is_some(), ..MakeRoom::default() },
    }
}

/// An eviction, unlike a deletion, asks the disruption budgets again at that moment.
fn commands(RoomPlan { moves, cordons }: &RoomPlan) -> Vec<String> {
    let evict = |Move { namespace, name, .. }: &Move| {
        let body = json!({ "apiVersion": "policy/v1", "kind": "Eviction", "metadata": { "name": name } }).to_string();
        let path = format!("/api/v1/namespaces/{namespace}/pods/{name}/eviction");
        format!("{} | {}", line(["echo", &body]), line(["kubectl", "create", "--raw", &path, "-f", "-"]))
    };
    // A StatefulSet's new pod has the same name, on another node.
    let wait = |Move { namespace, name, from, .. }: &Move| {
        let selector = format!("metadata.name={name},spec.nodeName={from}");
        line([
            "kubectl",
            "wait",
            "pods",
            "-n",
            namespace,
            "--for",
            "delete",
            "--timeout",
            "10m",
            "--field-selector",
            &selector,
        ])
    };
    let on_nodes =
        |verb| (!cordons.is_empty()).then(|| line(["kubectl", verb].into_iter().chain(cordons.iter().map(|it| &**it))));
    let middle = moves.iter().map(evict).chain(moves.iter().map(wait)).chain([PAUSE.to_owned()]);
    on_nodes("cordon").into_iter().chain(middle).chain(on_nodes("uncordon")).collect()
}

/// A snapshot file may hold names that no cluster would.
fn line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::try_join(words).unwrap_or_else(|_| "false".to_owned())
}
