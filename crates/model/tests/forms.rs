#![cfg(test)]

use berth_model::{
    forms::{Pair, RayClusterForm, TemplateForm},
    problem::FieldErrors,
    resources,
    taints::Toleration,
};

fn fields(errors: &FieldErrors) -> Vec<&str> {
    errors.iter().map(|error| error.field.as_str()).collect()
}

fn pair(key: &str, value: &str) -> Pair {
    Pair { key: key.to_owned(), value: value.to_owned() }
}

fn sized(cpu: &str, memory: &str) -> TemplateForm {
    TemplateForm { name: "small".to_owned(), cpu: cpu.to_owned(), memory: memory.to_owned(), ..TemplateForm::default() }
}

#[test]
fn sizes_are_read_as_people_type_them() {
    let cases = [
        ("2", "4", "2 CPU · 4 GiB"),
        (" 0.5 ", "1.5", "0.5 CPU · 1.5 GiB"),
        ("250m", "512Mi", "0.25 CPU · 512 MiB"),
        ("1", "4 GiB", "1 CPU · 4 GiB"),
        ("1", "4GB", "1 CPU · 3.72 GiB"),
        ("1", "0.1", "1 CPU · 103 MiB"),
    ];
    for (cpu, memory, expected) in cases {
        assert_eq!(resources::describe_all(&sized(cpu, memory).parse().unwrap().resources), expected);
    }
}

#[test]
fn millibytes_are_named_as_the_mistake_that_they_are() {
    let errors = sized("1", "512m").parse().unwrap_err();
    assert!(errors.message_for("memory").unwrap().contains("write Mi"));
}

#[test]
fn every_mistake_in_a_template_is_filed_under_its_field() {
    let form = TemplateForm {
        name: "Not Valid".to_owned(),
        gpus: "1.5".to_owned(),
        extended: vec![pair("", ""), pair("nic", "1")],
        node_selector: vec![pair("pool", "a"), pair("pool", "b"), pair("zone", "a b")],
        tolerations: vec!["spot=true:Never".to_owned()],
        ..sized("0", "lots")
    };
    assert_eq!(
        fields(&form.parse().unwrap_err()),
        [
            "name",
            "cpu",
            "memory",
            "gpus",
            "extended[1][key]",
            "node_selector[1][key]",
            "node_selector[2][value]",
            "tolerations[0]"
        ]
    );
}

#[test]
fn tolerations_read_back_as_they_print() {
    for text in ["spot=true:NoSchedule", "nvidia.com/gpu:NoSchedule", "spot=", "spot", "*", "a=b:NoExecute for 30s"] {
        assert_eq!(text.parse::<Toleration>().unwrap().to_string(), text);
    }
}

#[test]
fn a_ray_cluster_keeps_a_minimum_of_zero() {
    let form = RayClusterForm { name: "train".to_owned(), autoscaling: true, ..RayClusterForm::starter("small") };
    assert_eq!(form.parse().unwrap().workers[0].bounds, Some((0, 1)));
}

#[test]
fn every_mistake_in_a_ray_cluster_is_filed_under_its_field() {
    let mut form = RayClusterForm { name: "7b".to_owned(), autoscaling: true, ..RayClusterForm::starter("small") };
    form.add_worker_group();
    form.workers[0].max_replicas = "0".to_owned();
    form.workers[1].name = "workers".to_owned();
    form.workers[1].replicas = "-1".to_owned();
    assert_eq!(
        fields(&form.parse().unwrap_err()),
        ["name", "workers[0][max_replicas]", "workers[1][replicas]", "workers[1][name]"]
    );
}
