//! A real `berth serve` that has listed the fleet, and its memory.

use std::{
    fs::{self, File},
    path::Path,
    process::Stdio,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use http::Request;
use kube::{Client, Config};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
    time::{sleep, timeout},
};

use crate::timing::{judge, row, table};

/// It has a line for each request.
pub const LOG: &str = "berth.log";
const LIMIT_MEGABYTES: u64 = 250;
/// In which Linux tells a process's time.
const TICK: Duration = Duration::from_millis(10);
const POLL_INTERVAL: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(1800);

pub struct Server {
    pub url: String,
    process: Child,
    _data: TempDir,
}

pub async fn start(berth: &Path, kubeconfig: &Path) -> Result<Server> {
    start_as(Command::new(berth), kubeconfig).await
}

pub async fn start_as(berth: Command, kubeconfig: &Path) -> Result<Server> {
    start_on(berth, kubeconfig, None).await
}

/// Without a `database` it gets an empty one.
pub async fn start_on(mut berth: Command, kubeconfig: &Path, database: Option<&str>) -> Result<Server> {
    eprintln!("Waiting for the server to list the fleet");
    let data = tempfile::tempdir()?;
    let mut server = berth
        .args(["serve", "--listen=127.0.0.1:0", "--kubeconfig"])
        .arg(kubeconfig)
        .arg("--database")
        .arg(database.map_or_else(|| format!("sqlite://{}/berth.db", data.path().display()), str::to_owned))
        .env("BERTH_RATE_LIMIT", "0")
        .stderr(File::create(data.path().join(LOG))?)
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .with_context(|| format!("cannot start {}", berth.as_std().get_program().display()))?;
    let mut output = BufReader::new(server.stdout.take().context("the server has no output")?).lines();
    let greeting = output.next_line().await?.context("the server ended at once")?;
    let url =
        greeting.split_whitespace().find(|word| word.starts_with("http://")).context("the server named no URL")?;

    let mut config = Config::new(url.parse()?);
    // The client's own retries of a 503 would soon be minutes apart.
    config.default_retry = false;
    let client = Client::try_from(config)?;
    let listing = async {
        while client.request_text(Request::get("/readyz").body(Vec::new())?).await.is_err() {
            if let Some(status) = server.try_wait()? {
                bail!("the server ended with {status}: {}", fs::read_to_string(data.path().join(LOG))?);
            }
            sleep(POLL_INTERVAL).await;
        }
        Ok(())
    };
    timeout(PATIENCE, listing).await.context("the server did not get ready")??;
    Ok(Server { url: url.trim_end_matches('/').to_owned(), process: server, _data: data })
}

/// In megabytes.
pub struct Memory {
    pub resident: u64,
    /// The part of that which is the program's files.
    code: u64,
    pub peak: u64,
}

impl Server {
    pub async fn get(&self, path: &str) -> Result<String> {
        Ok(Client::try_from(Config::new(self.url.parse()?))?.request_text(Request::get(path).body(Vec::new())?).await?)
    }

    /// How much of the processors' time it has taken so far.
    pub fn busy(&self) -> Result<Duration> {
        let ticks =
            self.proc("stat")?.split_whitespace().skip(13).take(2).map(str::parse::<u32>).sum::<Result<u32, _>>();
        Ok(TICK * ticks?)
    }

    fn proc(&self, file: &str) -> Result<String> {
        Ok(fs::read_to_string(format!("/proc/{}/{file}", self.process.id().context("the server has ended")?))?)
    }

    pub fn memory(&self) -> Result<Memory> {
        let status = self.proc("status")?;
        let field = |name| megabytes(&status, name);
        Ok(Memory { resident: field("VmRSS:")?, code: field("RssFile:")?, peak: field("VmHWM:")? })
    }
}

pub fn measure_memory(server: &Server) -> Result<()> {
    let Memory { resident, code, peak } = server.memory()?;
    table("Resident memory", &["Process", "Once ready", "Of that, the program's files", "Peak", "Target"]);
    let verdict = judge(format!("{LIMIT_MEGABYTES} MB"), peak <= LIMIT_MEGABYTES);
    row("`berth serve`", &[format!("{resident} MB"), format!("{code} MB"), format!("{peak} MB"), verdict]);
    Ok(())
}

/// A field of `/proc/PID/status`, which counts in units of 1,024 bytes.
fn megabytes(status: &str, field: &str) -> Result<u64> {
    let amount = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next());
    let kibibytes: u64 = amount.with_context(|| format!("the server's status has no {field}"))?.parse()?;
    Ok((kibibytes * 1024).div_ceil(1_000_000))
}
