//! A suggestion, applied to pasted text.

use berth_model::{
    forecast::{Amendment, Change},
    launch::{LaunchForm, ManifestForm},
    problem::Problem,
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{amend, documents};
use proptest::{prelude::*, test_runner::RngSeed};
use similar::{ChangeTag, TextDiff};

const FILE: &str = r#"# The café's service.
apiVersion: v1
kind: Service
metadata: {name: web}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 12  # enough for Mondays
  strategy:
    # Never lose one.
    rollingUpdate:
      maxUnavailable: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
    spec:
      nodeSelector:
        pol: 'genral' # ask the admin
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule

      # The work itself.
      containers:
      - name: web
        image: web
        resources:
          limits:
            cpu: "8"
            amd.com/gpu: 1
"#;

fn amended(manifest: &str, template: &str, change: Change) -> Result<ManifestForm, Problem> {
    let form = ManifestForm { manifest: manifest.to_owned(), template: template.to_owned(), ..ManifestForm::default() };
    match amend::form(LaunchForm::Yaml(form), &Amendment { workload: 0, changes: vec![change] }, &Snapshot::default())?
    {
        LaunchForm::Yaml(form) => Ok(form),
        other => panic!("{other:?}"),
    }
}

/// `expected` are the lines that go and come.
#[track_caller]
fn check(manifest: &str, change: Change, expected: &[&str]) {
    let new = amended(manifest, "", change).unwrap().manifest;
    let diff = TextDiff::from_lines(manifest, &new);
    let changed = diff.iter_all_changes().filter(|line| line.tag() != ChangeTag::Equal);
    assert_eq!(changed.map(|line| format!("{}{}", line.tag(), line.value().trim_end())).collect::<Vec<_>>(), expected);
}

fn main() -> String {
    "main".to_owned()
}

fn respell(from: &str, to: &str) -> Change {
    Change::Respell { pod_set: main(), template: None, from: from.to_owned(), to: to.to_owned() }
}

fn replicas(replicas: u32) -> Change {
    Change::Replicas { pod_set: main(), replicas }
}

fn template(name: &str) -> Change {
    Change::Template { pod_set: main(), name: name.to_owned() }
}

#[test]
fn a_value_or_a_key_changes_and_its_comment_stays() {
    check(FILE, replicas(4), &["-  replicas: 12  # enough for Mondays", "+  replicas: 4  # enough for Mondays"]);
    let old = "-        pol: 'genral' # ask the admin";
    check(FILE, respell("genral", "general"), &[old, r#"+        pol: "general" # ask the admin"#]);
    check(FILE, respell("pol", "pool"), &[old, "+        pool: 'genral' # ask the admin"]);
    let request = Change::Request { pod_set: main(), resource: "cpu".to_owned(), amount: "3500m".parse().unwrap() };
    check(FILE, request, &[r#"-            cpu: "8""#, r#"+            cpu: "3500m""#]);
    let device = Change::Device { pod_set: main(), from: "amd.com/gpu".to_owned(), to: "nvidia.com/gpu".to_owned() };
    check(FILE, device, &["-            amd.com/gpu: 1", "+            nvidia.com/gpu: 1"]);
}

#[test]
fn a_field_comes_at_the_end_of_its_block_and_goes_with_all_below_it() {
    check(FILE, template("small"), &["+      annotations:", "+        berth.dev/template: small"]);
    check(FILE, Change::HonorTaints { pod_set: main() }, &["+        nodeTaintsPolicy: Honor"]);
    check(FILE, Change::Recreate, &["-    rollingUpdate:", "-      maxUnavailable: 0", "+    type: Recreate"]);
    check(FILE, Change::NoSurge, &["-      maxUnavailable: 0", "+      maxUnavailable: 1", "+      maxSurge: 0"]);
    let blank = FILE.replace("      labels: {app: web}", "      annotations: # none yet\n      labels: {app: web}");
    check(&blank, template("small"), &["+        berth.dev/template: small"]);
}

#[test]
fn json_stays_json_and_windows_text_keeps_its_lines() {
    let json = format!("{:#}", documents::read(FILE).unwrap()[1].value);
    for change in [replicas(4), template("small"), respell("pol", "pool"), Change::Recreate] {
        let new = amended(&json, "", change.clone()).unwrap().manifest;
        let of_yaml = amended(&format!("\u{feff}{}", FILE.replace('\n', "\r\n")), "", change).unwrap().manifest;
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&new).unwrap(),
            documents::read(&of_yaml).unwrap()[1].value
        );
    }
}

#[test]
fn the_template_for_every_pod_set_gives_way_and_stays_on_the_other_workloads() {
    let two =
        format!("{FILE}---\n{}", FILE.split("---\n").nth(1).unwrap().replace("name: web\nspec", "name: two\nspec"));
    let form = amended(&two, "large", template("small")).unwrap();
    let chosen: Vec<_> =
        form.manifest.lines().filter_map(|line| line.trim().strip_prefix("berth.dev/template: ")).collect();
    assert_eq!((form.template.as_str(), chosen), ("", vec!["small", "large"]));
}

#[test]
fn a_change_that_would_reach_further_than_it_says_is_refused() {
    let shared = FILE.replace("replicas: 12", "replicas: &many 12").replace("maxSkew: 1", "maxSkew: *many");
    let commented =
        FILE.replace("    metadata:\n      labels: {app: web}", "    metadata: { # ours\n      labels: {app: web}}");
    for (manifest, change) in [(shared, replicas(4)), (commented, template("small"))] {
        assert!(amended(&manifest, "", change).unwrap_err().to_string().contains("by hand"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_comment_outlasts_a_change(
        comments in prop::collection::vec((0..35_usize, "[ -~é]{0,12}", any::<bool>()), 0..8),
        change in prop::sample::select(vec![replicas(3), template("small"), respell("pol", "pool"), Change::NoSurge]),
    ) {
        let mut lines: Vec<_> = FILE.lines().map(str::to_owned).collect();
        for (number, (line, text, is_alone)) in comments.iter().enumerate() {
            lines[*line] += &format!("{}# <{number}>{text}", if *is_alone { "\n" } else { " " });
        }
        let old = lines.join("\n");
        let new = amended(&old, "", change.clone()).unwrap().manifest;
        let marks = |text: &str| text.matches('#').count();
        prop_assert_eq!(marks(&new), marks(&old));
        let values = |text: &str| documents::read(text).unwrap().into_iter().map(|it| it.value).collect::<Vec<_>>();
        prop_assert_eq!(values(&new), values(&amended(FILE, "", change).unwrap().manifest));
    }
}

#[test]
fn more_changes_than_any_suggestion_has_are_refused() {
    let form = LaunchForm::Yaml(ManifestForm { manifest: FILE.to_owned(), ..ManifestForm::default() });
    let refusal =
        amend::form(form, &Amendment { workload: 0, changes: vec![Change::Resize; 65] }, &Snapshot::default())
            .unwrap_err();
    assert_eq!(refusal.to_string(), "Berth applies at most 64 suggested changes at once.");
}
