//! A run as far as it has been played, and who is in it.

use std::path::{Path, PathBuf};

use common::{Error, Result, input};
use entrants::{Entry, digest};
use rules::any::Record;
use settings::{Schedule, Settings, TOURNAMENT_FILE};
use tournaments::{Results, Round, Standings, Tournament};

use crate::folder::file_stem;
use crate::log::{LogLine, LogReader, Position};
use crate::summary::LogSummary;
use crate::{CheckReport, Decision, Manifest, Ruling, RunFolder};

pub struct Run {
    pub folder: RunFolder,
    pub manifest: Manifest,
    pub summary: LogSummary,
    /// How far the log has been read.
    pub(crate) end: Position,
}

/// Why an entrant takes no part.
#[derive(Clone, Copy)]
pub(crate) enum Exclusion<'a> {
    /// It holds the reason that the ruling gave.
    Disqualified(&'a str),
    FailedCheck(&'a CheckReport),
}

impl Run {
    /// The run at `path`, or else the latest.
    pub fn read(path: Option<&Path>) -> Result<Run> {
        let folder = path.map_or_else(RunFolder::latest, RunFolder::find)?;
        let manifest = Manifest::read(&folder)?;
        Run::empty(folder, manifest).read_to_end()
    }

    /// The run before any of its log has been read.
    pub(crate) fn empty(folder: RunFolder, manifest: Manifest) -> Run {
        Run { folder, manifest, summary: LogSummary::default(), end: Position::default() }
    }

    pub(crate) fn read_to_end(mut self) -> Result<Run> {
        self.read_on(|_, _| {}).map(|()| self)
    }

    /// Reads the new lines, and calls `each_game` with each game between current versions of bots.
    pub(crate) fn read_on(&mut self, mut each_game: impl FnMut(Position, &Record)) -> Result<()> {
        let mut log = LogReader::open(&self.folder, self.end)?;
        while let Some((position, line)) = log.next()? {
            match line {
                LogLine::Game(game)
                    if self.manifest.has_replaced(&game.players.0, &game.versions.0) => {}
                LogLine::Game(game) => {
                    each_game(position, &game);
                    self.summary.add(&game);
                }
                LogLine::Note(note) => self.summary.note(note, &self.manifest),
            }
        }
        self.end = log.end;
        Ok(())
    }

    pub fn settings(&self) -> &Settings {
        &self.manifest.settings
    }

    pub fn entries(&self) -> &[Entry] {
        &self.manifest.entrants
    }

    pub fn results(&self) -> &Results {
        &self.summary.results
    }

    /// The tournament among those who take part, if this is one.
    pub fn tournament(&self) -> Option<Tournament> {
        let Schedule::Tournament { qualifier, playoff, .. } = &self.settings().schedule else {
            return None;
        };
        let playing = || self.entries().iter().filter(|entry| self.exclusion(entry).is_none());
        let names = playing().map(|entry| entry.name.clone()).collect();
        let staff = playing().filter(|entry| entry.staff).map(|entry| entry.name.clone()).collect();
        let (seed, qualifier) = (self.settings().seed, qualifier.format.clone());
        let tournament = Tournament::new(names, seed, qualifier, playoff.format)
            .with_points(self.settings().scoring().0)
            .with_staff(staff)
            .with_staff_pairs(self.manifest.staff_pairs.clone());
        // A finished run stays finished until it is updated, even if its draw left someone out.
        Some(tournament.with_latecomers(!self.summary.updates.is_empty()))
    }

    /// Like [`Run::tournament`], for a command that works only on a tournament.
    pub fn require_tournament(&self) -> Result<Tournament> {
        let folder = self.folder.path().display();
        self.tournament().ok_or_else(|| {
            Error::input(format!("{folder} is a game or match, and not a tournament"))
                .remedy("name the folder of a run of `referee tournament`")
        })
    }

    /// Where the run's tournament file was. A run that does not say may have one in its class.
    pub fn tournament_file(&self) -> Option<PathBuf> {
        let in_class = || input::find(self.manifest.submissions.as_ref()?, TOURNAMENT_FILE);
        let Some(file) = &self.manifest.file else { return in_class() };
        let file = input::from_here(self.folder.path(), file);
        Some(if file.exists() { file } else { in_class().unwrap_or(file) })
    }

    /// A short text that differs for another run, for this run if it is made again, and after an
    /// update. It says nothing about the run.
    pub fn stamp(&self) -> String {
        let made = self.folder.path().metadata().and_then(|folder| folder.created()).ok();
        let own = format!("{made:?} {} {}", self.settings().seed, self.summary.updates.len());
        digest(self.entries().iter().map(|entry| &entry.version).chain([&own]))[..6].into()
    }

    /// The entrant that a person means by `name`.
    pub fn entrant(&self, name: &str) -> Result<&Entry> {
        let name = input::one_of(name, self.entries().iter().map(|entry| entry.name.as_str()))?;
        Ok(self.manifest.entry(name).expect("the name is one of theirs"))
    }

    pub(crate) fn exclusion(&self, entry: &Entry) -> Option<Exclusion<'_>> {
        for ruling in self.summary.rulings.iter().rev() {
            match &ruling.decision {
                Decision::Disqualify { name } if *name == entry.name => {
                    return Some(Exclusion::Disqualified(&ruling.reason));
                }
                Decision::Reinstate { name } if *name == entry.name => return None,
                _ => {}
            }
        }
        let is_required = self.settings().check().is_some_and(|check| check.required);
        let failed = self.report(entry).filter(|report| is_required && !report.passed);
        failed.map(Exclusion::FailedCheck)
    }

    pub fn is_disqualified(&self, entry: &Entry) -> bool {
        matches!(self.exclusion(entry), Some(Exclusion::Disqualified(_)))
    }

    /// The total that a ruling has set for an entrant, and that ruling.
    pub fn ruled_mark(&self, entrant: &str) -> Option<(f64, &Ruling)> {
        self.summary.rulings.iter().rev().find_map(|ruling| match &ruling.decision {
            Decision::Mark { name, mark, .. } if name == entrant => Some(mark.zip(Some(ruling))),
            _ => None,
        })?
    }

    /// Whether an entrant came too late for the draw, and so plays no game.
    pub fn is_left_out_of_draw(&self, entry: &Entry) -> bool {
        let lacks_it = |first: &Round| !first.groups.iter().flatten().any(|e| *e == entry.name);
        !entry.staff && self.results().rounds().first().is_some_and(lacks_it)
    }

    /// The warning about an entrant that came too late for the draw.
    pub fn left_out_of_draw(&self, entry: &Entry) -> Option<String> {
        self.is_left_out_of_draw(entry).then(|| {
            format!("{} is not in the draw; `referee tournament --update` adds it", entry.name)
        })
    }

    /// How an entrant did in the check.
    pub fn report(&self, entry: &Entry) -> Option<&CheckReport> {
        let key = (entry.name.clone(), entry.version.clone());
        self.summary.checks.get(&key).filter(|_| !entry.staff)
    }

    /// The file with the report on an entrant's check, which can be sent to its authors.
    pub fn report_file(&self, name: &str) -> PathBuf {
        self.folder.path().join("checks").join(file_stem(name) + ".txt")
    }

    /// The entrants who have yet to take the check.
    pub fn unchecked(&self) -> Vec<&Entry> {
        let has_check = self.settings().check().is_some();
        let is_due = |entry: &&Entry| has_check && !entry.staff && self.report(entry).is_none();
        self.entries().iter().filter(is_due).collect()
    }

    pub fn is_finished(&self, standings: &Standings<'_>) -> bool {
        standings.remaining == 0 && self.unchecked().is_empty()
    }

    /// Gives each entrant its rating.
    pub fn rate(&self, standings: &mut Standings<'_>) {
        match self.tournament() {
            Some(tournament) => tournament.rate(standings, self.results()),
            None => standings.rate(),
        }
    }

    /// Whether anyone has won or drawn a game, or had a bye.
    pub fn has_result(standings: &Standings<'_>) -> bool {
        standings.rows.iter().any(|row| row.tally.wins + row.tally.draws + row.byes > 0)
    }

    /// The winner of a finished run. There is none if both sides forfeited every game.
    pub fn champion<'a>(&self, standings: &Standings<'a>) -> Option<&'a str> {
        let has_result = self.is_finished(standings) && Run::has_result(standings);
        standings.rows.iter().find(|row| has_result && row.place == Some(1)).map(|row| row.name)
    }

    /// The entrants who take no part, each with a word and a sentence for why.
    pub fn excluded(&self) -> impl Iterator<Item = (&str, &'static str, String)> {
        self.entries().iter().filter_map(|entry| match self.exclusion(entry)? {
            Exclusion::Disqualified(why) => Some((&*entry.name, "disqualified", why.to_owned())),
            Exclusion::FailedCheck(report) => Some((&*entry.name, "failed-check", report.faults())),
        })
    }
}
