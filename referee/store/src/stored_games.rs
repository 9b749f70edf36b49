//! Games to look at: those of a run, or those saved in a file.

use std::path::{Path, PathBuf};

use common::{Error, Result, input, text};
use rules::any::{Record, Rules, Seat};
use settings::Settings;

use crate::bot_logs::read_bot_log;
use crate::saved::read_saved;
use crate::{GameIndex, Manifest, RunFolder, Scoring};

pub enum StoredGames {
    Run(RunFolder, Box<Manifest>),
    Saved(PathBuf, Vec<Record>),
}

impl StoredGames {
    /// The games at `path`, or else those of the latest run.
    pub fn open(path: Option<&Path>) -> Result<StoredGames> {
        match (path.map_or_else(RunFolder::latest, RunFolder::find), path) {
            (Ok(folder), _) => {
                let manifest = Box::new(Manifest::read(&folder)?);
                Ok(StoredGames::Run(folder, manifest))
            }
            (Err(_), Some(file)) if file.exists() && !file.is_dir() => {
                Ok(StoredGames::Saved(file.to_owned(), read_saved(file)?))
            }
            (Err(error), _) => Err(error),
        }
    }

    pub fn is_one_saved_game(&self) -> bool {
        matches!(self, StoredGames::Saved(_, records) if records.len() == 1)
    }

    /// The rules of the run, or of the first record.
    pub fn rules(&self) -> &Rules {
        match self {
            StoredGames::Run(_, manifest) => &manifest.settings.rules,
            StoredGames::Saved(_, records) => &records[0].rules,
        }
    }

    pub fn names(&self) -> Vec<&str> {
        match self {
            StoredGames::Run(_, manifest) => manifest.entrants.iter().map(|e| &*e.name).collect(),
            StoredGames::Saved(_, records) => {
                records.iter().flat_map(|record| &record.players.0).map(String::as_str).collect()
            }
        }
    }

    /// The command that lists these games.
    pub fn command(&self) -> String {
        let path = match self {
            StoredGames::Run(folder, _) => folder.path(),
            StoredGames::Saved(path, _) => path,
        };
        format!("referee replay {}", text::quoted(path))
    }

    pub fn how_to_list(&self) -> String {
        format!("to list the games: {}", self.command())
    }

    /// Calls `each` with the place, the latest record and the scoring of each game.
    pub fn each(&self, mut each: impl FnMut(&str, Record, Scoring) -> Result<()>) -> Result<()> {
        match self {
            StoredGames::Run(folder, manifest) => {
                let (log, index) = (folder.games(), GameIndex::under(manifest, folder)?);
                let scoring = index.run.scoring();
                index.each_record(|line, record| {
                    let scoring = scoring(&record.id);
                    each(&format!("{}:{line}", log.display()), record, scoring)
                })
            }
            StoredGames::Saved(path, records) => records.iter().try_for_each(|record| {
                each(&path.to_string_lossy(), record.clone(), Scoring::AsPlayed)
            }),
        }
    }

    /// The one game whose id begins with `start`.
    pub fn only_game(&self, start: &str) -> Result<Record> {
        let (start, mut count, mut last) = (input::folded(start), 0, None);
        self.each(|_, record, _| {
            if record.id.as_str().starts_with(&start) {
                count += 1;
                last = Some(record);
            }
            Ok(())
        })?;
        last.filter(|_| count == 1).ok_or_else(|| {
            Error::input(format!("there is not just one game whose id starts `{start}`"))
                .remedy(self.how_to_list())
        })
    }

    /// The hash of the files of the run's rules program.
    pub fn rules_version(&self) -> Option<&str> {
        let StoredGames::Run(_, manifest) = self else { return None };
        manifest.settings.rules_version.as_deref()
    }

    /// Checks that a record belongs to its run.
    pub fn verify_belongs(&self, record: &Record) -> Result<(), String> {
        let StoredGames::Run(_, manifest) = self else { return Ok(()) };
        let Settings { rules, seed, .. } = &manifest.settings;
        if (&record.rules, record.start, record.seed)
            != (rules, manifest.settings.origin().start, *seed)
        {
            return Err("its rules, start or seed are not the run's".into());
        }
        let time = manifest.settings.limits_in(record.stage).time;
        if time.game_clock.or(record.game_clock).is_some()
            && ![time, time.lightning()].contains(&record.time())
        {
            return Err(format!("it was played with {}, and the run has {time}", record.time()));
        }
        for (name, version) in record.players.0.iter().zip(&record.versions.0) {
            if !manifest.entrants.iter().any(|e| (&e.name, &e.version) == (name, version)) {
                return Err(format!("this version of {name} is not an entrant of the run"));
            }
        }
        Ok(())
    }

    /// What the bot in `seat` printed, if anything.
    pub fn bot_log(&self, record: &Record, seat: Seat) -> Result<Option<String>> {
        match (self, &record.logs[seat]) {
            (_, None) => Ok(None),
            (StoredGames::Run(folder, _), Some(span)) => read_bot_log(folder, span).map(Some),
            (StoredGames::Saved(..), Some(_)) => Err(Error::input("a saved game has no logs")
                .remedy("replay the game from its run's folder")),
        }
    }
}
