//! The release archive, unpacked far from the checkout: its completions, and its binary as kubectl's plugin.

use std::{env, fs, os::unix::fs::symlink, path::Path};

use berth_sandbox::Contents;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::support::{Cluster, Output, run};

const BERTH: &str = env!("CARGO_BIN_EXE_berth");

/// Runs a line of bash in `folder`, with its `bin` first on the PATH.
async fn shell(folder: &Path, line: &str, input: &str) -> Output {
    let path = format!("{}:{}", folder.join("bin").display(), env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    run(bash.args(["-ec", line]).current_dir(folder).env("PATH", path).env("KUBECONFIG", "kubeconfig"), input).await
}

#[tokio::test]
#[ignore = "needs kubectl; run scripts/test"]
async fn the_archive_matches_its_checksum_and_completes_commands_in_bash_and_kubectl() {
    let dir = tempfile::tempdir().unwrap();
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/release"));
    let made = run(script.arg(dir.path()).env("BERTH_BINARY", BERTH), "").await;
    assert_eq!(made.code, 0, "{}", made.stderr);
    let unpack = "sha256sum --check --quiet *.sha256; tar --extract --strip-components 1 --file *.tar.gz";
    let bash = "source completions/berth.bash; COMP_WORDS=(berth doctor --leader); COMP_CWORD=2";
    for (line, expected) in [
        (&*format!("{unpack}; ls LICENSE README.md deploy/Chart.yaml"), "LICENSE\nREADME.md\ndeploy/Chart.yaml\n"),
        ("berth --version", concat!("berth ", env!("CARGO_PKG_VERSION"), "\n")),
        (&format!("{bash}; _berth berth --leader doctor; echo $COMPREPLY"), "--leader-elect\n"),
        ("kubectl berth why --help | grep Usage", "Usage: kubectl berth why [OPTIONS] <POD>\n"),
        ("kubectl __complete berth s", "stop\nserve\nsandbox\nsubmit\nsnapshot\n:4\n"),
        ("kubectl __complete berth -n team why --nam", "--namespace\n:4\n"),
        ("kubectl __complete berth why -o ''", "text\njson\n:4\n"),
        ("kubectl __complete berth explain -f ''", ":0\n"),
    ] {
        let output = shell(dir.path(), line, "").await;
        assert_eq!(output.stdout, expected, "{line}: {}", output.stderr);
    }
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_plugin_takes_kubectls_flags_before_or_after_its_command() {
    let (cluster, dir) = (Cluster::start(Contents::Bare).await, tempfile::tempdir().unwrap());
    fs::create_dir(dir.path().join("bin")).unwrap();
    symlink(BERTH, dir.path().join("bin/kubectl-berth")).unwrap();
    let mut config: Value = serde_json::from_str(&cluster.run("config view --flatten -o json").await).unwrap();
    let mut context = config["contexts"][0]["context"].clone();
    context["namespace"] = json!("kube-public");
    config["contexts"].as_array_mut().unwrap().push(json!({ "name": "public", "context": context }));
    fs::write(dir.path().join("kubeconfig"), config.to_string()).unwrap();
    config["current-context"] = json!("public");
    fs::write(dir.path().join("other"), config.to_string()).unwrap();

    let spec = json!({ "containers": [{ "name": "main", "image": "app" }] });
    let pod = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "web" }, "spec": spec });
    for (arguments, namespace) in [
        ("explain", "default"),
        ("explain --namespace kube-system", "kube-system"),
        ("explain --context public", "kube-public"),
        ("--kubeconfig other explain", "kube-public"),
        ("--context=public -n kube-system explain", "kube-system"),
    ] {
        let output = shell(dir.path(), &format!("kubectl berth {arguments} -f - -o json"), &pod.to_string()).await;
        let forecast: Value = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr));
        // The cluster has no nodes, and kubectl hands on the status that says so.
        assert_eq!((output.code, &forecast["namespace"]), (1, &json!(namespace)), "{arguments}");
    }
}
