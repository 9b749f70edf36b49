//! A run with an index of its games, which can follow a log that is still being written.

use std::collections::HashMap;

use common::{Error, Result};
use rules::any::{Ply, Reason, Record};
use rules::{BySeat, GameId, any};

use crate::bot_logs::read_bot_log;
use crate::log::{LogLine, LogReader, Position};
use crate::{Manifest, Run, RunFolder};

/// A bot's moves are counted by the time that they took, in one band for each tenth of their
/// `time_ms`. One more band holds the moves that took all of it or longer.
pub const TIME_BANDS: usize = 11;

/// Where a game is in the log, and what a list of games shows about it.
#[derive(Clone, Copy)]
pub struct IndexedGame {
    position: Position,
    pub reason: Reason,
    pub plies: usize,

    pub bands: BySeat<[u16; TIME_BANDS]>,
    pub slowest_ms: BySeat<f32>,
    /// The limit on that slowest move.
    pub limit_ms: BySeat<u32>,
}

pub struct GameIndex {
    pub run: Run,
    pub games: HashMap<GameId, IndexedGame>,
}

impl GameIndex {
    pub fn read(folder: RunFolder) -> Result<GameIndex> {
        GameIndex::under(&Manifest::read(&folder)?, &folder)
    }

    /// The index of the log in `folder`, for a `manifest` that has been read already.
    pub fn under(manifest: &Manifest, folder: &RunFolder) -> Result<GameIndex> {
        let run = Run::empty(folder.clone(), manifest.clone());
        let mut index = GameIndex { run, games: HashMap::new() };
        index.read_on().map(|()| index)
    }

    fn read_on(&mut self) -> Result<()> {
        self.run.read_on(|position, record| {
            self.games.insert(record.id.clone(), IndexedGame::of(record, position));
        })
    }

    /// Whether the run has changed in a way that [`GameIndex::follow`] cannot take in.
    pub fn is_outdated(&self) -> Result<bool> {
        let Run { folder, manifest, end, .. } = &self.run;
        let has_shrunk = folder.games().metadata().map_or(0, |log| log.len()) < end.offset;
        Ok(has_shrunk || Manifest::read(folder)? != *manifest)
    }

    /// Reads the lines that have been added to the log, and says whether there were any. After an
    /// error, the index is unusable and the caller must read a new one.
    pub fn follow(&mut self) -> Result<bool> {
        let before = self.run.end.offset;
        self.read_on().map(|()| self.run.end.offset > before)
    }

    pub fn record(&self, game: &IndexedGame) -> Result<Record> {
        let log = self.run.folder.games();
        match LogReader::open(&self.run.folder, game.position)?.next()? {
            Some((_, LogLine::Game(record))) => Ok(*record),
            _ => Err(Error::input("the log was changed while it was being read").at(log.display())),
        }
    }

    /// Calls `each` with the line number and latest record of each game, in the order of the log.
    pub fn each_record(&self, mut each: impl FnMut(usize, Record) -> Result<()>) -> Result<()> {
        let mut log = LogReader::open(&self.run.folder, Position::default())?;
        while let Some((position, line)) = log.next()? {
            if let LogLine::Game(record) = line
                && self.games.get(&record.id).is_some_and(|game| game.position == position)
            {
                each(position.lines + 1, *record)?;
            }
        }
        Ok(())
    }

    /// What the bot in `seat` printed.
    pub fn bot_log(&self, record: &Record, seat: impl Into<any::Seat>) -> Option<String> {
        let span = record.logs[seat].as_ref()?;
        Some(read_bot_log(&self.run.folder, span).unwrap_or_else(|error| error.cause))
    }
}

impl IndexedGame {
    fn of(record: &Record, position: Position) -> IndexedGame {
        let mut bands = BySeat([[0; TIME_BANDS]; 2]);
        let mut slowest_ms = BySeat([0.0_f32; 2]);
        let mut limit_ms = BySeat([record.time_ms; 2]);
        for (&Ply { seat, ms, .. }, allowance) in record.allowances() {
            let (Some(seat), Some(ms)) = (seat.of_two(), ms) else { continue };
            let band = (10.0 * ms / f64::from(allowance.time_ms)) as usize;
            bands[seat][band.min(TIME_BANDS - 1)] += 1;
            if ms as f32 > slowest_ms[seat] {
                (slowest_ms[seat], limit_ms[seat]) = (ms as f32, allowance.limit_ms());
            }
        }
        let reason = record.result.any_ending().reason;
        IndexedGame { position, reason, plies: record.moves.len(), bands, slowest_ms, limit_ms }
    }
}
