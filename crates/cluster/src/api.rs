//! Requests to the API server.

use std::time::Duration;

use berth_k8s::{ClusterFacts, Kind, Only, Resource};
use berth_model::problem::Problem;
use http::Method;
use kube::{
    Client, ResourceExt,
    api::{ApiResource, DynamicObject, ListParams, Patch, PatchParams, PostParams, TypeMeta},
};
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::{
    Scope,
    errors::silence,
    request::{FIELD_MANAGER, send, strict, write},
};

const PING_TIMEOUT: Duration = Duration::from_secs(10);
/// As client-go's pager.
const PAGE_SIZE: u32 = 500;

#[derive(Clone)]
pub struct Api {
    pub(crate) client: Client,
    /// Without any credentials. Berth's own certificate would outrank a caller's token.
    pub(crate) bare: Client,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Every check and admission step runs, and nothing is stored.
    DryRun,
    Write,
}

/// Which part of a list to read.
#[derive(Clone, Debug, Default)]
pub struct Paging {
    /// `None` for all that remains.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub token: Option<String>,
}

pub struct Page<T> {
    pub items: Vec<T>,
    /// `None` on the last page.
    pub next: Option<String>,
}

impl Api {
    pub async fn get(&self, resource: &Resource, scope: Scope<&str>, name: &str) -> Result<Value, Problem> {
        let api = self.of(resource, scope)?;
        send(resource, name, api.get(segment(&resource.kind, name)?)).await.map(|object| json!(object))
    }

    /// Every object that has the label, if one is given.
    pub async fn list(
        &self,
        resource: &Resource,
        scope: Scope<&str>,
        label: Option<(&str, &str)>,
    ) -> Result<Vec<Value>, Problem> {
        self.pages(resource, scope, label.map(Only::Labelled))?.all().await
    }

    /// Every object whose fields have these values. Each kind lets only some of its fields be selected.
    pub async fn list_where(
        &self,
        resource: &Resource,
        scope: Scope<&str>,
        fields: &[(&str, &str)],
    ) -> Result<Vec<Value>, Problem> {
        let terms = fields.iter().map(|&(field, value)| Ok(selector((field, plain(&resource.kind, value)?))));
        let terms = terms.collect::<Result<Vec<_>, Problem>>()?;
        let params = ListParams::default().fields(&terms.join(",")).limit(PAGE_SIZE);
        Pages { api: self.of(resource, scope)?, resource: resource.clone(), next: Some(params) }.all().await
    }

    /// One page of the objects that have the label, for a caller who keeps the token.
    pub async fn page(
        &self,
        resource: &Resource,
        scope: Scope<&str>,
        label: (&str, &str),
        paging: Paging,
    ) -> Result<Page<Value>, Problem> {
        let params = ListParams {
            limit: paging.limit,
            continue_token: paging.token,
            ..ListParams::default().labels(&selector(label))
        };
        let mut pages = Pages { api: self.of(resource, scope)?, resource: resource.clone(), next: Some(params) };
        let items = pages.next().await?.unwrap_or_default();
        Ok(Page { items, next: pages.next.and_then(|params| params.continue_token) })
    }

    /// As [`list`](Self::list), a page at a time.
    pub fn pages(&self, resource: &Resource, scope: Scope<&str>, only: Option<Only>) -> Result<Pages, Problem> {
        let (label_selector, field_selector) = selectors(only);
        let params = ListParams { label_selector, field_selector, ..ListParams::default().limit(PAGE_SIZE) };
        Ok(Pages { api: self.of(resource, scope)?, resource: resource.clone(), next: Some(params) })
    }

    /// The namespace of the kubeconfig's context, or of the pod that Berth runs in.
    pub fn default_namespace(&self) -> &str {
        self.client.default_namespace()
    }

    pub async fn create(&self, resource: &Resource, object: &Value, mode: Mode) -> Result<Value, Problem> {
        let api = self.of(resource, Scope::of_field(object["metadata"]["namespace"].as_str().unwrap_or_default()))?;
        self.post(&api, &resource.kind, object, mode).await
    }

    pub(crate) async fn post(
        &self,
        api: &kube::Api<DynamicObject>,
        kind: &str,
        object: &Value,
        mode: Mode,
    ) -> Result<Value, Problem> {
        self.store(FIELD_MANAGER, Method::POST, api.resource_url(), kind, object, mode).await
    }

    pub(crate) async fn store(
        &self,
        manager: &str,
        method: Method,
        path: &str,
        kind: &str,
        object: &Value,
        mode: Mode,
    ) -> Result<Value, Problem> {
        let name = object["metadata"]["name"].as_str().unwrap_or_default();
        write(mode, kind, name, self.client.request(strict(manager, method, path, object, mode)?)).await
    }

    /// Posts a question, such as a TokenReview, which stores nothing.
    pub(crate) async fn ask(&self, resource: &Resource, review: &Value) -> Result<Value, Problem> {
        let api = self.everywhere::<DynamicObject>(resource);
        let request = strict(FIELD_MANAGER, Method::POST, api.resource_url(), review, Mode::Write)?;
        send(resource, "", self.client.request(request)).await
    }

    /// Whether the API server answers at all, and with which release.
    pub(crate) async fn ping(&self) -> Result<ClusterFacts, Problem> {
        match timeout(PING_TIMEOUT, send(Kind::Node.resource(), "", self.client.apiserver_version())).await {
            Err(_) => Err(Problem::Unreachable(silence(PING_TIMEOUT))),
            Ok(Err(unreachable @ Problem::Unreachable(_))) => Err(unreachable),
            Ok(reply) => Ok(ClusterFacts::new(None, reply.ok().and_then(|version| version.git_version.parse().ok()))),
        }
    }

    /// Applies a JSON patch.
    pub async fn patch(
        &self,
        resource: &Resource,
        scope: Scope<&str>,
        name: &str,
        patch: Value,
    ) -> Result<(), Problem> {
        let patch =
            serde_json::from_value(patch).map_err(|error| Problem::Internal(format!("Not a patch: {error}")))?;
        let params = PatchParams { field_manager: Some(FIELD_MANAGER.to_owned()), ..PatchParams::default() };
        let api = self.of(resource, scope)?;
        write(
            Mode::Write,
            &resource.kind,
            name,
            api.patch(segment(&resource.kind, name)?, &params, &Patch::<()>::Json(patch)),
        )
        .await
        .map(drop)
    }

    /// Not strict: an older schema drops the fields that it does not know yet.
    pub(crate) async fn replace_status(
        &self,
        resource: &Resource,
        object: &DynamicObject,
    ) -> Result<DynamicObject, Problem> {
        let scope = object.metadata.namespace.as_deref().map_or(Scope::Cluster, Scope::of_field);
        let (api, name) = (self.of(resource, scope)?, object.name_any());
        let params = PostParams { field_manager: Some(FIELD_MANAGER.to_owned()), ..PostParams::default() };
        send(resource, &name, api.replace_status(&name, &params, object)).await
    }

    /// Fails with [`Problem::NotInstalled`] if the cluster does not know the kind.
    pub async fn check_installed(&self, resource: &Resource) -> Result<(), Problem> {
        if !resource.api_version.contains('/') {
            return Ok(());
        }
        let served = send(resource, "", self.client.list_api_group_resources(&resource.api_version)).await?;
        let is_served = served.resources.iter().any(|served| served.name == resource.plural);
        if is_served { Ok(()) } else { Err(Problem::NotInstalled(resource.kind.to_string())) }
    }

    /// The kind in a version that the cluster serves.
    pub async fn served(&self, resource: &Resource) -> Result<Resource, Problem> {
        match (self.check_installed(resource).await, resource.older()) {
            (Err(Problem::NotInstalled(_)), Some(older)) => self.check_installed(&older).await.map(|()| older),
            (checked, _) => checked.map(|()| resource.clone()),
        }
    }

    pub(crate) fn everywhere<K: kube::Resource<DynamicType = ApiResource>>(&self, resource: &Resource) -> kube::Api<K> {
        kube::Api::all_with(self.client.clone(), &dynamic(resource))
    }

    pub(crate) fn of(&self, resource: &Resource, scope: Scope<&str>) -> Result<kube::Api<DynamicObject>, Problem> {
        let Scope::Namespace(namespace) = scope else { return Ok(self.everywhere(resource)) };
        Ok(kube::Api::namespaced_with(self.client.clone(), plain("Namespace", namespace)?, &dynamic(resource)))
    }
}

pub struct Pages {
    api: kube::Api<DynamicObject>,
    resource: Resource,
    next: Option<ListParams>,
}

impl Pages {
    async fn all(mut self) -> Result<Vec<Value>, Problem> {
        let mut objects = Vec::new();
        while let Some(page) = self.next().await? {
            objects.extend(page);
        }
        Ok(objects)
    }

    pub fn has_more(&self) -> bool {
        self.next.is_some()
    }

    pub async fn next(&mut self) -> Result<Option<Vec<Value>>, Problem> {
        let Some(params) = self.next.take() else { return Ok(None) };
        let page = send(&self.resource, "", self.api.list(&params)).await?;
        self.next =
            page.metadata.continue_.filter(|token| !token.is_empty()).map(|token| params.continue_token(&token));
        // The items of a built-in kind's list do not name their kind.
        let types = TypeMeta { kind: page.types.kind.trim_end_matches("List").to_owned(), ..page.types };
        Ok(Some(
            page.items.into_iter().map(|item| json!(DynamicObject { types: Some(types.clone()), ..item })).collect(),
        ))
    }
}

fn selector((key, value): (&str, &str)) -> String {
    format!("{key}={value}")
}

/// A label selector and a field selector.
pub(crate) fn selectors(only: Option<Only>) -> (Option<String>, Option<String>) {
    match only {
        Some(Only::Labelled(label)) => (Some(selector(label)), None),
        Some(Only::Named(name)) => (None, Some(selector(("metadata.name", name)))),
        None => (None, None),
    }
}

pub(crate) fn dynamic(Resource { api_version, kind, plural }: &Resource) -> ApiResource {
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    ApiResource {
        group: group.into(),
        version: version.into(),
        api_version: api_version.to_string(),
        kind: kind.to_string(),
        plural: plural.to_string(),
    }
}

/// What the API server asks of any name. Each kind has further rules of its own, which are left to it.
pub(crate) fn segment<'a>(kind: &str, name: &'a str) -> Result<&'a str, Problem> {
    let is_segment = !name.contains(['/', '%']) && !matches!(name, "" | "." | "..");
    if is_segment { Ok(name) } else { Err(Problem::NotFound(format!("{kind} {name}"))) }
}

/// For what the client does not escape, as it does an object's name: a namespace, a group, a selector's value.
pub(crate) fn plain<'a>(kind: &str, name: &'a str) -> Result<&'a str, Problem> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-._:".contains(c));
    if is_plain { segment(kind, name) } else { Err(Problem::NotFound(format!("{kind} {name}"))) }
}
