#![cfg(test)]

use berth_model::{
    forecast::Change,
    form::{Pair, PlacementForm},
    launch::{LaunchForm, RayClusterForm, SizeForm, WorkForm},
    problem::FieldErrors,
    resources,
    selector::AllOf,
    taints::Toleration,
    template::{AmountForm, TemplateForm},
};

fn fields(errors: &FieldErrors) -> Vec<&str> {
    errors.iter().map(|error| error.field.as_str()).collect()
}

fn pair(key: &str, value: &str) -> Pair {
    Pair { key: key.to_owned(), value: value.to_owned() }
}

fn amount(name: &str, default: &str) -> AmountForm {
    AmountForm { name: name.to_owned(), default: default.to_owned(), ..AmountForm::default() }
}

fn sized(cpu: &str, memory: &str) -> TemplateForm {
    let resources = vec![amount("cpu", cpu), amount("memory", memory)];
    TemplateForm { name: "small".to_owned(), resources, ..TemplateForm::default() }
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
    assert!(errors.message_for("resources[1][default]").unwrap().contains("write Mi"));
}

#[test]
fn every_mistake_in_a_template_is_filed_under_its_field() {
    let form = TemplateForm {
        name: "Not Valid".to_owned(),
        resources: vec![
            amount("cpu", "0"),
            amount("memory", "lots"),
            amount("nvidia.com/gpu", "1.5"),
            amount("", ""),
            amount("nic", "1"),
            AmountForm { min: "2".to_owned(), ..amount("example.com/nic", "1") },
            AmountForm { limit: "2".to_owned(), ..amount("example.com/fpga", "1") },
        ],
        fields: [("nodeAffinity", "zone in a"), ("queue", "A queue")]
            .map(|(key, text)| (key.into(), text.into()))
            .into(),
        placement: PlacementForm {
            node_selector: vec![pair("pool", "a"), pair("pool", "b"), pair("zone", "a b")],
            tolerations: vec!["spot=true:Never".to_owned()],
            ticked: Vec::new(),
        },
        ..TemplateForm::default()
    };
    assert_eq!(
        fields(&form.parse().unwrap_err()),
        [
            "name",
            "node_selector[1][key]",
            "node_selector[2][value]",
            "tolerations[0]",
            "fields[nodeAffinity]",
            "resources[1][default]",
            "resources[2][default]",
            "resources[4][name]",
            "resources[0][default]",
            "resources[6][limit]",
            "resources[5][default]",
            "fields[queue]"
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

#[test]
fn requirements_are_read_as_kubectl_spells_them() {
    let all: AllOf = " zone in (a, b),tier==gold\n!spot, cores>8 ,arch != arm64, gpu, os notin(x,y),".parse().unwrap();
    assert_eq!(all.to_string(), "zone in (a,b), tier=gold, !spot, cores>8, arch!=arm64, gpu, os notin (x,y)");
    assert_eq!(all.to_string().parse(), Ok(all));
    for wrong in ["zone in (a", "zone in ()", "zone is (a)", "cores>many", "=a", "a=b c"] {
        assert!(wrong.parse::<AllOf>().unwrap_err().starts_with(wrong), "{wrong}");
    }
}

#[test]
fn a_form_for_a_model_takes_fewer_gpus_and_leaves_the_rest_to_follow() {
    let form = |gpus: &str| {
        let asked = [("nvidia.com/gpu".to_owned(), gpus.to_owned())].into();
        let size = SizeForm { template: "gpu:H100".to_owned(), asked, ..SizeForm::default() };
        LaunchForm::Train(WorkForm { template: size.template.clone(), size, ..WorkForm::default() })
    };
    let [gpus, cpu] = [("nvidia.com/gpu", "7"), ("cpu", "175")].map(|(resource, amount)| Change::Request {
        pod_set: "main".to_owned(),
        resource: resource.to_owned(),
        amount: amount.parse().unwrap(),
    });
    assert_eq!(form("8").with_changes(&[gpus, cpu.clone()]), Some(form("7")));
    assert_eq!(form("8").with_changes(&[cpu]), None);
}
