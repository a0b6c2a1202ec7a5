//! A PostgreSQL server that listens only on a socket in a temporary folder.

use std::{
    fs,
    os::unix::{
        fs::{MetadataExt, chown},
        process::CommandExt,
    },
    path::PathBuf,
    process::{Command, Output},
};

use tempfile::TempDir;

pub const PASSWORD: &str = "correct-horse";
const NOBODY: u32 = 65534;

pub struct Server {
    dir: TempDir,
    programs: PathBuf,
    /// PostgreSQL refuses to run as root.
    stand_in: Option<u32>,
}

impl Server {
    pub fn start() -> Self {
        let programs = std::env::var_os("BERTH_TEST_POSTGRES").expect("BERTH_TEST_POSTGRES names the folder of initdb");
        let dir = tempfile::tempdir().unwrap();
        let stand_in = (dir.path().metadata().unwrap().uid() == 0).then_some(NOBODY);
        let password_file = dir.path().join("password");
        fs::write(&password_file, PASSWORD).unwrap();
        for path in [dir.path(), &password_file] {
            chown(path, stand_in, stand_in).unwrap();
        }
        let server = Self { dir, programs: programs.into(), stand_in };
        let setup = [
            "--username=berth",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        ];
        server.succeed("initdb", &setup);
        server.boot();
        server
    }

    /// Also after a [`crash`](Self::crash).
    pub fn boot(&self) {
        let settings = format!("-F -c listen_addresses='' -k '{}'", self.dir.path().display());
        self.succeed("pg_ctl", &["start", "--log=log", "-o", &settings]);
    }

    /// Ends every process at once, with no checkpoint.
    pub fn crash(&self) {
        let _ = self.run("pg_ctl", &["stop", "--mode=immediate"]);
    }

    pub fn url(&self, password: &str) -> String {
        format!("postgres://berth:{password}@{}/postgres", self.dir.path().to_str().unwrap().replace('/', "%2F"))
    }

    fn succeed(&self, program: &str, arguments: &[&str]) {
        let output = self.run(program, arguments).unwrap();
        let log = fs::read_to_string(self.dir.path().join("log")).unwrap_or_default();
        assert!(output.status.success(), "{program}: {}{log}", String::from_utf8_lossy(&output.stderr));
    }

    fn run(&self, program: &str, arguments: &[&str]) -> std::io::Result<Output> {
        let mut command = Command::new(self.programs.join(program));
        if let Some(id) = self.stand_in {
            command.uid(id).gid(id);
        }
        command.current_dir(self.dir.path()).env("PGDATA", "data").args(arguments).output()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.crash();
    }
}
