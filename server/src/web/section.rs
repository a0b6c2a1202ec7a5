//! Groups of routes, and what all their operations have in common.

use axum::{Router, http::StatusCode};
use berth_portal::Portal;
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{
        Content, Paths, Ref, RefOr, Required, Response, Schema, Tag,
        path::{Operation, Parameter, ParameterIn},
    },
};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

/// The handlers of one path, from `routes!`.
pub type Route = UtoipaMethodRouter<Portal>;

/// The routes that share a tag.
pub struct Section {
    tag: Tag,
    pub(super) routes: Vec<Route>,
}

impl Section {
    pub fn new(name: &str, about: &str, routes: impl IntoIterator<Item = Route>) -> Self {
        Self { tag: Tag::builder().name(name).description(Some(about)).build(), routes: routes.into_iter().collect() }
    }

    pub fn router(self) -> OpenApiRouter<Portal> {
        let mut router = self.routes.into_iter().fold(OpenApiRouter::default(), OpenApiRouter::routes);
        let document = router.get_openapi_mut();
        for (path, operation) in operations(&mut document.paths) {
            operation.tags = Some(vec![self.tag.name.clone()]);
            add_path_parameters(path, operation);
            name_statuses(operation);
        }
        document.tags = Some(vec![self.tag]);
        router
    }
}

/// An API that answers every failure with an `E`. `finish` adds what is no route, such as fallbacks.
pub fn api_of<E: ToSchema>(
    sections: Vec<Section>,
    finish: impl FnOnce(Router<Portal>) -> Router<Portal>,
) -> OpenApiRouter<Portal> {
    let api = sections.into_iter().map(Section::router).fold(OpenApiRouter::default(), OpenApiRouter::merge);
    let (router, mut document) = api.split_for_parts();

    let body = Content::new(Some(Ref::from_schema_name(E::name())));
    let failure = Response::builder().description("The request failed.").content("application/json", body);
    let components = document.components.get_or_insert_default();
    components.schemas.extend(schemas_of::<E>());
    components.responses.insert(E::name().into(), failure.into());
    for (_, operation) in operations(&mut document.paths) {
        let failures = ["4XX", "5XX"].map(|statuses| (statuses.to_owned(), Ref::from_response_name(E::name()).into()));
        operation.responses.responses.extend(failures);
    }
    OpenApiRouter::with_openapi(document).merge(finish(router).into())
}

/// That of `T`, and those that it refers to.
pub fn schemas_of<T: ToSchema>() -> Vec<(String, RefOr<Schema>)> {
    let mut schemas = vec![(T::name().into(), T::schema())];
    T::schemas(&mut schemas);
    schemas
}

pub fn operations(paths: &mut Paths) -> impl Iterator<Item = (&str, &mut Operation)> {
    paths.paths.iter_mut().flat_map(|(path, item)| {
        let methods = [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete];
        methods.into_iter().flatten().map(|operation| (path.as_str(), operation))
    })
}

/// Each is a string, unless the operation declares it.
fn add_path_parameters(path: &str, operation: &mut Operation) {
    let mut declared = operation.parameters.take().unwrap_or_default();
    let names = path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'));
    let of_path = names.map(|name| {
        let is_it = |one: &RefOr<Parameter>| match one {
            RefOr::T(one) => one.name == name && one.parameter_in == ParameterIn::Path,
            RefOr::Ref(_) => false,
        };
        declared.iter().position(is_it).map_or_else(|| path_parameter(name).into(), |at| declared.remove(at))
    });
    let mut parameters: Vec<_> = of_path.collect();
    parameters.append(&mut declared);
    operation.parameters = (!parameters.is_empty()).then_some(parameters);
}

fn path_parameter(name: &str) -> Parameter {
    let about = match name {
        "kind" => Some("As in a manifest, such as `RayCluster` or `Job`."),
        "cluster" => Some("The name of a Ray cluster."),
        _ => None,
    };
    let parameter = Parameter::builder().name(name).parameter_in(ParameterIn::Path).required(Required::True);
    parameter.description(about).schema(Some(String::schema())).build()
}

/// OpenAPI wants each response described.
fn name_statuses(operation: &mut Operation) {
    for (status, response) in &mut operation.responses.responses {
        if let RefOr::T(Response { description, .. }) = response
            && description.is_empty()
        {
            let reason = status.parse::<StatusCode>().ok().and_then(|status| status.canonical_reason());
            reason.unwrap_or_default().clone_into(description);
        }
    }
}
