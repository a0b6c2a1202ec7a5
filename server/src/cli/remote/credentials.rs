//! What `berth login` keeps, in a file that only its owner can read.

use std::{fs, io::ErrorKind, os::unix::fs::DirBuilderExt, path::PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

#[derive(Clone, Serialize, Deserialize)]
pub struct Credentials {
    pub server: String,
    pub token: Option<String>,
    /// For commands that name none.
    pub namespace: Option<String>,
}

impl Credentials {
    pub fn load() -> anyhow::Result<Option<Self>> {
        let Ok(path) = path() else { return Ok(None) };
        let text = match fs::read_to_string(&path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        // The parser's message may quote the token.
        serde_json::from_str(&text)
            .ok()
            .with_context(|| format!("{} is damaged; run berth login again", path.display()))
    }

    pub fn save(&self) -> anyhow::Result<()> {
        let path = path()?;
        let write = || {
            let folder = path.parent().context("it has no folder")?;
            fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            // It is private from its first byte, whatever the umask and whatever it replaces.
            let file = NamedTempFile::new_in(folder)?;
            serde_json::to_writer_pretty(&file, self)?;
            anyhow::Ok(file.persist(&path).map(drop)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn forget() -> anyhow::Result<()> {
        fs::remove_file(path()?).context("cannot remove the login")
    }
}

fn path() -> anyhow::Result<PathBuf> {
    Ok(dirs::config_dir().context("cannot find your settings: set HOME or XDG_CONFIG_HOME")?.join("berth/login.json"))
}
