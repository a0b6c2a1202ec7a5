//! A `berth serve` whose log a test reads.

use std::{fs, ops::Deref, path::Path};

use serde_json::Value;
use tempfile::NamedTempFile;

use super::{Server, berth, eventually, kubeconfig_without_cluster};

pub struct Logged {
    server: Server,
    file: NamedTempFile,
}

impl Logged {
    pub async fn start(kubeconfig: &Path, variables: &[(&str, &str)]) -> Self {
        let file = NamedTempFile::new().unwrap();
        let variables = [&[("BERTH_LOG", "berth=info")], variables].concat();
        let mut command = berth();
        command.stderr(file.reopen().unwrap());
        Self { server: Server::start_as(command, kubeconfig, &variables).await, file }
    }

    pub async fn without_cluster(variables: &[(&str, &str)]) -> Self {
        Self::start(kubeconfig_without_cluster().path(), variables).await
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.file).unwrap()
    }

    pub async fn line_with(&self, words: &str) -> String {
        let find = |log: String| {
            log.split_inclusive('\n').find(|line| line.contains(words) && line.ends_with('\n')).map(str::to_owned)
        };
        eventually(&format!("the log has {words}"), async || find(self.log())).await
    }

    /// Of a log in JSON. A request is logged before it is answered.
    pub fn lines_of(&self, request_id: &str) -> Vec<Value> {
        let log = self.log();
        let lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        let lines = lines.map(|line| serde_json::from_str::<Value>(line).expect(line));
        lines.filter(|line| line["span"]["request_id"] == request_id).collect()
    }
}

impl Deref for Logged {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}
