//! A pass lets one visitor reach one Service through Berth. It holds no token: their right is asked for anew, by name.
//!
//! A browser first gets a ticket, since that travels in an address, and trades it once for a pass in a cookie.

use std::{sync::Arc, time::Duration};

use berth_cluster::{Right, Scope};
use berth_model::{launch::Ide, problem::Problem};
use berth_workloads::{companions::SERVICES, running::entrance};
use jiff::{SignedDuration, Timestamp};
use moka::future::Cache;
use reqwest::Url;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{NamespaceHandle, Portal, key::random_secret};

const TICKET_LIFE: SignedDuration = SignedDuration::from_mins(5);
/// As long as a login.
const PASS_LIFE: SignedDuration = SignedDuration::from_hours(12);
/// How long a pass can outlive the right that it rests on, and a Service its change.
const REMEMBERED_FOR: Duration = Duration::from_secs(5);
const MOST_REMEMBERED: u64 = 10_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pass {
    pub namespace: String,
    pub service: String,
    pub port: u16,
    pub is_ray: bool,
    /// For a notebook: its editor, and its password's seed.
    pub notebook: Option<(String, String)>,
    /// The first label of the only host at which it counts. `None` for one that a terminal forwards.
    pub label: Option<String>,
    /// The id of the login that it ends with.
    pub login: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Issued {
    pass: Pass,
    /// Its id, which no change to the list of clusters gives to another.
    #[serde(default)]
    cluster: i64,
    /// `None` for whoever started Berth.
    visitor: Option<Value>,
}

/// Where a visitor's request may go.
#[derive(Clone)]
pub struct Upstream {
    pub url: Url,
    /// For a notebook: its editor, and the password that this asks for.
    pub password: Option<(Ide, String)>,
    /// Empty for whoever started Berth.
    pub visitor: String,
    label: Option<String>,
}

#[derive(Clone)]
pub(super) struct Admissions(Cache<(String, bool), Upstream>);

impl Default for Admissions {
    fn default() -> Self {
        Self(Cache::builder().max_capacity(MOST_REMEMBERED).time_to_live(REMEMBERED_FOR).build())
    }
}

impl Pass {
    /// Anything but reading counts as `create`.
    fn right(&self, writes: bool) -> Right<'_> {
        Right::to_proxy(if writes { "create" } else { "get" }, &self.namespace, &self.service)
    }

    fn denial(&self, writes: bool) -> Problem {
        Problem::Forbidden(format!("This needs the right to {}.", self.right(writes)))
    }
}

impl NamespaceHandle {
    /// Gives a ticket for a pass that has a label, and else the pass itself.
    pub(crate) async fn issue(&self, pass: Pass) -> Result<String, Problem> {
        if !self.api().may(pass.right(false)).await? {
            return Err(pass.denial(false));
        }
        let (sort, life) = if pass.label.is_some() { ("ticket", TICKET_LIFE) } else { ("pass", PASS_LIFE) };
        let issued = json!(Issued {
            pass,
            cluster: self.cluster.site().store.cluster_id(),
            visitor: self.cluster.identity()?.subject()
        });
        self.cluster.session.portal.keep(sort, &issued.to_string(), life).await
    }
}

impl Portal {
    /// Trades a ticket for a pass, once.
    pub async fn redeem(&self, ticket: &str) -> Result<String, Problem> {
        let id = id_of("ticket", ticket);
        let issued = self.login(&id).await?.filter(|issued| !issued.is_empty()).ok_or_else(expired)?;
        if !self.replace_login(&id, &issued, "").await? {
            return Err(expired());
        }
        self.keep("pass", &issued, PASS_LIFE).await
    }

    /// `label` is that of the host at which the pass was shown.
    pub async fn upstream(&self, pass: &str, label: Option<&str>, writes: bool) -> Result<Upstream, Problem> {
        let id = id_of("pass", pass);
        let admitted =
            self.admissions.0.try_get_with((id.clone(), writes), Box::pin(self.review_pass(&id, writes))).await;
        Some(admitted.map_err(Arc::unwrap_or_clone)?).filter(|it| it.label.as_deref() == label).ok_or_else(expired)
    }

    async fn review_pass(&self, id: &str, writes: bool) -> Result<Upstream, Problem> {
        let issued = self.login(id).await?.and_then(|issued| serde_json::from_str(&issued).ok());
        let Issued { pass, cluster, visitor } = issued.ok_or_else(expired)?;
        let site = self.sites.iter().find(|site| site.store.cluster_id() == cluster).ok_or_else(expired)?;
        if let Some(login) = &pass.login {
            self.login(login).await?.ok_or_else(expired)?;
        }
        let is_allowed = match &visitor {
            Some(visitor) => site.api.may_they(visitor, pass.right(writes)).await?,
            None => site.api.may(pass.right(writes)).await?,
        };
        if !is_allowed {
            return Err(pass.denial(writes));
        }
        let Pass { namespace, service, port, is_ray, notebook, label, .. } = pass;
        let found = site.api.list_where(SERVICES, Scope::Namespace(&namespace), &[("metadata.name", &service)]).await?;
        entrance::check(found.first().ok_or_else(|| Problem::NotFound(format!("Service {service}")))?)?;
        let pattern = site.settings.address(is_ray)?;
        let password = match notebook.and_then(|(ide, seed)| Some((Ide::named(&ide)?, seed))) {
            Some((ide, seed)) => Some((ide, site.key().await?.password(&site.qualified(&namespace), &seed))),
            None => None,
        };
        let visitor = visitor.as_ref().and_then(|it| it["user"].as_str()).unwrap_or_default().to_owned();
        Ok(Upstream { url: pattern.url(&namespace, &service, port)?, password, visitor, label })
    }

    /// Beside the logins, and like them under a hash of a secret that only its holder has.
    async fn keep(&self, sort: &str, issued: &str, life: SignedDuration) -> Result<String, Problem> {
        let secret = random_secret()?;
        self.keep_login(&id_of(sort, &secret), issued, Timestamp::now() + life).await.map(|()| secret)
    }
}

fn id_of(sort: &str, secret: &str) -> String {
    format!("{:x}", Sha256::digest(format!("berth {sort} id {secret}")))
}

fn expired() -> Problem {
    Problem::SignedOut("Open this workload again, from its page in Berth or with berth open.".to_owned())
}
