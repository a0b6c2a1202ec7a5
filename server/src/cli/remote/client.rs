//! Calls to Berth's API, whose failures come back as the problems that they were.

use std::time::Duration;

use axum::{
    Router,
    body::{Body, to_bytes},
    http::{Method, Request, Response, header},
};
use berth_model::{
    cluster::{AUTO, Me, PARAMETER},
    consent::Consent,
    problem::Problem,
};
use berth_portal::Portal;
use reqwest::{Url, redirect};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tower::ServiceExt;

use super::Credentials;
use crate::web::{self, CLI_AGENT};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const LARGEST_REPLY: usize = 512 << 20;

#[derive(Clone)]
pub struct Client {
    base: Url,
    transport: Transport,
    namespace: Option<String>,
    /// A cluster's name, or `auto`.
    cluster: Option<String>,
}

#[derive(Clone)]
enum Transport {
    Remote { http: reqwest::Client, token: Option<String> },
    Local(Router),
}

/// A request that has yet to be sent.
#[must_use]
pub struct Call<'a> {
    client: &'a Client,
    method: Method,
    url: Url,
    body: String,
}

impl Client {
    pub fn remote(Credentials { server, token, namespace }: Credentials) -> anyhow::Result<Self> {
        let base: Url = server.parse()?;
        // A redirect could lead the token elsewhere.
        let http = reqwest::Client::builder().redirect(redirect::Policy::none()).connect_timeout(CONNECT_TIMEOUT);
        let is_loopback = berth_portal::Domain::beside(base.authority()).is_some();
        let http = if is_loopback { http.no_proxy() } else { http }.build()?;
        Ok(Self { base, transport: Transport::Remote { http, token }, namespace, cluster: None })
    }

    pub fn local(portal: Portal) -> anyhow::Result<Self> {
        let namespace = Some(portal.default_namespace().to_owned());
        Ok(Self {
            base: "http://localhost/".parse()?,
            transport: Transport::Local(web::local_api(portal)),
            namespace,
            cluster: None,
        })
    }

    #[must_use]
    pub fn on(self, cluster: Option<String>) -> Self {
        Self { cluster, ..self }
    }

    /// `None` if that is left to Berth.
    pub fn cluster(&self) -> Option<&str> {
        self.cluster.as_deref().filter(|name| *name != AUTO)
    }

    pub fn chooses(&self) -> bool {
        self.cluster.as_deref() == Some(AUTO)
    }

    /// What talks to the server, and with which token. `None` without a server.
    pub fn connection(&self) -> Option<(&reqwest::Client, Option<&str>)> {
        if let Transport::Remote { http, token } = &self.transport { Some((http, token.as_deref())) } else { None }
    }

    /// The one that was asked for, or else that of the login, or else the caller's first.
    pub async fn namespace(&self, asked: Option<&str>) -> Result<String, Problem> {
        match asked.or(self.namespace.as_deref()) {
            Some(namespace) => Ok(namespace.to_owned()),
            None => Ok(self.call(Method::GET, &["me"]).json::<Me>().await?.namespace),
        }
    }

    /// Below the server's base path.
    pub fn url(&self, path: &[&str]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        url
    }

    /// `path` is below `/api/v1`.
    pub fn call(&self, method: Method, path: &[&str]) -> Call<'_> {
        Call { client: self, method, url: self.url(&[&["api", "v1"], path].concat()), body: String::new() }
            .with(PARAMETER, self.cluster())
    }
}

impl Call<'_> {
    /// A value that is empty, `null` or `false` is left out.
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        let text = match json!(value) {
            Value::Null | Value::Bool(false) => String::new(),
            Value::String(text) => text,
            other => other.to_string(),
        };
        if !text.is_empty() {
            self.url.query_pairs_mut().append_pair(name, &text);
        }
        self
    }

    /// Each field of a struct.
    pub fn with_all(self, query: &impl Serialize) -> Self {
        json!(query).as_object().into_iter().flatten().fold(self, |call, (name, value)| call.with(name, value))
    }

    /// For a call that takes `auto`.
    pub fn submitting(self) -> Self {
        let chooses = self.client.chooses();
        self.with(PARAMETER, chooses.then_some(AUTO))
    }

    pub fn consenting(self, Consent { plan, existing, force, is_dry_run, .. }: &Consent) -> Self {
        self.with("plan", plan).with("existing", existing).with("force", force).with("dryRun", is_dry_run)
    }

    pub fn body(self, body: String) -> Self {
        Self { body, ..self }
    }

    pub async fn json<T: DeserializeOwned>(self) -> Result<T, Problem> {
        let server = self.client.base.clone();
        let bytes = to_bytes(self.stream().await?, LARGEST_REPLY).await;
        let bytes = bytes.map_err(|error| Problem::Internal(format!("the reply of {server} broke off: {error}")))?;
        serde_json::from_slice(&bytes)
            .map_err(|error| Problem::Internal(format!("{server} is no Berth, or one of another release: {error}")))
    }

    pub async fn stream(self) -> Result<Body, Problem> {
        let (server, is_write) = (self.client.base.clone(), !self.method.is_safe());
        let reply = self.send().await.map_err(|error| {
            let was_sent =
                error.downcast_ref().is_some_and(|error: &reqwest::Error| !error.is_connect() && !error.is_builder());
            let doubt = if is_write && was_sent { " (the request may have been carried out all the same)" } else { "" };
            Problem::Internal(format!("{server} does not answer{doubt}: {}", error.root_cause()))
        })?;
        let (head, body) = reply.into_parts();
        if head.status.is_success() {
            return Ok(body);
        }
        let told = to_bytes(body, LARGEST_REPLY).await.ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Err(told
            .as_ref()
            .and_then(problem)
            .unwrap_or_else(|| Problem::Internal(format!("{server} answered {}", head.status))))
    }

    async fn send(self) -> anyhow::Result<Response<Body>> {
        let request =
            Request::builder().method(self.method).uri(self.url.as_str()).header(header::USER_AGENT, CLI_AGENT);
        match &self.client.transport {
            Transport::Local(api) => Ok(api.clone().oneshot(request.body(Body::from(self.body))?).await?),
            Transport::Remote { http, token } => {
                let request = reqwest::RequestBuilder::from_parts(http.clone(), request.body(self.body)?.try_into()?);
                let reply = token.iter().fold(request, reqwest::RequestBuilder::bearer_auth).send().await?;
                Ok(Response::from(reply).map(Body::new))
            }
        }
    }
}

/// Those that a command acts on keep their kind. For the others the message is enough.
fn problem(error: &Value) -> Option<Problem> {
    let (plan, message) = (|| Box::deserialize(&error["plan"]).ok(), error["message"].as_str()?);
    Some(match error["problem"].as_str()? {
        "refused" => Problem::Refused(Box::deserialize(&error["detail"]).ok()?),
        "needsConsent" => Problem::NeedsConsent(plan()?),
        "planChanged" => Problem::PlanChanged(plan()?),
        "notFound" => Problem::NotFound(error["detail"].as_str()?.to_owned()),
        "alreadyExists" => Problem::AlreadyExists(error["detail"].as_str()?.to_owned()),
        "forbidden" => Problem::Forbidden(message.to_owned()),
        "signedOut" => Problem::SignedOut(format!("{message} Run berth login.")),
        _ => Problem::Internal(message.to_owned()),
    })
}
