//! The proxy to workloads' own pages. Its requests never reach the rest of Berth, and so no login and no page of ours.

pub mod headers;
pub mod relay;

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderName, StatusCode, header, request::Parts},
    middleware::{self, Next},
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use berth_model::problem::Problem;
use berth_portal::{Domain, ENTER, Portal};
use reqwest::{Client, redirect};

use super::{
    limits::{ConcurrencyLimit, throttle::ClientKey},
    status_of,
};

/// A terminal that forwards a port sends these two, which no link or form can.
pub const PASS: HeaderName = HeaderName::from_static("berth-pass");
pub const PATH: HeaderName = HeaderName::from_static("berth-path");
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// How often the pass of a request that is still under way is looked at again.
const REVIEW_EVERY: Duration = Duration::from_secs(5);

struct Proxy {
    portal: Portal,
    client: Client,
    /// The headers by which a proxy before Berth names a visitor.
    private: Vec<HeaderName>,
    places: ConcurrencyLimit,
}

/// The origin of one workload.
struct Origin {
    label: String,
    host: String,
    is_secure: bool,
}

pub(super) fn before(site: Router, portal: Portal, private: Vec<HeaderName>) -> reqwest::Result<Router> {
    let client =
        Client::builder().no_proxy().redirect(redirect::Policy::none()).connect_timeout(CONNECT_TIMEOUT).build()?;
    let proxy = Arc::new(Proxy { portal, client, private, places: ConcurrencyLimit::default() });
    Ok(Router::new().fallback_service(site).layer(middleware::from_fn_with_state(proxy, divert)))
}

async fn divert(State(proxy): State<Arc<Proxy>>, request: Request, next: Next) -> Response {
    let origin = proxy.origin_of(&request);
    if origin.is_none() && !request.headers().contains_key(PASS) {
        return next.run(request).await;
    }
    proxy.answer(origin, request).await.unwrap_or_else(|problem| {
        (status_of(&problem), [(header::X_CONTENT_TYPE_OPTIONS, "nosniff")], format!("{problem}\n")).into_response()
    })
}

impl Proxy {
    fn origin_of(&self, request: &Request) -> Option<Origin> {
        let host = request.headers().get(header::HOST)?.to_str().ok()?;
        let domain = self.portal.open_domain().cloned().or_else(|| Domain::beside(host))?;
        Some(Origin { label: domain.label_in(host)?.to_owned(), host: host.to_owned(), is_secure: domain.is_secure() })
    }

    async fn answer(&self, origin: Option<Origin>, request: Request) -> Result<Response, Problem> {
        let (mut head, body) = request.into_parts();
        if headers::is_foreign(&head) {
            return Err(Problem::Forbidden("Another site's page cannot use a workload's.".to_owned()));
        }
        let text = |name| head.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().to_owned();
        let (pass, path) = match &origin {
            Some(origin) if head.uri.path() == ENTER => return self.enter(origin, &head).await,
            Some(origin) => {
                (origin.pass(&head), head.uri.path_and_query().map(ToString::to_string).unwrap_or_default())
            }
            None => (text(PASS), text(PATH)),
        };
        let label = origin.as_ref().map(|origin| origin.label.clone());
        let writes = !head.method.is_safe() || relay::is_socket(&head.headers);
        let upstream = self.portal.upstream(&pass, label.as_deref(), writes).await?;
        let place = self.places.take(Some(ClientKey::User(upstream.visitor.clone())), 0);
        let place = place.map_err(|_| Problem::Throttled("Too many connections to workloads are open.".to_owned()))?;

        headers::for_workload(&mut head.headers, &upstream, &self.private);
        if let Some(Origin { host, is_secure, .. }) = origin {
            let scheme = if is_secure { "https" } else { "http" };
            for (name, value) in [("x-forwarded-host", host), ("x-forwarded-proto", scheme.to_owned())] {
                headers::set(&mut head.headers, HeaderName::from_static(name), value);
            }
        }
        let portal = self.portal.clone();
        let until = async move {
            let _place = place;
            let revoked = async {
                // An outage of the cluster or the database is no reason to cut off someone's work.
                while portal
                    .upstream(&pass, label.as_deref(), writes)
                    .await
                    .err()
                    .is_none_or(|it| it.http_status() >= 500)
                {
                    tokio::time::sleep(REVIEW_EVERY).await;
                }
            };
            tokio::select!(() = revoked => {}, () = portal.stopping() => {});
        };
        let url = below(&upstream.url, &path).ok_or_else(|| Problem::at("path", "It must stay below /."))?;
        let Ok(mut response) = relay::relay(&self.client, url, Request::from_parts(head, body), until).await else {
            return Ok((StatusCode::BAD_GATEWAY, "The workload does not answer. It may be starting, or stopped.\n")
                .into_response());
        };
        headers::for_visitor(response.headers_mut(), &upstream);
        Ok(response)
    }

    async fn enter(&self, origin: &Origin, request: &Parts) -> Result<Response, Problem> {
        let ticket = request.uri.query().and_then(|query| query.strip_prefix("ticket=")).unwrap_or_default();
        let cookie = Cookie::build((origin.cookie(), self.portal.redeem(ticket).await?)).path("/").http_only(true);
        let jar = CookieJar::new().add(cookie.same_site(SameSite::Lax).secure(origin.is_secure));
        Ok((jar, [(header::CACHE_CONTROL, "no-store")], Redirect::to("/")).into_response())
    }
}

impl Origin {
    /// With the prefix, no other workload's page can set it.
    fn cookie(&self) -> &'static str {
        if self.is_secure { "__Host-berth-pass" } else { "berth-pass" }
    }

    fn pass(&self, request: &Parts) -> String {
        CookieJar::from_headers(&request.headers).get(self.cookie()).map(|it| it.value().to_owned()).unwrap_or_default()
    }
}

/// Only the path and the query are the visitor's, and a pattern's own path cannot be climbed out of.
fn below(base: &reqwest::Url, target: &str) -> Option<reqwest::Url> {
    let (mut url, root) = (base.clone(), base.path().trim_end_matches('/'));
    let (path, query) = target.split_once('?').map_or((target, None), |(path, query)| (path, Some(query)));
    url.set_path(&format!("{root}{path}"));
    url.set_query(query);
    (path.starts_with('/') && url.path().strip_prefix(root)?.starts_with('/')).then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_chooses_nothing_but_a_path_below_the_pattern() {
        let go = |base: &str, target| below(&base.parse().unwrap(), target).map(String::from);
        assert_eq!(go("http://a:1", "//b.example/c?d=e").unwrap(), "http://a:1//b.example/c?d=e");
        assert_eq!(go("http://a/team/", "/x/../y").unwrap(), "http://a/team/y");
        for target in ["/../other/", "/%2e%2e/other", "/..\\teams/", "@b.example/", "http://b.example/", ""] {
            assert_eq!(go("http://a/team/", target), None, "{target}");
        }
    }
}
