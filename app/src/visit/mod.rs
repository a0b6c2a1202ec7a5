//! One request for a page or of a server function, and what a page answers.

mod clusters;

use std::{collections::BTreeMap, convert::Infallible, sync::Arc};

use axum::{
    extract::{FromRequest, FromRequestParts, Path, Request},
    http::{Method, request::Parts},
    response::{IntoResponse, Response},
};
use berth_model::{
    access::{Ability, Denial},
    cluster::{ALL, AUTO, ClusterInfo, PARAMETER},
    history::EntryPoint,
    live,
    problem::Problem,
};
use berth_portal::{ClusterHandle, NamespaceHandle, Portal, Scope, Session};
use itertools::Itertools;
use leptos::prelude::*;
use serde::de::DeserializeOwned;

pub use self::clusters::{Gathered, Within};
use crate::{
    appearance::Appearance,
    forms,
    routes::{self, Section},
    urls,
};

/// Who asks. Server functions find it as a context.
#[derive(Clone)]
pub struct Caller {
    session: Arc<Session>,
    /// The cluster that the address names, or empty.
    asked: String,
    pub request: Arc<Parts>,
}

/// A server function that is being run, as a context.
pub struct Invocation {
    pub function: String,
    pub arguments: Arc<str>,
}

#[derive(Clone)]
pub struct Visit {
    /// As the person behind the request may use it.
    pub cluster: ClusterHandle,
    /// Whether it is about all clusters. `cluster` is then the first on which they can work in the namespace.
    pub spans_clusters: bool,
    /// Why the cluster that was asked for cannot be had. Nothing may then be done on `cluster`.
    pub lapse: Option<Problem>,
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
    /// The browser half keeps asking for it.
    Shown(AnyView),
    /// It keeps itself current.
    Editor(AnyView),
    Moved(String),
}

impl FromRequestParts<Portal> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, portal: &Portal) -> Result<Self, Infallible> {
        let session = portal.session(EntryPoint::Ui, request.extensions.get().cloned());
        let caller =
            Self { session, asked: Appearance::current().cluster.unwrap_or_default(), request: request.clone().into() };
        provide_context(caller.clone());
        Ok(caller)
    }
}

impl Caller {
    async fn visit(self, ns: &str) -> Visit {
        let Self { session, asked, request } = self;
        let (first, wants_all) = (session.first_cluster(), asked == ALL || asked == AUTO);
        // A stranger's address keeps its cluster, for after the login.
        let is_known = first.require_sign_in().is_ok();
        let spans_clusters = wants_all && is_known && session.has_several();
        let found = match &*asked {
            _ if spans_clusters => Ok(Box::pin(clusters::base(&session, ns)).await),
            name if is_known && !wants_all => Box::pin(session.cluster(name, ns)).await,
            _ => Ok(first.clone()),
        };
        if let (Ok(cluster), true) = (&found, is_known) {
            let cluster = cluster.label().map(|name| if spans_clusters { ALL } else { name }.to_owned());
            provide_context(Appearance { cluster, ..Appearance::current() });
        }
        let (lapse, cluster) = (found.as_ref().err().cloned(), found.unwrap_or(first));
        let info = match &lapse {
            Some(problem) => Err(problem.clone()),
            None => cluster.info(Scope::of_field(ns)).await,
        };
        // A page may know them better than a function that it calls.
        if use_context::<Denials>().is_none() {
            provide_context(Denials(info.as_ref().map(|info| info.denials.clone()).unwrap_or_default()));
        }
        Visit {
            namespace: cluster.namespace(ns),
            cluster,
            spans_clusters,
            lapse,
            ns: ns.to_owned(),
            info,
            parameters: BTreeMap::new(),
            query: form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes()).into_owned().collect(),
            body: None,
            request,
        }
    }
}

impl Invocation {
    /// The same call as a button's value, with the digest of the plan that it led to.
    pub fn confirming(&self, digest: &str) -> String {
        let kept = self.arguments.split('&').filter(|pair| !pair.starts_with("plan=")).join("&");
        format!("{}?{kept}&plan={digest}", self.function)
    }
}

impl FromRequest<Portal> for Visit {
    type Rejection = Response;

    async fn from_request(request: Request, portal: &Portal) -> Result<Self, Response> {
        let (mut request, body) = request.into_parts();
        let parameters = Path::<BTreeMap<String, String>>::from_request_parts(&mut request, portal).await;
        let parameters = parameters.map(|Path(parameters)| parameters).unwrap_or_default();
        let (Ok(caller), is_post) =
            (Caller::from_request_parts(&mut request, portal).await, request.method == Method::POST);
        let body = String::from_request(Request::from_parts(request, body), portal).await;
        let body = body.map_err(IntoResponse::into_response)?;
        let visit = caller.visit(parameters.get("namespace").map_or("", String::as_str)).await;
        Ok(Self { parameters, body: is_post.then(|| body.into()), ..visit })
    }
}

impl Visit {
    /// That of whoever has called a server function.
    pub async fn within(namespace: &str) -> Result<Self, Problem> {
        let visit = Self::anywhere(namespace).await?;
        if visit.spans_clusters { Err(Problem::at(PARAMETER, "Choose one cluster for this.")) } else { Ok(visit) }
    }

    /// The same for a function that may be about all clusters.
    pub async fn anywhere(namespace: &str) -> Result<Self, Problem> {
        let visit = use_context::<Caller>().ok_or_else(Problem::signed_out)?.visit(namespace).await;
        visit.cluster.require_sign_in()?;
        visit.lapse.clone().map_or(Ok(visit), Err)
    }

    /// A part of the path, by the name that its route gives it.
    pub fn parameter(&self, name: &str) -> String {
        self.parameters.get(name).cloned().unwrap_or_default()
    }

    /// Empty if the query has no such value.
    pub fn query(&self, name: &str) -> &str {
        self.queries(name).next().unwrap_or_default()
    }

    pub fn queries<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.query.iter().filter(move |(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// The query as a form.
    pub fn asked<F: DeserializeOwned>(&self) -> Result<F, Problem> {
        forms::decode(self.request.uri.query().unwrap_or_default())
    }

    /// An editor's form, if that is what was posted.
    pub fn posted<F: DeserializeOwned>(&self) -> Result<Option<F>, Problem> {
        let is_editors = self.input(forms::EDITOR).is_some() || self.input(live::CALL).is_none();
        self.body.as_deref().filter(|_| is_editors).map(forms::decode).transpose()
    }

    pub fn inputs(&self) -> impl Iterator<Item = (String, String)> {
        form_urlencoded::parse(self.body.as_deref().unwrap_or_default().as_bytes()).into_owned()
    }

    /// One posted value, such as the pressed button's.
    pub fn input(&self, name: &str) -> Option<String> {
        self.inputs().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    /// While that is not known, nothing is held back.
    pub fn may(&self, ability: Ability) -> bool {
        self.info.iter().flat_map(|info| &info.denials).all(|denial| denial.ability != ability)
    }

    pub fn may_open(&self, section: &Section) -> bool {
        section.needs.iter().all(|ability| self.may(*ability))
    }

    /// Whether a page that is open only renews itself.
    pub fn is_refresh(&self) -> bool {
        self.request.headers.get(live::REQUEST).is_some_and(|cause| cause == live::REFRESH)
    }

    /// Its address without the base path, the theme or the embedding.
    pub fn place(&self) -> String {
        Appearance { cluster: Appearance::current().cluster, ..Appearance::default() }
            .put_on(self.request.uri.path_and_query().map_or("", |own| own.as_str()))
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
        Ok(Self::Shown(view.into_any()))
    }

    pub fn go(to: String) -> Reply {
        Ok(Self::Moved(to))
    }
}

/// What the visitor may not do, as a context.
#[derive(Clone)]
pub struct Denials(Vec<Denial>);

impl Denials {
    /// These come before those that are known, whose reasons say less.
    pub fn narrow(more: Vec<Denial>) {
        let known = use_context().map_or_else(Vec::new, |Self(known)| known);
        provide_context(Self([more, known].concat()));
    }

    /// Why they lack this ability, if they do.
    pub fn reason(ability: Ability) -> Option<String> {
        let Self(denials) = use_context()?;
        denials.into_iter().find(|denial| denial.ability == ability).map(|denial| denial.reason)
    }
}
