use berth_model::{
    forms::{Pair, TemplateForm},
    quantity::Quantity,
    template::{BrokenTemplate, Template},
};
use berth_placement::api;
use berth_workloads::template::{self, StoredTemplate};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::fixtures::seeded;

fn read(config_map: Value) -> Result<Template, BrokenTemplate> {
    template::read(&api::read(config_map).unwrap())
}

fn half_a_core() -> Value {
    let form = TemplateForm { name: "t".into(), cpu: "0.5".into(), memory: "1.5".into(), ..TemplateForm::default() };
    StoredTemplate::from(&form.parse().unwrap()).config_map("team")
}

#[test]
fn fractions_are_stored_so_that_kuberay_never_reads_zero() {
    let data = &half_a_core()["data"];
    assert_eq!([&data["cpu"], &data["berth.cpu"], &data["memory"], &data["memory_unit"]], ["1", "500m", "1536", "Mi"]);
}

#[test]
fn an_edit_of_kuberays_key_outranks_the_exact_one() {
    let mut config_map = half_a_core();
    config_map["data"]["cpu"] = "4".into();
    assert_eq!(read(config_map).unwrap().resources["cpu"], Quantity::units(4));
}

#[test]
fn a_wrong_key_is_named_and_never_read_as_zero() {
    for (key, text) in [
        ("cpu", "0.5"),
        ("cpu", ""),
        ("memory", "4Gi"),
        ("memory_unit", "GB"),
        ("gpu", "-1"),
        ("extended_resources", r#"{"cpu": 3}"#),
        ("node_selector", "pool=gpu"),
        ("tolerations", r#"[{"key": "a", "operator": "In"}]"#),
        ("extended_resources", r#"{"not a name": 1}"#),
    ] {
        let mut config_map = json!({ "metadata": { "name": "t" }, "data": { "cpu": "1", "memory": "1" } });
        config_map["data"][key] = text.into();
        assert_eq!(read(config_map).unwrap_err().key, key, "{text}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_stored_template_reads_back_the_same(
        cpu in "[1-9][0-9]{0,3}m?",
        memory in r"[1-9][0-9]{0,2}(\.5)?(Mi|Gi|G|Ti)?",
        gpus in "[0-9]?",
        gpu_resource in r"(amd\.com/gpu|example\.com/npu)?",
        selector in prop::collection::btree_map("[a-c]", "[xy]?", 0..3),
        tolerations in prop::collection::vec("[st](=v)?(:NoSchedule)?", 0..3),
    ) {
        let node_selector = selector.into_iter().map(|(key, value)| Pair { key, value }).collect();
        let form = TemplateForm { name: "t".into(), cpu, memory, gpus, gpu_resource, node_selector, tolerations, ..TemplateForm::default() };
        let template = form.parse().unwrap();
        prop_assert_eq!(read(StoredTemplate::from(&template).config_map("team")), Ok(template));
    }
}
