//! The entrants of a run, and what the run remembers of each.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use common::{Error, Reporter, Result};
use rules::any::Rules;
use rules::text::printable;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::program::{Program, entry_point};
use crate::{Fingerprint, Harness, Submission, access, digest, files};

/// What a run remembers of an entrant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    pub name: String,
    /// The bot as it was given.
    pub run: String,
    /// The hash of its files.
    pub version: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub authors: Vec<String>,
    /// Whether it plays without taking a place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub staff: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submission: Option<Submission>,
    /// Entrants with the same one have the same files. A built-in bot or a command line has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Fingerprint>,
}

impl Entry {
    pub fn human() -> Entry {
        let version = digest(["human"]);
        Entry { name: "human".into(), run: "human".into(), version, ..Entry::default() }
    }
}

/// A submission that cannot enter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    pub name: String,
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submission: Option<Submission>,
}

pub struct Entrant {
    pub entry: Entry,
    /// The changes made to the submission that its author might not expect.
    pub notes: Vec<String>,
    pub(crate) harness: Harness,
    /// The files and folders that the user gave for this entrant.
    pub(crate) given_paths: Vec<PathBuf>,
    /// Whether this is a staff bot or a command line, and so the user's own choice of what to run.
    pub(crate) may_run_referee: bool,
    /// Whether `files` were put together in the cache.
    pub(crate) is_assembled: bool,
    pub(crate) program: Program,
    pub(crate) files: files::Files,
    /// The [`Files::stamp`](files::Files::stamp) of the files when the version was taken.
    pub(crate) stamp: String,
    pub(crate) owned: access::Owned,
}

impl Entrant {
    /// Whether the entrant was given as a folder or file of this name.
    pub fn is_in_folder(&self, name: &str) -> bool {
        matches!(&self.given_paths[..], [path] if tidy(&common::input::name_of(path)) == name)
    }

    /// A hash that stands for this bot in any process, whatever it is called and however its files
    /// are edited. It comes from the real paths, the harness's name, and any command.
    pub fn key(&self) -> String {
        let command = if self.may_run_referee { &*self.entry.run } else { "" };
        let harness = self.harness.entry().map(|harness| harness.name).unwrap_or_default();
        let paths = self.given_paths.iter().map(|path| path.as_os_str().as_encoded_bytes());
        digest([command.as_bytes(), harness.as_bytes()].into_iter().chain(paths))
    }

    /// Fails if the files have changed since the version was taken.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        self.files.check_stamp(&self.stamp, &self.entry.name)
    }

    pub fn check_can_play(&self, rules: &Rules) -> Result<()> {
        let objection = match (&self.program, self.harness.built_in) {
            (Program::Builtin(bot), _) => bots::Builtin::parse(bot).and_then(|builtin| {
                Some((format!("`{bot}`"), bots::any::objection(&builtin.ok()?, rules)?))
            }),
            (_, harness) => {
                harness.and_then(|harness| Some((harness.noun.into(), (harness.objection)(rules)?)))
            }
        };
        let Some((kind, remedy)) = objection else { return Ok(()) };
        let name = &self.entry.name;
        let subject =
            if kind.trim_matches('`') == name { kind } else { format!("{name} is {kind}, and") };
        Err(Error::input(format!("{subject} cannot play {rules}")).remedy(remedy))
    }
}

/// The entrants of a run, and the submissions that cannot enter it.
#[derive(Default)]
pub struct Entrants {
    pub entered: Vec<Entrant>,
    pub skipped: Vec<Skipped>,
    /// The harness of the entrants that were given as a file or a folder.
    pub harness: Harness,
    /// The file or folder of each entrant, and the paths that command lines name.
    pub(crate) paths: Vec<PathBuf>,
    /// The real paths of what else belongs to the entrants, and that no bot may read.
    pub secrets: Vec<PathBuf>,
}

impl Entrants {
    pub fn has_human(&self) -> bool {
        self.entered.iter().any(|entrant| matches!(entrant.program, Program::Human))
    }

    /// Refuses a game that an entrant's protocol cannot express.
    pub fn check_can_play(&self, rules: &Rules) -> Result<()> {
        self.entered.iter().try_for_each(|entrant| entrant.check_can_play(rules))
    }

    /// Refuses a run folder that would be mixed up with the bots.
    pub fn check_apart_from(&self, run_folder: &Path) -> Result<()> {
        let Ok(real) = run_folder.canonicalize() else { return Ok(()) };
        if self.paths.iter().any(|path| path.starts_with(&real)) {
            let cause = format!("{} holds bots, so it cannot hold the run", run_folder.display());
            return Err(Error::input(cause).remedy("choose a new folder with --out"));
        }
        Ok(())
    }

    /// A line for each entrant with files that were written after `time`.
    pub fn changed_since(&self, time: SystemTime) -> Vec<String> {
        let in_place = self.entered.iter().filter(|entrant| !entrant.is_assembled);
        let changes = in_place.filter_map(|Entrant { entry, files, .. }| {
            let is_newer = |path: &&PathBuf| {
                let written = files.root.join(path).metadata().and_then(|file| file.modified());
                written.is_ok_and(|written| written > time && written <= SystemTime::now())
            };
            let newer = entry_point::listed(files.paths.iter().filter(is_newer));
            (!newer.is_empty()).then(|| format!("{}: {newer} was written", entry.name))
        });
        changes.collect()
    }

    /// Says what was done to each entrant that its author might not expect.
    pub fn report_notes(&self, reporter: &dyn Reporter) {
        for Entrant { entry, notes, .. } in &self.entered {
            notes.iter().for_each(|note| reporter.note(&format!("{}: {note}", entry.name)));
        }
    }

    /// Refuses `human`, for the commands whose games nobody watches.
    pub fn bots_only(self) -> Result<Entrants> {
        if self.has_human() {
            return Err(Error::input("`human` can only play single games")
                .remedy("use `referee play human BOT`, or write ./human for a file of that name"));
        }
        Ok(self)
    }
}

/// A name that is safe to show, and the same on any system.
pub fn tidy(name: &str) -> String {
    let name = printable(&name.trim().nfc().collect::<String>());
    if name.is_empty() { "bot".into() } else { name }
}
