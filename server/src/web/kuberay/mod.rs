//! The KubeRay API server's v1 API, under `/apis/v1`.

mod clusters;
mod extract;
mod jobs;
mod reply;
mod services;
mod submissions;
mod templates;
mod workloads;

use berth_model::problem::Problem;
use berth_portal::Portal;
use utoipa_axum::router::OpenApiRouter;

use self::reply::Code;
pub use self::reply::Failure;
use super::{
    observe,
    section::{self, Section},
};

pub fn router() -> OpenApiRouter<Portal> {
    let wrong_method = || Problem::Rejected("This route does not take that method.".to_owned());
    section::api_of::<Failure>(sections(), |router| {
        router
            .method_not_allowed_fallback(async move || Failure::coded(Code::Unimplemented, &wrong_method()))
            .fallback(async || Failure::from(Problem::NotFound("This route".to_owned())))
            .layer(observe::catch_panics::<Failure>())
    })
}

pub fn sections() -> Vec<Section> {
    vec![
        Section::new("kuberay-templates", "Templates, as KubeRay's API has them.", templates::routes()),
        Section::new("kuberay-clusters", "The RayClusters that KubeRay's API has made.", clusters::routes()),
        Section::new("kuberay-jobs", "The RayJobs that KubeRay's API has made.", jobs::routes()),
        Section::new("kuberay-services", "The RayServices that KubeRay's API has made.", services::routes()),
        Section::new("kuberay-submissions", "Jobs on a Ray cluster that runs.", submissions::routes()),
    ]
}
