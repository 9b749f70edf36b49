//! Counting the positions that legal play can reach.

use std::collections::HashSet;

use rules::connect::Board;

use super::Control;
use crate::tracker::Tracker;

/// What a set needs for one key, with its room to grow.
const BYTES_EACH: u64 = 40;

/// Why a count was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uncounted {
    /// Its [`Control`] was stopped.
    Stopped,
    /// The positions do not fit in the memory allowed.
    TooMany,
}

/// The number of different positions after 0, 1, 2 and up to `depth` moves, finished ones too.
pub fn count(
    board: &Board,
    depth: usize,
    bytes: u64,
    control: &Control,
) -> Result<Vec<u64>, Uncounted> {
    let mut census = Census {
        tracker: Tracker::new(board),
        seen: HashSet::new(),
        counts: vec![1],
        depth,
        room: bytes / BYTES_EACH,
        control,
    };
    census.explore(0)?;
    Ok(census.counts)
}

struct Census<'a> {
    tracker: Tracker,
    seen: HashSet<u128>,
    counts: Vec<u64>,
    depth: usize,
    room: u64,
    control: &'a Control,
}

impl Census<'_> {
    fn explore(&mut self, moves: usize) -> Result<(), Uncounted> {
        if moves == self.depth {
            return Ok(());
        }
        for cell in self.tracker.legal() {
            if self.control.must_stop() {
                return Err(Uncounted::Stopped);
            }
            let wins = self.tracker.play(cell);
            if self.seen.insert(self.tracker.key) {
                self.room = self.room.checked_sub(1).ok_or(Uncounted::TooMany)?;
                self.control.add(1);
                self.counts.resize(self.counts.len().max(moves + 2), 0);
                self.counts[moves + 1] += 1;
                if !wins {
                    self.explore(moves + 1)?;
                }
            }
            self.tracker.undo(cell);
        }
        Ok(())
    }
}
