//! The directory that holds a sandbox's state.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io::{ErrorKind, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{self, Path, PathBuf},
};

use crate::{Error, Result, tuning::Facts};

/// Relative to the programs' working directory.
pub const ETCD_DATA: &str = "etcd";

/// A sandbox's directory, locked for as long as this value lives.
#[derive(Debug)]
pub struct Dir {
    root: PathBuf,
    lock: File,
}

impl Dir {
    pub fn open(root: &Path) -> Result<Self> {
        let root = path::absolute(root).map_err(Error::file("use the directory", root))?;
        create_private_dir(&root)?;
        let lock = root.join("sandbox.lock");
        let file = File::create(&lock).map_err(Error::file("create", &lock))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(Error::InUse(root)),
            Err(TryLockError::Error(error)) => return Err(Error::file("lock", &lock)(error)),
        }
        let dir = Self { root, lock: file };
        create_private_dir(&dir.control_plane())?;
        create_private_dir(&dir.logs())?;
        Ok(dir)
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.root.join("kubeconfig")
    }

    /// The programs' working directory. It is closed to other users, which also guards etcd's socket.
    pub fn control_plane(&self) -> PathBuf {
        self.root.join("control-plane")
    }

    pub fn logs(&self) -> PathBuf {
        self.root.join("logs")
    }

    pub fn require_unused(&self) -> Result<()> {
        if self.control_plane().join(ETCD_DATA).exists() { Err(Error::Used(self.root.clone())) } else { Ok(()) }
    }

    /// A copy of another cluster takes the place of the sample.
    pub fn needs_sample(&self) -> bool {
        !self.sample_marker().exists() && !self.copy_marker().exists()
    }

    /// The facts of the cluster that this one is a copy of.
    pub fn copy(&self) -> Result<Option<Facts>> {
        let path = self.copy_marker();
        match fs::read(&path).and_then(|json| Ok(serde_json::from_slice(&json)?)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            facts => facts.map(Some).map_err(Error::file("read", &path)),
        }
    }

    pub fn remember_copy(&self, facts: Facts) -> Result<()> {
        write_private(&self.copy_marker(), &serde_json::to_string(&facts)?)
    }

    pub fn remember_sample(&self) -> Result<()> {
        write_private(&self.sample_marker(), "")
    }

    fn copy_marker(&self) -> PathBuf {
        self.control_plane().join("copy.json")
    }

    fn sample_marker(&self) -> PathBuf {
        self.control_plane().join("sample-loaded")
    }
}

impl Drop for Dir {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread is spawning shares the lock until its exec.
        let _ = self.lock.unlock();
    }
}

/// Writes a file that only its owner can read.
pub fn write_private(path: &Path, text: &str) -> Result<()> {
    // A file that is already there would keep its mode. If it cannot be removed, `create_new` fails.
    let _ = fs::remove_file(path);
    let file = File::options().write(true).create_new(true).mode(0o600).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(Error::file("write", path))
}

fn create_private_dir(path: &Path) -> Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path).map_err(Error::file("create the directory", path))
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_directory_serves_one_sandbox_at_a_time() {
        let root = tempfile::tempdir().unwrap();
        let first = Dir::open(root.path()).unwrap();
        assert!(matches!(Dir::open(root.path()), Err(Error::InUse(path)) if path == root.path()));
        drop(first);
        assert!(Dir::open(root.path()).is_ok());
    }

    #[test]
    fn a_file_in_place_of_the_directory_is_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let error = Dir::open(file.path()).unwrap_err();
        assert_eq!(error.to_string(), format!("cannot create the directory {}", file.path().display()));
    }

    #[test]
    fn a_private_file_does_not_keep_an_earlier_mode() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("kubeconfig");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
        write_private(&path, "new").unwrap();
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
