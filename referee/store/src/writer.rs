//! The one writer of a run's folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use arena::{Clock, Tier};
use common::{Error, Reporter, Result, input};
use rules::any::{BySeat, Record};

use crate::log::LogWriter;
use crate::{
    Decision, Destination, Manifest, Note, Plan, PlayNote, Ruling, Run, RunFolder, bot_logs, notes,
};

/// A game that is over and not yet recorded.
pub struct FinishedGame {
    pub record: Record,
    pub logs: BySeat<Vec<u8>>,
}

/// A run that only this referee can add to. Everything is in the log before it counts.
pub struct RunWriter {
    run: Run,
    log: LogWriter,
    _lock: File,
}

impl RunWriter {
    fn new(run: Run, lock: File) -> Result<RunWriter> {
        Ok(RunWriter { log: LogWriter::open(&run.folder, run.end)?, run, _lock: lock })
    }

    /// Starts a run whose bots will be confined at `tier`, or resumes the one at `destination`.
    pub fn start(
        destination: Destination,
        plan: &Plan,
        tier: Tier,
        reporter: &dyn Reporter,
    ) -> Result<RunWriter> {
        let (folder, lock) = RunFolder::claim(destination)?;
        let (mut run, stored) = plan.apply_to(folder, reporter)?;
        run.manifest.tier = stored.as_ref().map_or(tier, |stored| stored.tier.min(tier));
        run.manifest.clock = stored.as_ref().and_then(|stored| stored.clock);
        run.manifest.file = plan.file.as_ref().and_then(|file| run.folder.path_to(file));
        let mut writer = RunWriter::new(run, lock)?;
        // The notes come first, so that a kill cannot leave an old draw beside the new entrants.
        let notes = plan.notes(&writer.run, stored.as_ref())?;
        if !notes.is_empty() {
            writer.add_notes(notes)?;
        }
        if stored.as_ref() != Some(&writer.run.manifest) {
            writer.run.manifest.write(&writer.run.folder)?;
        }
        Ok(writer)
    }

    /// Locks an existing run.
    pub fn open(path: &Path) -> Result<RunWriter> {
        let found = RunFolder::find(path)?.path().to_owned();
        let (folder, lock) = RunFolder::claim(Destination::Resume(found))?;
        RunWriter::new(Run::read(Some(folder.path()))?, lock)
    }

    /// Keeps a game of the play page as a run of its own, in a new folder.
    pub(crate) fn record_single_game(
        path: PathBuf,
        mut manifest: Manifest,
        note: &PlayNote,
        game: FinishedGame,
    ) -> Result<RunFolder> {
        let (folder, lock) = RunFolder::claim(Destination::Beside(path))?;
        manifest.clock = Some(Clock::of_host());
        note.write(&folder)?;
        manifest.write(&folder)?;
        let mut writer = RunWriter::new(Run::empty(folder, manifest), lock)?;
        writer.add_game(game).and_then(|_| writer.sync())?;
        Ok(writer.run.folder)
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Notes that bots are about to be timed by `clock`.
    pub fn note_clock(&mut self, clock: Clock) -> Result<()> {
        let Run { manifest, folder, summary, .. } = &mut self.run;
        // An older run may have games and name no clock. Its clock was at best the sampled one.
        let unnamed = (!summary.results.is_empty()).then_some(Clock::Sampled);
        let weakest = Some(manifest.clock.or(unnamed).map_or(clock, |had| had.min(clock)));
        if std::mem::replace(&mut manifest.clock, weakest) == weakest {
            return Ok(());
        }
        manifest.write(folder)
    }

    /// The logs are written first, so that a record never points at output that was not written.
    pub fn add_game(&mut self, FinishedGame { mut record, logs }: FinishedGame) -> Result<Record> {
        for seat in logs.seats().filter(|&seat| !logs[seat].is_empty()) {
            record.logs[seat] =
                Some(bot_logs::append(&self.run.folder, &record, seat, &logs[seat])?);
        }
        self.log.append(&record)?;
        self.run.summary.add(&record);
        Ok(record)
    }

    pub fn note(&mut self, note: Note) -> Result<()> {
        if let Note::Check { name, report, .. } = &note {
            let path = self.run.report_file(name);
            input::ordinary(&path)?;
            let text = anstream::adapter::strip_str(&report.document().terminal()).to_string();
            fs::create_dir_all(path.parent().unwrap_or(&path))
                .and_then(|()| fs::write(&path, text))
                .map_err(Error::writing(&path))?;
        }
        self.add_notes(vec![note])
    }

    /// Records several decisions in one write.
    pub fn rule(&mut self, decisions: Vec<Decision>, reason: &str) -> Result<Vec<Ruling>> {
        let at = notes::now();
        let ruling = |decision| Ruling { decision, reason: reason.into(), at: at.clone() };
        let rulings: Vec<_> = decisions.into_iter().map(ruling).collect();
        self.add_notes(rulings.iter().cloned().map(Note::Ruling).collect()).map(|()| rulings)
    }

    fn add_notes(&mut self, notes: Vec<Note>) -> Result<()> {
        self.log.append_notes(&notes)?;
        notes.into_iter().for_each(|note| self.run.summary.note(note, &self.run.manifest));
        Ok(())
    }

    pub fn sync(&mut self) -> Result<()> {
        self.log.sync()
    }
}
