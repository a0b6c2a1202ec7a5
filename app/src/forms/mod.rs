//! What passes between an editor and the server. Without JavaScript a form posts the same to its own page.

mod press;
mod preview;
mod rows;

pub use self::{
    press::{Agreement, Press},
    preview::{Fit, LaunchFacts, Outlook, Panels, Preview},
    rows::{List, RowEdit, Rows},
};

/// A hidden input that marks what an editor has posted, which a page must give back.
pub const EDITOR: &str = "editor";

/// Reads a form from the text that a browser posts.
#[cfg(not(target_arch = "wasm32"))]
pub fn decode<F: serde::de::DeserializeOwned>(body: &str) -> Result<F, berth_model::problem::Problem> {
    // Not strict, because browsers escape the brackets in `workers[0][name]`.
    let form = serde_qs::Config::new(5, false).deserialize_str(body);
    form.map_err(|error| berth_model::problem::Problem::at("form", error))
}

#[cfg(test)]
mod tests {
    use berth_model::{
        launch::{LaunchForm, LaunchKind, RayClusterForm},
        template::TemplateForm,
    };

    use super::*;

    #[test]
    fn typed_text_survives_whatever_it_holds() {
        let form: TemplateForm =
            decode("name=a%5B0%5D%3D%26+%C3%A9%25&queue=&tolerations%5B0%5D=&press=submit").unwrap();
        assert_eq!(form.name, "a[0]=& é%");
        assert_eq!(form.placement.tolerations, [""]);
    }

    #[test]
    fn a_posted_launch_form_is_read_as_its_tab() {
        for kind in LaunchKind::ALL {
            assert_eq!(decode::<LaunchForm>(&format!("kind={}", kind.slug())).unwrap().kind(), kind);
        }
        let body = "kind=ray-job&name=7&autoscaling=true&workers[0][replicas]=2&env[0][key]=A&queue=&press=submit";
        let LaunchForm::RayJob(job) = decode::<LaunchForm>(body).unwrap() else { panic!("another tab") };
        assert_eq!((&*job.cluster.name, job.cluster.autoscaling, job.keep_cluster), ("7", true, false));
        assert_eq!((&*job.cluster.workers[0].replicas, &*job.cluster.runtime.env[0].key), ("2", "A"));
    }

    #[test]
    fn an_amount_is_read_under_its_resources_name() {
        let body =
            "kind=ray-job&workers%5B0%5D%5Bsize%5D%5Basked%5D%5Bnvidia.com%2Fgpu%5D=2&workers[0][size][template]=a100";
        let LaunchForm::RayJob(job) = decode::<LaunchForm>(body).unwrap() else { panic!("another tab") };
        assert_eq!(job.cluster.workers[0].size.asked["nvidia.com/gpu"], "2");
    }

    #[test]
    fn rows_keep_their_order_beyond_ten() {
        let body: Vec<_> = (0..12).map(|row| format!("workers%5B{row}%5D%5Breplicas%5D={row}")).collect();
        let form: RayClusterForm = decode(&body.join("&")).unwrap();
        let replicas: Vec<u32> = form.workers.iter().map(|group| group.replicas.parse().unwrap()).collect();
        assert_eq!(replicas, Vec::from_iter(0..12));
    }
}
