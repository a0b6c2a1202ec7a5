//! One request for a page, and what a page answers.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    extract::{FromRequest, FromRequestParts, Path, Request},
    http::{Method, StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use berth_model::{
    access::Denial,
    cluster::ClusterInfo,
    consent::{Consent, Existing},
    history::EntryPoint,
    live,
    plan::Step,
    problem::Problem,
};
use berth_portal::{ClusterHandle, NamespaceHandle, Portal, Scope};
use leptos::prelude::*;
use serde::de::DeserializeOwned;

use crate::{
    appearance::Appearance,
    forms::{self, Draft, Intent, PLAN, Rows},
    routes, urls,
};

#[derive(Clone)]
pub struct Visit {
    /// As the person behind the request may use it.
    pub cluster: ClusterHandle,
    pub namespace: NamespaceHandle,
    /// The namespace's name, for addresses. Empty on a page that is in none.
    pub ns: String,
    pub info: Result<ClusterInfo, Problem>,
    pub request: Arc<Parts>,
    parameters: BTreeMap<String, String>,
    query: Vec<(String, String)>,
    body: Option<Arc<str>>,
}

pub type Reply = Result<Page, Problem>;

pub enum Page {
    Shown {
        view: AnyView,
        /// Why what was posted was not carried out.
        failure: Option<Problem>,
        /// An address that opens the page as it is now.
        address: Option<String>,
    },
    Moved {
        to: String,
        /// What a host is told was launched.
        submitted: Vec<Step>,
    },
}

impl FromRequest<Portal> for Visit {
    type Rejection = Response;

    async fn from_request(request: Request, portal: &Portal) -> Result<Self, Response> {
        let (mut request, body) = request.into_parts();
        let parameters = Path::<BTreeMap<String, String>>::from_request_parts(&mut request, portal).await;
        let parameters = parameters.map(|Path(parameters)| parameters).unwrap_or_default();
        let body = String::from_request(Request::from_parts(request.clone(), body), portal).await;
        let body = body.map_err(IntoResponse::into_response)?;

        let session = portal.session(EntryPoint::Ui, request.extensions.get().cloned());
        let cluster = session.cluster(portal.default_cluster());
        let cluster = cluster.map_err(|unknown| (StatusCode::NOT_FOUND, unknown.to_string()).into_response())?;
        let ns = parameters.get("namespace").cloned().unwrap_or_default();
        let info = cluster.info(Scope::of_field(&ns)).await;
        provide_context(Denials(info.as_ref().map(|info| info.denials.clone()).unwrap_or_default()));
        Ok(Self {
            namespace: cluster.namespace(&ns),
            cluster,
            ns,
            info,
            parameters,
            query: form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes()).into_owned().collect(),
            body: (request.method == Method::POST).then(|| body.into()),
            request: request.into(),
        })
    }
}

impl Visit {
    /// A part of the path, by the name that its route gives it.
    pub fn parameter(&self, name: &str) -> String {
        self.parameters.get(name).cloned().unwrap_or_default()
    }

    /// Empty if the query has no such value.
    pub fn query(&self, name: &str) -> &str {
        self.query.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value)
    }

    /// The query as a form.
    pub fn asked<F: DeserializeOwned>(&self) -> Result<F, Problem> {
        forms::decode(self.request.uri.query().unwrap_or_default())
    }

    /// The posted form, with a row added or removed if that was the button.
    pub fn draft<F: DeserializeOwned + Rows>(&self) -> Result<Option<Draft<F>>, Problem> {
        let mut draft = self.posted::<F>()?;
        draft.iter_mut().for_each(|draft| draft.form.edit_rows(draft.intent));
        Ok(draft)
    }

    pub fn posted<F: DeserializeOwned>(&self) -> Result<Option<Draft<F>>, Problem> {
        let intent = self.intent();
        self.body.as_ref().map(|body| Ok(Draft { form: forms::decode(body)?, intent, problem: None })).transpose()
    }

    pub fn intent(&self) -> Intent {
        Intent::parse(&self.input("intent").unwrap_or_default())
    }

    /// A page changes nothing that exists without the digest of a plan that it has shown.
    pub fn consent(&self) -> Consent {
        Consent { plan: self.input(PLAN), ..Consent::up_to(Existing::Ask, false) }
    }

    /// The same, for a form that asks before it launches pods that could never start.
    pub fn consent_to_launch(&self) -> Consent {
        let is_confirmed = self.intent() == Intent::SubmitAnyway;
        Consent { force: is_confirmed, preempts: is_confirmed, ..self.consent() }
    }

    pub fn inputs(&self) -> impl Iterator<Item = (String, String)> {
        form_urlencoded::parse(self.body.as_deref().unwrap_or_default().as_bytes()).into_owned()
    }

    /// One posted value, such as the pressed button's.
    pub fn input(&self, name: &str) -> Option<String> {
        self.inputs().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    /// Whether a page that is open only renews itself.
    pub fn is_refresh(&self) -> bool {
        self.request.headers.get(live::REQUEST).is_some_and(|cause| cause == live::REFRESH)
    }

    /// Its address without the base path or the appearance.
    pub fn place(&self) -> String {
        Appearance::default().put_on(self.request.uri.path_and_query().map_or("", |own| own.as_str()))
    }

    /// The part of its place that is below the namespace.
    pub fn rest(&self) -> String {
        self.place().splitn(4, '/').nth(3).filter(|_| !self.ns.is_empty()).unwrap_or_default().to_owned()
    }

    pub fn is_widget(&self) -> bool {
        routes::is_widget(&self.rest())
    }

    pub fn url(&self) -> String {
        urls::page(&self.place())
    }

    /// Its address with other values in the query. An empty one is left out.
    pub fn url_with(&self, changes: &[(&str, &str)]) -> String {
        let kept = self.query.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let kept = kept.filter(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
        let query = urls::query(kept.chain(changes.iter().copied()).filter(|(_, value)| !value.is_empty()));
        urls::page(&format!("{}{query}", self.request.uri.path()))
    }
}

impl Page {
    pub fn show(view: impl IntoAny) -> Reply {
        Self::after(None, view)
    }

    /// The page on which a form was posted, if that may have failed.
    pub fn after(failure: Option<Problem>, view: impl IntoAny) -> Reply {
        Ok(Self::Shown { view: view.into_any(), failure, address: None })
    }

    pub fn go(to: String) -> Reply {
        Ok(Self::Moved { to, submitted: Vec::new() })
    }
}

/// What the visitor may not do, as a context.
#[derive(Clone, Default)]
pub struct Denials(pub Vec<Denial>);
