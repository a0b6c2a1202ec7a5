//! Writing a snapshot's objects, with their owners, their status and their pending deletion.

use std::collections::HashMap;

use futures::{StreamExt, stream};
use kube::{
    Client, ResourceExt,
    api::{DeleteParams, DynamicObject, Patch, PatchParams, PostParams},
};
use serde_json::{Value, json};

use super::{
    LeftOut, Refused,
    complete::complete,
    kinds::{CLAIM, Kind, NAMESPACE, POD},
};
use crate::Result;

const WRITES_AT_ONCE: usize = 16;
/// No API server has this group. The garbage collector cannot look up such an owner, so it keeps what that owns.
const ABSENT: &str = "absent.berth.dev/v1";
/// Keeps a terminating pod, and the room that it holds, from the simulated kubelet.
const TERMINATING: &str = "berth.dev/copied-while-terminating";

pub struct Writer {
    client: Client,
    /// The new UID of each object that was written, by [`Kind::describe`].
    uids: HashMap<String, String>,
    left_out: LeftOut,
}

impl Writer {
    pub fn new(client: Client, left_out: LeftOut) -> Self {
        Self { client, uids: HashMap::new(), left_out }
    }

    pub fn finish(self) -> LeftOut {
        self.left_out
    }

    /// Notes each object that is refused, and fails only if the API server does not answer.
    pub async fn write_all(&mut self, kind: Kind, objects: Vec<Value>) -> Result<()> {
        let this = &*self;
        let writes = stream::iter(objects).map(|object| async move {
            let name = object["metadata"]["name"].as_str().unwrap_or("without a name");
            (kind.describe(kind.namespace(&object), name), this.write(kind, object).await)
        });
        for (object, outcome) in writes.buffered(WRITES_AT_ONCE).collect::<Vec<_>>().await {
            let cause = match outcome {
                Ok(stored) => {
                    self.uids.insert(object, stored.uid().unwrap_or_default());
                    continue;
                }
                Err(kube::Error::Api(status)) => status.message,
                Err(error @ (kube::Error::SerdeError(_) | kube::Error::BuildRequest(_))) => error.to_string(),
                Err(error) => return Err(error.into()),
            };
            self.left_out.refused.push(Refused { object, cause });
        }
        Ok(())
    }

    async fn write(&self, kind: Kind, mut object: Value) -> kube::Result<DynamicObject> {
        let api = kind.api(self.client.clone(), kind.namespace(&object));
        // A namespace that is deleted would take its objects with it.
        let is_terminating = kind != NAMESPACE && !object["metadata"]["deletionTimestamp"].is_null();
        self.renew_metadata(kind, &mut object, is_terminating);
        self.renew_claim(&mut object);
        self.renew_consumers(kind, &mut object);
        complete(kind, &mut object);
        let object: DynamicObject = serde_json::from_value(object).map_err(kube::Error::SerdeError)?;
        let (name, options) = (object.name_any(), PatchParams::default());

        let stored = match api.create(&PostParams::default(), &object).await {
            // The API server makes some namespaces and priority classes itself.
            Err(kube::Error::Api(status)) if status.is_already_exists() => {
                api.patch(&name, &options, &Patch::Merge(json!({"metadata": object.metadata}))).await?
            }
            created => created?,
        };
        // Creating keeps only a node's status, and a namespace's follows from its deletion.
        if let Some(status) = object.data.get("status").filter(|_| !matches!(kind.name, "Node" | "Namespace")) {
            api.patch_status(&name, &options, &Patch::Merge(json!({"status": status}))).await?;
        }
        if is_terminating {
            api.delete(&name, &DeleteParams::default()).await?;
        }
        Ok(stored)
    }

    /// Drops what the other API server set, and points owner references at the objects of this one.
    fn renew_metadata(&self, kind: Kind, object: &mut Value, is_terminating: bool) {
        let (old, namespace) = (&object["metadata"], kind.namespace(object));
        let owners = old["ownerReferences"].as_array().into_iter().flatten();
        let metadata = json!({
            "name": old["name"],
            "namespace": namespace,
            "labels": old["labels"],
            "annotations": old["annotations"],
            "ownerReferences": owners.map(|owner| self.owner(owner, namespace)).collect::<Value>(),
            "finalizers": is_terminating.then_some([TERMINATING]),
        });
        let resource = kind.resource();
        json_patch::merge(
            object,
            &json!({"apiVersion": resource.api_version, "kind": resource.kind, "metadata": null}),
        );
        json_patch::merge(object, &json!({"metadata": metadata}));
    }

    /// The UID in a volume's `claimRef` tells a bound volume from a reserved or a released one.
    fn renew_claim(&self, volume: &mut Value) {
        let phase = volume["status"]["phase"].clone();
        let Some(claim) = volume.pointer_mut("/spec/claimRef") else { return };
        let uid = match phase.as_str() {
            Some("Bound") => self.uid(Some(CLAIM), claim["namespace"].as_str(), claim),
            Some("Released" | "Failed") => Some(ABSENT),
            _ => None,
        };
        json_patch::merge(claim, &json!({"uid": uid, "resourceVersion": null}));
    }

    /// A device claim is reserved for pods by their UIDs. Its finalizer has it freed once they are gone.
    fn renew_consumers(&self, kind: Kind, claim: &mut Value) {
        let namespace = kind.namespace(claim).map(str::to_owned);
        let Some(Value::Array(consumers)) = claim.pointer_mut("/status/reservedFor") else { return };
        for consumer in consumers {
            let of_pod =
                self.uid(Some(POD), namespace.as_deref(), consumer).map(|uid| json!({"resource": "pods", "uid": uid}));
            let absent = || json!({"apiGroup": "absent.berth.dev", "resource": "pods", "uid": consumer["name"]});
            let renewed = of_pod.unwrap_or_else(absent);
            json_patch::merge(consumer, &renewed);
        }
        json_patch::merge(claim, &json!({"metadata": {"finalizers": ["resource.kubernetes.io/delete-protection"]}}));
    }

    fn owner(&self, owner: &Value, namespace: Option<&str>) -> Value {
        let kind = Kind::of(owner);
        let (api_version, uid) = match kind.zip(self.uid(kind, namespace, owner)) {
            Some((kind, uid)) => (kind.resource().api_version, uid.to_owned()),
            None => {
                (ABSENT.to_owned(), format!("{}/{}/{}", namespace.unwrap_or_default(), owner["kind"], owner["name"]))
            }
        };
        json!({
            "apiVersion": api_version, "uid": uid,
            "kind": owner["kind"], "name": owner["name"], "controller": owner["controller"],
        })
    }

    fn uid(&self, kind: Option<Kind>, namespace: Option<&str>, reference: &Value) -> Option<&str> {
        self.uids.get(&kind?.describe(namespace, reference["name"].as_str()?)).map(String::as_str)
    }
}
