//! The guides' commands, run as a reader would run them.

use std::{env, path::Path, process::Stdio};

use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
};

use crate::support::{berth, run};

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn every_command_in_the_guides_works_on_the_sandbox() {
    let (root, dir) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(root.join("examples"), dir.path().join("examples")).unwrap();
    let mut sandbox = berth();
    sandbox.args(["sandbox", "--listen", "127.0.0.1:0", "--dir"]).arg(dir.path().join("sandbox"));
    let mut sandbox = sandbox.env("BERTH_LOG", "berth=error").stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(sandbox.stdout.take().unwrap()).lines();
    let greeting = output.next_line().await.unwrap().expect("the sandbox ended at once");
    let address = greeting.rsplit("http://").next().unwrap();
    let folder = Path::new(env!("CARGO_BIN_EXE_berth")).parent().unwrap();

    for guide in ["users", "admins", "integrators"] {
        let text = std::fs::read_to_string(root.join(format!("docs/guides/{guide}.md"))).unwrap();
        let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| match block.split_once('\n')? {
            ("sh", block) => Some((["bash", "-euc"], block)),
            ("python", block) => Some((["python3", "-c"], block)),
            _ => None,
        });
        let blocks: Vec<_> = blocks.collect();
        assert!(blocks.len() >= 2, "{guide} has lost its commands");
        for ([program, flag], block) in blocks {
            let mut shell = Command::new(program);
            shell.args([flag, &block.replace("localhost:8888", address)]).current_dir(&dir);
            shell.env("PATH", format!("{}:{}", folder.display(), env::var("PATH").unwrap())).env("NO_PROXY", "*");
            shell.env("KUBECONFIG", dir.path().join("sandbox/kubeconfig")).env("XDG_DATA_HOME", dir.path());
            shell.env("BERTH_DATABASE", format!("sqlite://{}/sandbox/berth.db", dir.path().display()));
            shell.env("XDG_CONFIG_HOME", dir.path().join(guide)).env_remove("BERTH_SERVER");
            shell.env("BERTH_CATALOG_NAMESPACE", berth_sandbox::CATALOG);
            let ran = run(&mut shell, "").await;
            assert_eq!(
                ran.code,
                i32::from(block.contains("# exits with 1")),
                "{guide}:\n{block}\n{}\n{}",
                ran.stdout,
                ran.stderr
            );
        }
    }
}
