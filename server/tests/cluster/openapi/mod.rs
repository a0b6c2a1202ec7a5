//! The OpenAPI document, against the router and against real replies.

mod replies;
mod schema;

use std::collections::BTreeSet;

use itertools::Itertools;
use reqwest::Method;
use serde_json::Value;

use self::schema::Schemas;
use crate::support::{Server, logged::Logged, operations, send};

fn walk<'a>(value: &'a Value, visit: &mut impl FnMut(&'a Value)) {
    visit(value);
    let fields = value.as_object().into_iter().flat_map(|fields| fields.values());
    fields.chain(value.as_array().into_iter().flatten()).for_each(|inner| walk(inner, visit));
}

#[tokio::test]
async fn the_document_has_the_routers_paths_and_methods() {
    let server = Logged::without_cluster(&[("BERTH_LOG", "routes=trace"), ("BERTH_AUTH", "token")]).await;
    let document = server.get("/api/openapi.json").await.ok();
    let log = server.line_with("/healthz").await;
    let is_for_people =
        |path: &str| path == "/" || ["/ns/", "/fn/", "/assets/", "/auth/"].iter().any(|start| path.starts_with(start));
    // The router also lists the fallbacks for paths that are no route.
    let is_fallback = |path: &str| path.contains("__private__") || path.trim_end_matches('/').ends_with("/v1");
    let routed: BTreeSet<_> =
        log.split('"').filter(|text| text.starts_with('/') && !is_for_people(text) && !is_fallback(text)).collect();
    let paths = document["paths"].as_object().unwrap();
    assert_eq!(paths.keys().map(String::as_str).collect::<BTreeSet<_>>(), routed);

    for (path, methods) in paths {
        let refusal = send(server.request(Method::PATCH, &path.replace(['{', '}'], ""))).await;
        let allowed = refusal.headers["allow"].to_str().unwrap().to_lowercase();
        let allowed: BTreeSet<_> = allowed.split(',').filter(|method| *method != "head").collect();
        assert_eq!(methods.as_object().unwrap().keys().map(String::as_str).collect::<BTreeSet<_>>(), allowed, "{path}");
    }
}

#[tokio::test]
async fn the_document_is_whole_and_names_the_base_path() {
    let server = Server::without_cluster_with(&[("BERTH_BASE_PATH", "/tools/berth")]).await;
    let document = server.get("/api/openapi.json").await.ok();
    assert_eq!(document["servers"][0]["url"], "/tools/berth");
    assert_eq!(document["components"]["securitySchemes"]["bearer"]["scheme"], "bearer");

    let mut referred = BTreeSet::new();
    walk(&document, &mut |item| {
        Schemas(&document).resolve(item);
        referred.extend(item["$ref"].as_str().and_then(|target| target.strip_prefix("#/components/schemas/")));
        let fields = item["properties"].as_object().into_iter().flat_map(|fields| fields.keys());
        assert_eq!(fields.filter(|name| name.contains('_')).collect_vec(), [""; 0], "fields are in camel case");
    });
    assert!(referred.contains("Forecast") && referred.contains("kuberay.Cluster"));

    let ids = operations(&document).map(|(.., operation)| operation["operationId"].as_str().unwrap());
    assert_eq!(ids.duplicates().collect_vec(), [""; 0]);
    for (method, path, operation) in operations(&document) {
        assert!(operation["summary"].is_string() && operation["tags"][0].is_string(), "{method} {path}");
        let parameters = operation["parameters"].as_array().into_iter().flatten();
        let in_path = parameters.filter(|one| one["in"] == "path").map(|one| one["name"].as_str().unwrap());
        assert!(in_path.eq(path.split(['{', '}']).skip(1).step_by(2)), "{method} {path}");
        assert_eq!(operation["responses"]["4XX"].is_object(), path.contains("/v1/"), "{method} {path}");
    }
}

#[tokio::test]
async fn no_operation_passes_over_a_parameter_that_it_does_not_list() {
    let server = Server::without_cluster_with(&[]).await;
    let document = server.get("/api/openapi.json").await.ok();
    let mut without_dry_run = Vec::new();
    for (method, path, operation) in operations(&document).filter(|(_, path, _)| path.starts_with("/api/v1/")) {
        let has_dry_run = operation["parameters"].as_array().into_iter().flatten().any(|one| one["name"] == "dryRun");
        let name = if has_dry_run { "dryrun" } else { "dryRun" };
        let request = server.request(method.parse().unwrap(), &format!("{}?{name}=true", path.replace(['{', '}'], "")));
        let listed = if has_dry_run { "dryRun" } else { "It takes" };
        send(request).await.fails(400, &[name, "no such parameter", listed]);
        without_dry_run.extend(operation["operationId"].as_str().filter(|_| !has_dry_run));
    }
    assert!(without_dry_run.contains(&"restore_template") && without_dry_run.contains(&"replace_policy"));
}
