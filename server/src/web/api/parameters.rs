//! An operation takes only the query parameters that the OpenAPI document lists for it.
//!
//! If others were passed over, `dryRun=true` on an operation that has no dry run would write.

use std::{collections::HashMap, sync::Arc};

use axum::{
    extract::{Request, State},
    http::Method,
    middleware,
};
use berth_model::{cluster::PARAMETER, problem::Problem};
use utoipa::{
    PartialSchema,
    openapi::{
        Paths, RefOr,
        path::{Parameter, ParameterIn},
    },
};

use super::Failure;
use crate::web::section::{Route, operations};

/// The names of one route's query parameters.
type Listed = HashMap<Method, Vec<String>>;

/// Every operation takes it.
pub fn with_cluster((schemas, mut paths, handlers): Route) -> Route {
    let about = "The cluster, if not the first. A submission also takes `auto`.";
    let parameter = Parameter::builder().name(PARAMETER).parameter_in(ParameterIn::Query).description(Some(about));
    let parameter = parameter.schema(Some(String::schema())).build();
    operations(&mut paths).for_each(|(_, it)| it.parameters.get_or_insert_default().push(parameter.clone().into()));
    (schemas, paths, handlers)
}

pub fn only_listed((schemas, paths, handlers): Route) -> Route {
    let methods = [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];
    let listed = methods.map(|method| (method.clone(), listed(&paths, &method)));
    let guard = middleware::map_request_with_state(Arc::new(Listed::from(listed)), refuse_unlisted);
    (schemas, paths, handlers.route_layer(guard))
}

async fn refuse_unlisted(State(listed): State<Arc<Listed>>, request: Request) -> Result<Request, Failure> {
    // HEAD is served as GET.
    let listed = listed.get(request.method()).or(listed.get(&Method::GET)).map_or(&[][..], Vec::as_slice);
    let mut given = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let Some((unlisted, _)) = given.find(|(name, _)| listed.iter().all(|own| own != name)) else { return Ok(request) };
    let others = if listed.is_empty() { "none".to_owned() } else { listed.join(", ") };
    Err(Problem::at(unlisted, format!("This operation has no such parameter. It takes {others}.")).into())
}

fn listed(paths: &Paths, method: &Method) -> Vec<String> {
    let operation = paths.paths.values().find_map(|item| match *method {
        Method::POST => item.post.as_ref(),
        Method::PUT => item.put.as_ref(),
        Method::PATCH => item.patch.as_ref(),
        Method::DELETE => item.delete.as_ref(),
        _ => item.get.as_ref(),
    });
    let parameters = operation.into_iter().flat_map(|operation| operation.parameters.iter().flatten());
    let in_query = parameters.filter_map(|parameter| match parameter {
        RefOr::T(parameter) if parameter.parameter_in == ParameterIn::Query => Some(parameter.name.clone()),
        _ => None,
    });
    in_query.collect()
}
