use berth_k8s::{Catalog, Kind, Object};
use berth_model::{
    StringMap,
    form::Pair,
    form::PlacementForm,
    quantity::Quantity,
    template::{AmountForm, BrokenTemplate, Provenance, Template, TemplateForm},
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::template::{self, catalog, import};
use proptest::prelude::*;
use serde_json::json;

use crate::fixtures::{seeded, yaml};

fn data(text: &str) -> StringMap {
    serde_json::from_value(yaml(text)).unwrap()
}

fn read(data: StringMap) -> Result<Template, BrokenTemplate> {
    template::read(&template::stored("team", "t", data))
}

fn described(text: &str) -> Template {
    template::from_request(&yaml(text).to_string(), "t").unwrap()
}

fn written(template: &Template) -> StringMap {
    template::written_over(template, "team", &StringMap::new())
}

#[test]
fn fractions_are_stored_so_that_kuberay_never_reads_zero() {
    let template = described("resources: {cpu: 500m, memory: 1.5Gi, ephemeral-storage: 20Gi}");
    let data = written(&template);
    assert_eq!(
        [&data["cpu"], &data["memory"], &data["memory_unit"], &data["extended_resources"]],
        ["1", "1536", "Mi", "null"]
    );
    assert_eq!(
        template::unseen_by_kuberay(&template),
        ["KubeRay gives 1 CPU in place of 0.5 CPU.", "KubeRay leaves out 20 GiB ephemeral-storage."]
    );
    assert_eq!(read(data), Ok(template));
}

#[test]
fn an_edit_of_kuberays_key_outranks_the_exact_one() {
    let mut data = written(&described("resources: {cpu: 500m, memory: 1Gi}"));
    data.insert("cpu".into(), "4".into());
    assert_eq!(read(data).unwrap().resources["cpu"], Quantity::units(4));
}

#[test]
fn an_edit_keeps_unknown_keys_and_the_spelling_of_the_others() {
    let old = data(
        r#"{name: t, namespace: team, cpu: "2", memory: "4", owner: ml, tolerations: '[{"key": "a", "operator": "Exists", "x": 1}]'}"#,
    );
    let edited = Template { description: "New".into(), ..read(old.clone()).unwrap() };
    let mut expected = old.clone();
    expected.insert("berth.description".into(), "New".into());
    assert_eq!(template::written_over(&edited, "team", &old), expected);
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
        ("berth.resources", r#"{"cpu": "half"}"#),
        ("berth.limits", r#"{"cpu": "500m"}"#),
        ("berth.ranges", r#"{"cpu": {"min": "2"}}"#),
        ("berth.ranges", r#"{"cpu": {"maximum": "2"}}"#),
        ("berth.node-affinity", "zone in a"),
        ("berth.annotations", r#"{"berth.dev/template": "other"}"#),
        ("berth.disabled", "yes"),
        ("berth.queue", "A queue"),
    ] {
        let mut data = data(r#"{cpu: "1", memory: "1"}"#);
        data.insert(key.into(), text.into());
        assert_eq!(read(data).unwrap_err().key, key, "{text}");
    }
}

#[test]
fn a_request_with_a_misspelt_field_is_refused_at_that_field() {
    let body = r#"{"resources": {"cpu": 1, "memory": "1Gi"}, "tolerations": [{"key": "a", "efect": "NoSchedule"}]}"#;
    assert_eq!(
        template::from_request(body, "t").unwrap_err().to_string(),
        "tolerations.0.efect: A template has no such field."
    );
}

#[test]
fn a_namespaces_own_template_wins_unless_the_catalogs_is_locked() {
    let stored = |namespace: &str, name: &str, more: &str| {
        let data = data(&format!(r#"{{cpu: "1", memory: "1", {more}}}"#));
        Object::ConfigMap(template::stored(namespace, name, data).into())
    };
    let snapshot = Snapshot::from_iter([
        Catalog::at("shared"),
        Kind::Namespace.read(json!({ "metadata": { "name": "team", "labels": { "tier": "gold" } } })).unwrap(),
        stored("shared", "everyone", ""),
        stored("shared", "gold", "berth.offered-to: tier=gold"),
        stored("shared", "silver", "berth.offered-to: tier=silver, berth.locked: 'true'"),
        stored("shared", "open", ""),
        stored("shared", "locked", "berth.locked: 'true'"),
        stored("team", "open", ""),
        stored("team", "locked", ""),
        stored("team", "silver", ""),
    ]);
    let offers = catalog::offers("team", &snapshot).into_iter();
    let catalog = || "shared".to_owned();
    assert_eq!(
        offers.map(|offer| (offer.config_map.metadata.name.as_str(), offer.provenance)).collect::<Vec<_>>(),
        [
            ("everyone", Provenance::Catalog { catalog: catalog() }),
            ("gold", Provenance::Catalog { catalog: catalog() }),
            ("locked", Provenance::Catalog { catalog: catalog() }),
            ("locked", Provenance::Overridden { catalog: catalog() }),
            ("open", Provenance::Overrides { catalog: catalog() }),
            ("silver", Provenance::Own),
        ]
    );
    let home = |name| catalog::find("team", name, &snapshot).unwrap().metadata.namespace.as_str();
    assert_eq!([home("locked"), home("open")], ["shared", "team"]);
}

#[test]
fn a_hardware_profile_becomes_a_template_and_what_is_lost_is_named() {
    let profile = r#"
        apiVersion: infrastructure.opendatahub.io/v1
        kind: HardwareProfile
        metadata:
          name: t
          annotations:
            opendatahub.io/display-name: Large
            opendatahub.io/disabled: "true"
            opendatahub.io/dashboard-feature-visibility: '["workbench"]'
        spec:
          identifiers:
            - {displayName: CPU, identifier: cpu, minCount: 1, defaultCount: "2", maxCount: 8}
            - {displayName: Tensor cards, identifier: nvidia.com/gpu, minCount: 1, defaultCount: 1, maxCount: 1}
          scheduling: {type: Queue, kueue: {localQueueName: research, priorityClass: urgent}}
          dra: {resourceClaimTemplateName: cards}
    "#;
    let [incoming] = &import::read(profile).unwrap()[..] else { panic!() };
    let expected =
        "{displayName: Large, disabled: true, queue: research, resources: {cpu: 2, memory: 1Gi, nvidia.com/gpu: 1},
        ranges: {cpu: {min: 1, max: 8}, memory: {}}}";
    assert_eq!(incoming.template, described(expected));
    let named = ["Tensor cards", "no memory", "urgent", "workbench", "spec.dra"];
    assert_eq!(incoming.lost.len(), named.len());
    incoming.lost.iter().zip(named).for_each(|(sentence, what)| assert!(sentence.contains(what), "{sentence}"));
}

#[test]
fn a_profile_of_the_older_group_keeps_its_list_of_selectors() {
    for field in ["nodeSelector", "nodeSelectors"] {
        let profile = format!(
            "{{apiVersion: dashboard.opendatahub.io/v1alpha1, kind: HardwareProfile, metadata: {{name: t}},
              spec: {{displayName: Old, enabled: false, {field}: [{{key: pool, value: gpu}}], tolerations: [{{key: gpu, operator: Exists}}]}}}}"
        );
        let Template { display_name, disabled, node_selector, tolerations, .. } =
            import::read(&profile).unwrap().remove(0).template;
        assert_eq!(
            (&*display_name, disabled, &*node_selector["pool"], &*tolerations[0].to_string()),
            ("Old", true, "gpu", "gpu")
        );
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_template_reads_back_the_same_from_its_keys_and_from_its_form(
        cpu in "[1-9][0-9]{0,3}m?",
        memory in r"[2-9][0-9]{0,2}(\.5)?(Mi|Gi|G|Ti)?|[5-9][0-9]{6}\.[0-9]{3}k",
        device in (r"amd\.com/gpu|example\.com/npu|ephemeral-storage", "[0-9]?", "(9|1000)?"),
        limit in "(9999)?",
        selector in prop::collection::btree_map("[a-c]", "[xy]?", 0..3),
        node_affinity in r"(zone in \(a,b\),)?(!spot)?",
        tolerations in prop::collection::vec("[st](=v)?(:NoSchedule|:NoExecute for 5s)?", 0..3),
        description in "[ -~]{0,12}",
        disabled: bool,
    ) {
        let node_selector = selector.into_iter().map(|(key, value)| Pair { key, value }).collect();
        let amount = |name: &str, default| AmountForm { name: name.into(), default, ..AmountForm::default() };
        let resources = vec![AmountForm { limit, ..amount("cpu", cpu) }, amount("memory", memory), AmountForm { max: device.2, ..amount(&device.0, device.1) }];
        let fields = [("description", description), ("disabled", disabled.to_string()), ("nodeAffinity", node_affinity)];
        let fields = fields.map(|(name, text)| (name.to_owned(), text)).into();
        let form = TemplateForm { name: "t".into(), fields, resources, placement: PlacementForm { node_selector, tolerations, ticked: Vec::new() }, ..TemplateForm::default() };
        let template = form.parse().unwrap();
        prop_assert_eq!(TemplateForm::of(&template, &[]).parse(), Ok(template.clone()));
        prop_assert_eq!(read(written(&template)), Ok(template));
    }
}
