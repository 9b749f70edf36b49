//! From a bot as the user names it to a process that the arena can launch.

mod build;
mod command;
mod files;
mod folder;
mod java;
mod language;
mod recipe;
mod roster;
mod source;
mod toolchain;

use arena::Launch;
use serde::{Deserialize, Serialize};

pub(crate) use self::build::{Players, prepare};
pub(crate) use self::roster::Roster;
use crate::error::{Error, Result};

/// What a run remembers of an entrant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) name: String,
    /// The bot as it was given.
    pub(crate) run: String,
    /// The hash of its files.
    pub(crate) version: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) authors: Vec<String>,
}

/// A submission that cannot enter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Skipped {
    pub(crate) name: String,
    pub(crate) reason: String,
}

pub(crate) struct Entrant {
    pub(crate) entry: Entry,
    program: Program,
}

/// All who were put forward for a run.
#[derive(Default)]
pub(crate) struct Field {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) skipped: Vec<Skipped>,
}

impl Field {
    pub(crate) fn has_human(&self) -> bool {
        self.entrants.iter().any(|entrant| matches!(entrant.program, Program::Human))
    }

    /// Refuses a person, where games are played unwatched.
    pub(crate) fn bots_only(self) -> Result<Field> {
        if self.has_human() {
            return Err(Error::input("`human` can only play single games")
                .remedy("use `referee play human BOT`, or write ./human for a file of that name"));
        }
        Ok(self)
    }
}

enum Program {
    Human,
    /// It runs where it lies.
    InPlace(Launch),
    /// It runs in a cached copy of its files.
    Built(build::Build),
}
