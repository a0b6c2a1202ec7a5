//! A child process that cannot outlive this one.

use std::{
    env,
    ffi::OsString,
    fs::File,
    path::{self, Path, PathBuf},
    process::Stdio,
};

use tokio::process::{Child, ChildStdin, Command};

use crate::{Error, Result};

/// Becomes the program, and leaves a subshell that kills their process group when standard input closes.
/// The kernel closes it however this process ends, so this also holds after a SIGKILL.
const GUARD: &str = r#"exec 3<&0 </dev/null; { read -r _ <&3; kill -s KILL -- "-$$"; } & exec "$@" 3<&-"#;

pub struct Process {
    name: &'static str,
    log: PathBuf,
    child: Child,
    /// The guard's standard input. Kept apart from `child`, which would close it when awaited.
    _lifeline: Option<ChildStdin>,
}

impl Process {
    pub fn spawn(name: &'static str, arguments: Vec<String>, working_dir: &Path, log: PathBuf) -> Result<Self> {
        let stdout = File::create(&log).map_err(Error::file("create", &log))?;
        let stderr = stdout.try_clone().map_err(Error::file("open", &log))?;
        let mut child = Command::new("/bin/sh")
            .args(["-c", GUARD, "berth-sandbox", name])
            .args(arguments)
            .current_dir(working_dir)
            .env_clear()
            .envs(environment())
            .stdin(Stdio::piped())
            .stdout(stdout)
            .stderr(stderr)
            // Its own group is what the guard kills. It also keeps Ctrl-C from looking like a crash.
            .process_group(0)
            .kill_on_drop(true)
            .spawn()
            .map_err(Error::io(format!("start {name}")))?;
        Ok(Self { name, log, _lifeline: child.stdin.take(), child })
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// `None` once it has ended.
    pub fn id(&self) -> Option<u32> {
        self.child.id()
    }

    /// Resolves when the program has ended. Cancel safe.
    pub async fn exited(&mut self) -> Error {
        match self.child.wait().await {
            Ok(status) => Error::Exited { program: self.name, status, log: self.log.clone() },
            Err(error) => Error::io(format!("wait for {}", self.name))(error),
        }
    }

    /// Kills the program. Nothing is lost, since etcd syncs a write before it acknowledges it.
    pub async fn stop(mut self) {
        if let Err(error) = self.child.kill().await {
            tracing::warn!(%error, "Cannot stop {}", self.name);
        }
    }
}

/// Only what it takes to find a program: proxies and `ETCD_*` variables would reconfigure it.
fn environment() -> impl Iterator<Item = (&'static str, OsString)> {
    // A relative folder would mean another one in the program's working directory.
    let search_path = env::var_os("PATH").and_then(|folders| {
        env::join_paths(env::split_paths(&folders).filter_map(|folder| path::absolute(folder).ok())).ok()
    });
    [("PATH", search_path), ("HOME", env::var_os("HOME"))].into_iter().filter_map(|(name, value)| Some((name, value?)))
}

#[cfg(test)]
mod tests {
    use std::{fs, os::unix::process::ExitStatusExt};

    use super::*;

    fn shell(script: &str, dir: &Path) -> Process {
        Process::spawn("sh", vec!["-c".into(), script.into()], dir, dir.join("sh.log")).unwrap()
    }

    #[tokio::test]
    async fn a_program_is_killed_when_the_pipe_from_its_parent_closes() {
        let dir = tempfile::tempdir().unwrap();
        let mut process = shell("sleep 60", dir.path());
        process._lifeline = None;
        assert!(matches!(process.exited().await, Error::Exited { status, .. } if status.signal() == Some(9)));
    }

    #[tokio::test]
    async fn a_program_that_ends_leaves_its_status_and_its_log() {
        let dir = tempfile::tempdir().unwrap();
        let Error::Exited { status, log, .. } = shell("echo out; echo err >&2; exit 3", dir.path()).exited().await
        else {
            panic!("the program was not awaited");
        };
        assert_eq!(status.code(), Some(3));
        assert_eq!(fs::read_to_string(log).unwrap(), "out\nerr\n");
    }
}
