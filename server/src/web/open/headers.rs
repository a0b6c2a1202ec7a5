//! What may pass between a visitor and a workload, whose pages nobody vouches for.

use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, header, request::Parts};
use axum_extra::extract::cookie::Cookie;
use berth_model::launch::Ide;
use berth_portal::Upstream;
use itertools::Itertools;

/// How the headers begin in which Berth, and the usual proxies before it, say who someone is.
const IDENTIFYING: [&str; 10] = [
    "authorization",
    "berth-",
    "cf-access-",
    "forwarded",
    "kubeflow-",
    "x-amzn-oidc-",
    "x-auth-request-",
    "x-berth-",
    "x-forwarded-",
    "x-goog-",
];
const OUR_COOKIES: [&str; 3] = ["berth-", "__Host-berth-", "_oauth2_proxy"];

/// Whether another site's page has sent it. Workloads share a site, so cookies alone do not tell. A link may be followed.
pub fn is_foreign(Parts { method, headers, .. }: &Parts) -> bool {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_link = *method == Method::GET && text("sec-fetch-dest") == Some("document");
    let has_other_origin =
        text("origin").is_some_and(|origin| origin.split_once("://").map(|(_, it)| it) != text("host"));
    has_other_origin || (text("sec-fetch-site").is_some_and(|site| site.ends_with("-site")) && !is_link)
}

/// `private` are the headers by which this Berth's own proxy names a visitor.
pub(super) fn for_workload(headers: &mut HeaderMap, upstream: &Upstream, private: &[HeaderName]) {
    let sent =
        headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok()).flat_map(|line| line.split(';'));
    let mut cookies = sent.map(str::trim).filter(|cookie| !is_ours(cookie)).map(str::to_owned).collect_vec();
    // The origin has been checked, and would not match the host that the workload sees.
    remove(headers, |name| {
        [header::COOKIE, header::ORIGIN].iter().chain(private).contains(name)
            || IDENTIFYING.iter().any(|start| name.as_str().starts_with(start))
    });
    match &upstream.password {
        Some((Ide::JupyterLab, token)) => set(headers, header::AUTHORIZATION, format!("token {token}")),
        Some((Ide::VsCode, hash)) => cookies.insert(0, format!("code-server-session={hash}")),
        None => {}
    }
    if !cookies.is_empty() {
        set(headers, header::COOKIE, cookies.join("; "));
    }
}

/// A workload sets no cookie beyond its own host, and gives no orders to a proxy before Berth.
pub(super) fn for_visitor(headers: &mut HeaderMap, upstream: &Upstream) {
    let is_own = |line: &&HeaderValue| {
        let cookie = line.to_str().ok().and_then(|line| Cookie::parse(line).ok());
        cookie.is_some_and(|cookie| cookie.domain().is_none() && !is_ours(cookie.name()))
    };
    let cookies = headers.get_all(header::SET_COOKIE).iter().filter(is_own).cloned().collect_vec();
    remove(headers, |name| {
        name == header::SET_COOKIE || name == "clear-site-data" || name.as_str().starts_with("x-accel-")
    });
    headers.extend(cookies.into_iter().map(|cookie| (header::SET_COOKIE, cookie)));
    headers.append(header::CACHE_CONTROL, HeaderValue::from_static("private"));
    let location = headers.get(header::LOCATION).and_then(|location| location.to_str().ok());
    let within = location.and_then(|location| location.strip_prefix(upstream.url.as_str().trim_end_matches('/')));
    if let Some(path) = within.filter(|path| path.starts_with('/')).map(str::to_owned) {
        set(headers, header::LOCATION, path);
    }
}

pub fn set(headers: &mut HeaderMap, name: HeaderName, value: String) {
    if let Ok(value) = HeaderValue::try_from(value) {
        headers.insert(name, value);
    }
}

fn remove(headers: &mut HeaderMap, is_unwanted: impl Fn(&HeaderName) -> bool) {
    headers
        .keys()
        .filter(|name| is_unwanted(name))
        .cloned()
        .collect_vec()
        .iter()
        .for_each(|name| _ = headers.remove(name));
}

fn is_ours(cookie: &str) -> bool {
    OUR_COOKIES.iter().any(|start| cookie.starts_with(start))
}
