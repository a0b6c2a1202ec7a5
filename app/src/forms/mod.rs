//! Forms. Each posts to its own page, which shows it again unless its button led elsewhere, so the inputs are the only
//! state. The browser half posts the same text in the background.

mod draft;
mod history;
mod intent;
mod rows;
mod webhook_switch;

use berth_model::{problem::Problem, workload::WorkloadName};
use serde::{Deserialize, de::DeserializeOwned};

pub use self::{
    draft::{Draft, worth_showing},
    history::{HistoryQuery, HistoryTab},
    intent::Intent,
    rows::{List, Rows},
    webhook_switch::WebhookSwitch,
};

/// The input that holds the digest of the plan that is being confirmed.
pub const PLAN: &str = "plan";

/// Scales one pod set of a workload, or deletes the workload.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct WorkloadForm {
    pub kind: String,
    pub name: String,
    pub pod_set: String,
    pub replicas: String,
}

impl WorkloadForm {
    pub fn workload(&self) -> WorkloadName {
        WorkloadName { kind: self.kind.clone(), name: self.name.clone() }
    }
}

/// What a button in a list acts on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Named {
    pub name: String,
}

/// Reads a form from the text that a browser posts.
pub fn decode<F: DeserializeOwned>(body: &str) -> Result<F, Problem> {
    // Not strict, because browsers escape the brackets in `workers[0][name]`.
    serde_qs::Config::new(5, false).deserialize_str(body).map_err(|error| Problem::at("form", error))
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
            decode("name=a%5B0%5D%3D%26+%C3%A9%25&queue=&tolerations%5B0%5D=&intent=submit").unwrap();
        assert_eq!(form.name, "a[0]=& é%");
        assert_eq!(form.tolerations, [""]);
    }

    #[test]
    fn a_posted_launch_form_is_read_as_its_tab() {
        for kind in LaunchKind::ALL {
            assert_eq!(decode::<LaunchForm>(&format!("kind={}", kind.slug())).unwrap().kind(), kind);
        }
        let body = "kind=ray-job&name=7&autoscaling=true&workers[0][replicas]=2&env[0][key]=A&queue=&intent=submit";
        let LaunchForm::RayJob(job) = decode::<LaunchForm>(body).unwrap() else { panic!("another tab") };
        assert_eq!((&*job.cluster.name, job.cluster.autoscaling, job.keep_cluster), ("7", true, false));
        assert_eq!((&*job.cluster.workers[0].replicas, &*job.runtime.env[0].key), ("2", "A"));
    }

    #[test]
    fn an_amount_is_read_under_its_resources_name() {
        let body =
            "kind=ray-job&workers%5B0%5D%5Bsize%5D%5Basked%5D%5Bnvidia.com%2Fgpu%5D=2&workers[0][size][template]=a100";
        let LaunchForm::RayJob(job) = decode::<LaunchForm>(body).unwrap() else { panic!("another tab") };
        assert_eq!(job.cluster.workers[0].size.typed("a100", "nvidia.com/gpu"), Some("2"));
    }

    #[test]
    fn rows_keep_their_order_beyond_ten() {
        let body: Vec<_> = (0..12).map(|row| format!("workers%5B{row}%5D%5Breplicas%5D={row}")).collect();
        let form: RayClusterForm = decode(&body.join("&")).unwrap();
        let replicas: Vec<u32> = form.workers.iter().map(|group| group.replicas.parse().unwrap()).collect();
        assert_eq!(replicas, Vec::from_iter(0..12));
    }
}
