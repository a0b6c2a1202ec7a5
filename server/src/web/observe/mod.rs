//! What an operator sees of each request: its id, a line in the log, and its share of the metrics.

mod exchange;
mod metrics;

use std::{any::Any, sync::Arc};

use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderName, HeaderValue, StatusCode},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use berth_model::problem::Problem;
use berth_portal::RequestId;
use tower_http::catch_panic::CatchPanicLayer;
use tracing::Instrument;

pub use self::exchange::PROBES;
use self::exchange::{Exchange, Notes};
pub use self::metrics::Metrics;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

type PanicHandler = fn(Box<dyn Any + Send>) -> Response;

/// The outermost layers of a listener.
pub fn watch(router: Router, metrics: &Arc<Metrics>) -> Router {
    let router = noting(router.layer(catch_panics::<Plain>()));
    router.layer(middleware::from_fn_with_state(Arc::clone(metrics), follow))
}

/// Tells [`watch`] the route and the user, which are known only further in: under the base path, and after sign-in.
pub fn noting(router: Router) -> Router {
    router.layer(middleware::map_request(async |request: Request| {
        Notes::take_from(&request);
        request
    }))
}

/// Answers a panic as `F` tells an internal error. The panic hook has logged the cause.
pub fn catch_panics<F: From<Problem> + IntoResponse>() -> CatchPanicLayer<PanicHandler> {
    CatchPanicLayer::custom(|_| F::from(Problem::Internal("Berth failed to answer.".to_owned())).into_response())
}

async fn follow(State(metrics): State<Arc<Metrics>>, mut request: Request, next: Next) -> Response {
    let given = request.headers().get(REQUEST_ID).and_then(|id| RequestId::given(id.to_str().ok()?));
    let id = given.unwrap_or_else(RequestId::random);
    let header = HeaderValue::from_str(id.as_str()).ok().map(|id| [(REQUEST_ID, id)]);
    // At this level, so that a line carries the id however little is logged.
    let span = tracing::error_span!("request", request_id = id.as_str());
    let mut exchange = Exchange::begin(&mut request, metrics, span.clone());
    let response = id.scope(next.run(request)).instrument(span).await;
    exchange.answer(&response);
    (header, response).into_response()
}

/// An internal error outside the APIs.
struct Plain(String);

impl From<Problem> for Plain {
    fn from(problem: Problem) -> Self {
        Self(RequestId::cite(&problem))
    }
}

impl IntoResponse for Plain {
    fn into_response(self) -> Response {
        (StatusCode::INTERNAL_SERVER_ERROR, self.0).into_response()
    }
}

#[cfg(test)]
mod tests {
    use axum::{
        body::{Body, to_bytes},
        routing::get,
    };
    use prometheus_client::registry::Registry;
    use tower::ServiceExt;

    use super::*;
    use crate::web::api::Failure;

    #[tokio::test]
    async fn a_panic_is_a_counted_500_that_names_its_request() {
        let broken = get(async || -> &'static str { panic!("a secret") });
        let api = Router::new().route("/api", broken.clone()).layer(catch_panics::<Failure>());
        let metrics = Arc::new(Metrics::with(Registry::with_prefix("berth")));
        let router = watch(api.route("/page", broken), &metrics);
        let message = "Berth failed to answer. The request's id is r-1.";
        for (path, start) in [("/page", message.to_owned()), ("/api", format!(r#"{{"message":"{message}""#))] {
            let request = Request::get(path).header(REQUEST_ID, "r-1").body(Body::empty()).unwrap();
            let response = router.clone().oneshot(request).await.unwrap();
            assert_eq!(response.status(), 500);
            assert_eq!(response.headers()[REQUEST_ID], "r-1");
            let body = String::from_utf8(to_bytes(response.into_body(), usize::MAX).await.unwrap().into()).unwrap();
            assert!(body.starts_with(&start) && !body.contains("secret"), "{body}");
            assert!(metrics.text().unwrap().contains(&format!(r#"route="{path}",status="500"}} 1"#)));
        }
    }
}
