//! An opponent of `--against`, as it travels in the zip.

use std::path::{Path, PathBuf};

use bots::Builtin;
use common::{Error, Result, input};
use entrants::Harness;

use super::packed::packed;

/// The built-in bots that do no search.
const INSTANT: [&str; 5] = ["first", "random", "greedy", "tactical", "threats"];

pub(super) enum Opponent {
    Builtin(String),
    /// A bot of the staff's: its folder in the zip, and each file's name there and path here.
    Own {
        folder: String,
        files: Vec<(String, PathBuf)>,
    },
}

impl Opponent {
    /// The opponent that `given` names, for the zip at `out`.
    pub(super) fn find(given: &str, harness: &Harness, out: &Path) -> Result<Opponent> {
        if let Some(Ok(builtin)) = Builtin::parse(given) {
            return Ok(Opponent::Builtin(builtin.to_string()));
        }
        let Some(root) = input::find(Path::new(""), given).filter(|path| path.is_dir()) else {
            return Err(Error::input(format!("`{given}` is neither a built-in bot nor a folder"))
                .remedy("put the bot and all that it needs in a folder, and name that folder"));
        };
        harness.check_apart_from([&root])?;
        let (folder, files) = packed(&root, "opponents", out)?;
        Ok(Opponent::Own { folder, files })
    }

    /// What `run_autograder` gives to `--against`.
    pub(super) fn argument(&self) -> String {
        match self {
            Opponent::Builtin(name) => name.clone(),
            Opponent::Own { folder, .. } => format!("../source/{folder}"),
        }
    }

    pub(super) fn files(&self) -> &[(String, PathBuf)] {
        if let Opponent::Own { files, .. } = self { files } else { &[] }
    }

    pub(super) fn is_own(&self) -> bool {
        matches!(self, Opponent::Own { .. })
    }

    pub(super) fn may_use_its_time(&self) -> bool {
        !matches!(self, Opponent::Builtin(name) if INSTANT.contains(&name.as_str()))
    }
}
