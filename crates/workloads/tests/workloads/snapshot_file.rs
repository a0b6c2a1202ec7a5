use berth_workloads::snapshot_file;

const NODE: &str = r#"{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a"}, "novel": 1}"#;

fn nodes(text: &str) -> Result<String, String> {
    snapshot_file::read(text)
        .map(|snapshot| snapshot.nodes.names(snapshot.nodes.all()).join(" "))
        .map_err(|error| error.to_string())
}

#[test]
fn every_way_of_printing_objects_is_read() {
    for text in [
        NODE.to_owned(),
        format!("\u{feff}{NODE}\r\n{{\"kind\": \"Secret\"}}"),
        format!("# saved\n---\n{NODE}\n---\n---\nkind: Widget\n"),
        format!(r#"{{"kind": "List", "items": [{NODE}]}}"#),
        r#"{"apiVersion": "v1", "kind": "NodeList", "items": [{"metadata": {"name": "a"}}]}"#.to_owned(),
        format!(r#"{NODE} {{"apiVersion": "longhorn.io/v1", "kind": "Node", "metadata": {{"name": "b"}}}}"#),
    ] {
        assert_eq!(nodes(&text).as_deref(), Ok("a"), "{text}");
    }
}

#[test]
fn a_malformed_object_is_an_error_that_names_it() {
    for (object, cause) in [
        ("{kind: Node, metadata: {name: b}, status: {allocatable: {cpu: many}}}", "Node b: status.allocatable.cpu"),
        (
            "{kind: Node, metadata: {name: b}, spec: {taints: [{key: t, effect: Never}]}}",
            "Node b: spec.taints[0].effect",
        ),
        ("{kind: Pod, metadata: {name: p}, spec: {containers: 1}}", "Pod default/p: spec.containers"),
        ("{kind: List, items: {kind: Node}}", "its items are not a list"),
        ("{kind: Node}", "a Node has no name"),
        ("{metadata: {name: b}}", "it has no kind"),
    ] {
        let error = nodes(&format!("{NODE}\n---\n{object}")).unwrap_err();
        assert!(error.starts_with("document 2") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_kind_in_the_wrong_letter_case_is_not_passed_over() {
    let text = "{kind: Node, metadata: {name: a}}\n---\n{kind: namespace, metadata: {name: team}}";
    let error = berth_workloads::snapshot_file::read(text).err().unwrap();
    assert_eq!(error.to_string(), "document 2: namespace is not a kind. Did you mean Namespace?");
}

#[test]
fn a_manifest_is_no_snapshot() {
    let job = "{apiVersion: batch/v1, kind: Job, metadata: {name: train}}";
    assert!(nodes(job).unwrap_err().contains("it has no nodes"));
    assert_eq!(nodes(&format!("{job}\n---\n{NODE}")).as_deref(), Ok("a"));
}
