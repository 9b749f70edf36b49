//! A scratch folder on the host, for a program that has no file system of its own.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub(super) struct Scratch(PathBuf);

impl Scratch {
    pub(super) fn new() -> io::Result<Scratch> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("referee-bot-").permissions(Permissions::from_mode(0o700));
        Ok(Scratch(builder.tempdir()?.keep()))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if fs::remove_dir_all(&self.0).is_err() {
            reclaim(&self.0);
            let _ = fs::remove_dir_all(&self.0);
        }
    }
}

/// Lets the owner read, write and run all that is in a folder, whatever a program has made of it.
pub fn reclaim(folder: &Path) {
    let mut open = vec![folder.to_owned()];
    while let Some(path) = open.pop() {
        let _ = fs::set_permissions(&path, Permissions::from_mode(0o700));
        let entries = fs::read_dir(&path).into_iter().flatten().flatten();
        open.extend(entries.map(|entry| entry.path()).filter(|path| !path.is_symlink()));
    }
}
