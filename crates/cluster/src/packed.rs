//! A watched object as text.
//!
//! A page of each kind's listing waits whole for its turn. As trees of JSON the pages would take more memory than the
//! snapshot, and the allocator would keep it.

use std::borrow::Cow;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::{
    Resource,
    api::{ApiResource, DynamicObject, ObjectMeta},
    core::DynamicResourceScope,
};
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::{Value, value::RawValue};

#[derive(Clone, Debug)]
pub(crate) struct Packed {
    /// Only the fields of [`Label`].
    metadata: Box<ObjectMeta>,
    json: Box<[u8]>,
}

#[derive(Deserialize)]
struct Labelled<'a> {
    #[serde(borrow)]
    metadata: Label<'a>,
}

/// What is read without unpacking.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Label<'a> {
    name: Option<String>,
    namespace: Option<String>,
    resource_version: Option<String>,
    owner_references: Option<Vec<OwnerReference>>,
    #[serde(borrow)]
    managed_fields: Option<&'a RawValue>,
}

impl Packed {
    pub fn unpack(&self) -> Value {
        serde_json::from_slice(&self.json).unwrap_or_default()
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut json = Vec::new();
        serde_transcode::transcode(deserializer, &mut serde_json::Serializer::new(&mut json)).map_err(Error::custom)?;
        let Labelled { metadata: Label { name, namespace, resource_version, owner_references, managed_fields } } =
            serde_json::from_slice(&json).map_err(Error::custom)?;
        // They are up to half of an object, and no watch reads them.
        if let Some(unread) = managed_fields.map(RawValue::get) {
            let start = unread.as_ptr().addr() - json.as_ptr().addr();
            let span = start..start + unread.len();
            json.splice(span, *b"null");
        }
        let metadata = ObjectMeta { name, namespace, resource_version, owner_references, ..ObjectMeta::default() };
        Ok(Self { metadata: metadata.into(), json: json.into() })
    }
}

impl Resource for Packed {
    type DynamicType = ApiResource;
    type Scope = DynamicResourceScope;

    fn kind(resource: &ApiResource) -> Cow<'_, str> {
        DynamicObject::kind(resource)
    }

    fn group(resource: &ApiResource) -> Cow<'_, str> {
        DynamicObject::group(resource)
    }

    fn version(resource: &ApiResource) -> Cow<'_, str> {
        DynamicObject::version(resource)
    }

    fn plural(resource: &ApiResource) -> Cow<'_, str> {
        DynamicObject::plural(resource)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}

#[cfg(test)]
mod tests {
    use kube::{ResourceExt, api::WatchEvent};
    use serde_json::json;

    use super::*;

    #[test]
    fn an_object_comes_out_as_it_went_in_whatever_the_order_of_its_event() {
        let metadata = json!({ "name": "é\"", "resourceVersion": "7", "labels": { "a": "b" } });
        let object = json!({ "spec": { "sizes": [1, -2, 0.5, null, true] }, "metadata": metadata });
        for event in [json!({ "type": "ADDED", "object": object }), json!({ "object": object, "type": "ADDED" })] {
            let Ok(WatchEvent::<Packed>::Added(packed)) = serde_json::from_str(&event.to_string()) else {
                panic!("{event} was not read")
            };
            assert_eq!((packed.unpack(), packed.resource_version()), (object.clone(), Some("7".to_owned())));
        }
    }

    #[test]
    fn only_its_own_managed_fields_are_dropped() {
        let object =
            |own| json!({ "metadata": { "managedFields": own, "name": "a" }, "spec": { "managedFields": [2] } });
        let packed: Packed = serde_json::from_value(object(json!([{ "manager": "é" }]))).unwrap();
        assert_eq!(packed.unpack(), object(Value::Null));
    }
}
