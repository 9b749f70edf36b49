//! Whether a command may carry on the run that is in its folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use common::{Error, Reporter, Result};
use entrants::{Entrants, Entry};
use settings::Schedule;
use tournaments::Round;

use crate::{Manifest, Note, Run, RunFolder, UpdateNote, notes};

/// A message lists at most this many changes.
const CHANGES_SHOWN: usize = 12;

/// The run that a command asks for.
pub struct Plan {
    pub manifest: Manifest,
    pub entrants: Entrants,
    /// Whether the user gave a seed. If not, a resumed run keeps the seed that it has.
    pub is_seeded: bool,
    pub update: Update,
    /// The tournament file, if the run has one.
    pub file: Option<PathBuf>,
}

/// What to do where the entrants have changed.
#[derive(Clone, Copy, PartialEq)]
pub enum Update {
    Refuse,
    /// Take the changes in, and keep the draw.
    TakeIn,
    /// Take the changes in, and make a new draw.
    PairAgain,
}

impl Plan {
    /// The run in `folder` under this plan, and the manifest that was there. Nothing is written.
    pub(crate) fn apply_to(
        &self,
        folder: RunFolder,
        reporter: &dyn Reporter,
    ) -> Result<(Run, Option<Manifest>)> {
        let (mut manifest, stored) = (self.manifest.clone(), Manifest::read(&folder));
        if let Ok(stored) = &stored {
            manifest.inherit_from(stored);
        }
        let mut run = Run::empty(folder, manifest).read_to_end()?;
        // A run with an empty log and no job on Slurm can take any settings.
        if run.end.offset == 0 && !run.folder.slurm().exists() {
            return Ok((Run::empty(run.folder, self.manifest.clone()), None));
        }
        let stored = stored?;
        if !self.is_seeded {
            run.manifest.settings.seed = stored.settings.seed;
        }

        self.judge_changes(&run, &stored, reporter)?;
        Ok((run, Some(stored)))
    }

    /// The run as it would be in the folder at `path`.
    pub fn preview(&self, path: &Path, is_fresh: bool, reporter: &dyn Reporter) -> Result<Run> {
        let folder = RunFolder::at(path);
        if is_fresh {
            return Ok(Run::empty(folder, self.manifest.clone()));
        }
        let (mut run, stored) = self.apply_to(folder, reporter)?;
        for note in self.notes(&run, stored.as_ref())? {
            run.summary.note(note, &run.manifest);
        }
        Ok(run)
    }

    /// What the log must say before `run` goes on from the `stored` manifest.
    pub(crate) fn notes(&self, run: &Run, stored: Option<&Manifest>) -> Result<Vec<Note>> {
        let Some(stored) = stored.filter(|_| self.update != Update::Refuse) else {
            return Ok(Vec::new());
        };
        let is_changed = |entry: &&Entry| {
            stored.entry(&entry.name).is_none_or(|before| before.version != entry.version)
        };
        let changed = run.entries().iter().filter(is_changed);
        let versions: BTreeMap<_, _> =
            changed.map(|e| (e.name.clone(), e.version.clone())).collect();
        let names = stored.entrants.iter().map(|entry| entry.name.clone());
        let removed: Vec<_> = names.filter(|name| run.manifest.entry(name).is_none()).collect();
        let mut playing = run.entries().iter().filter(|entry| run.exclusion(entry).is_none());
        let has_latecomer = playing.any(|entry| run.is_left_out_of_draw(entry));
        let mut notes = Vec::new();
        if !versions.is_empty() || !removed.is_empty() || has_latecomer {
            let ratings = ratings(&Run::empty(run.folder.clone(), stored.clone()).read_to_end()?)?;
            notes.push(Note::Update(UpdateNote { at: notes::now(), versions, removed, ratings }));
        }
        if self.update == Update::PairAgain && !run.results().rounds().is_empty() {
            notes.push(Note::Pairing(Round { round: 0, groups: Vec::new() }));
        }
        Ok(notes)
    }

    fn judge_changes(&self, run: &Run, stored: &Manifest, reporter: &dyn Reporter) -> Result<()> {
        let folder = run.folder.path().display();
        let settings = run.manifest.changed_settings(stored);
        let changes = run.manifest.changed_entrants(stored);
        let remedy = match run.settings().schedule {
            Schedule::Play { .. } => {
                return Err(Error::input(format!("{folder} holds a run already"))
                    .remedy("choose a new folder with --out, or leave --out off"));
            }
            _ if settings.is_empty() && changes.is_empty() => return Ok(()),
            Schedule::Match { .. } => {
                "undo the changes to resume it, or choose another --out to keep it and start anew"
            }
            _ if !settings.is_empty() => {
                "undo the changes to resume it, or add --fresh to keep it and start anew"
            }
            _ if self.update == Update::Refuse && run.manifest.skips_an_entrant_of(stored) => {
                "put right what keeps an entrant out, and resume; \
                 with --update, it would lose its games and its place"
            }
            _ if self.update == Update::Refuse => {
                "add --update to play just the games that this calls for, \
                 or --fresh to keep it and start anew"
            }
            _ => {
                reporter.note(&format!("Updating {folder}:{}", listed(changes)));
                return Ok(());
            }
        };
        let written = run.folder.manifest().metadata().and_then(|file| file.modified());
        let files = written.map(|time| self.entrants.changed_since(time)).unwrap_or_default();
        let all = listed([settings, changes, files].concat());
        Err(Error::input(format!("{folder} cannot be resumed:{all}")).remedy(remedy))
    }
}

fn ratings(run: &Run) -> Result<BTreeMap<String, f64>> {
    let tournament = run.require_tournament()?;
    let mut standings = run.standings(&tournament);
    run.rate(&mut standings);
    Ok(standings.rows.iter().filter_map(|row| Some((row.name.into(), row.rating?.elo))).collect())
}

fn listed(mut changes: Vec<String>) -> String {
    if changes.len() > CHANGES_SHOWN {
        let more = changes.split_off(CHANGES_SHOWN - 1).len();
        changes.push(format!("and {more} more"));
    }
    changes.iter().map(|change| format!("\n- {change}")).collect()
}
