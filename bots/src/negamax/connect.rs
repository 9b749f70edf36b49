//! Connect-N as `negamax` sees it.

use std::cmp::Reverse;

use super::Eval;
use super::tree::Tree;
use crate::tracker::{DIRECTIONS, Tracker, is_overline, step};

#[derive(Clone)]
pub(super) struct Stones {
    pub(super) tracker: Tracker,
    pub(super) eval: Option<Eval>,
}

impl Tree for Stones {
    type Move = usize;

    /// The utility of a win on a full board.
    const LEAST_WIN: i32 = 10_000;
    const BATCH: u64 = 8;
    const LEAST_STORED: u32 = 1;

    fn plies_left(&self) -> u32 {
        self.tracker.empties() as u32
    }

    fn key(&self) -> u128 {
        self.tracker.key
    }

    fn legal(&self, moves: &mut Vec<usize>, _: bool) {
        moves.extend(self.tracker.legal());
    }

    fn order(&self, moves: &mut [usize], _: u32) {
        let tracker = &self.tracker;
        moves.sort_by_cached_key(|&cell| {
            Reverse((tracker.wins_at(cell, tracker.mover), tracker.promise(cell)))
        });
    }

    /// A win is worth 10000 x rows x columns / plies.
    fn play(&mut self, cell: usize, _: u32) -> Option<i32> {
        let tracker = &mut self.tracker;
        if tracker.play(cell) {
            return Some(Self::LEAST_WIN * tracker.rules.cells() as i32 / tracker.ply as i32);
        }
        (tracker.empties() == 0).then_some(0)
    }

    fn undo(&mut self, cell: usize) {
        self.tracker.undo(cell);
    }

    fn estimate(&self) -> i32 {
        let worth = |side| match self.eval {
            Some(Eval::Runs) => runs(&self.tracker, side),
            Some(Eval::Open) => open(&self.tracker, side),
            _ => 0,
        };
        let mover = self.tracker.mover;
        (worth(mover) - worth(mover ^ 1)).clamp(1 - Self::LEAST_WIN, Self::LEAST_WIN - 1)
    }
}

/// 10 for each maximal run of three or more, and 3 for each of two. An overline gets nothing.
fn runs(tracker: &Tracker, side: usize) -> i32 {
    let mut total = 0;
    for cell in (0..tracker.rules.cells()).filter(|&cell| tracker.owner(cell) == Some(side)) {
        for direction in DIRECTIONS {
            let has = |count| {
                step(tracker.rules, cell, direction, count)
                    .is_some_and(|c| tracker.owner(c) == Some(side))
            };
            let is_too_long = || {
                let length = || (0..).take_while(|&count| has(count)).count();
                tracker.rules.is_exact() && is_overline(tracker.rules, length())
            };
            if has(1) && !has(-1) && !is_too_long() {
                total += if has(2) { 10 } else { 3 };
            }
        }
    }
    total
}

/// For each line that can still be completed, the square of the stones in it.
fn open(tracker: &Tracker, side: usize) -> i32 {
    tracker
        .open_lines(side)
        .map(|(_, missing)| i32::from(tracker.rules.connect() - missing).pow(2))
        .sum()
}
