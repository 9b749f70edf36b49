//! A file or folder of the staff's, as it travels in the zip.

use std::path::{Path, PathBuf};

use common::{Error, Result, input};
use entrants::litter::is_litter;
use walkdir::{DirEntry, WalkDir};

/// The place of `root` under the zip's folder `parent`, and each file's name there and path here.
/// The zip itself, at `out`, is left out.
pub(super) fn packed(
    root: &Path,
    parent: &str,
    out: &Path,
) -> Result<(String, Vec<(String, PathBuf)>)> {
    let real = root.canonicalize().map_err(Error::reading(root))?;
    let name = input::name_of(if root.file_name().is_some() { root } else { &real });
    let (folder, out) = (format!("{parent}/{name}"), out.canonicalize().ok());
    let is_kept = |entry: &DirEntry| {
        let is_needed = !is_litter(entry.path()) || entry.file_name() == "node_modules";
        entry.depth() == 0 || (is_needed && Some(entry.path()) != out.as_deref())
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(&real).sort_by_file_name().into_iter().filter_entry(is_kept) {
        let path = entry.map_err(Error::input)?.into_path();
        if let Some(inner) = path.strip_prefix(&real).ok().filter(|_| path.is_file()) {
            let name = format!("{folder}/{}", inner.display());
            files.push((name.trim_end_matches('/').into(), path));
        }
    }
    Ok((folder, files))
}
