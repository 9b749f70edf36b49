//! What positions are worth to `negamax`.

use crate::tracker::{DIRECTIONS, Tracker, step};

/// The utility of a win on a full board. No estimate reaches it.
pub(super) const LEAST_WIN: i32 = 10_000;

#[derive(Clone, Copy, Debug)]
pub(super) enum Eval {
    Outcome,
    Runs,
    Open,
}

/// What the move that has just won is worth: 10000 x rows x columns / plies.
pub(super) fn utility(tracker: &Tracker) -> i32 {
    LEAST_WIN * tracker.rules.cells() as i32 / tracker.ply as i32
}

impl Eval {
    /// An unfinished position's worth to the mover.
    pub(super) fn value(self, tracker: &Tracker) -> i32 {
        let worth = |side| match self {
            Eval::Outcome => 0,
            Eval::Runs => runs(tracker, side),
            Eval::Open => open(tracker, side),
        };
        (worth(tracker.mover) - worth(tracker.mover ^ 1)).clamp(1 - LEAST_WIN, LEAST_WIN - 1)
    }
}

/// 10 for each maximal run of three or more, and 3 for each of two.
fn runs(tracker: &Tracker, side: usize) -> i32 {
    let mut total = 0;
    for cell in (0..tracker.rules.cells()).filter(|&cell| tracker.owner(cell) == Some(side)) {
        for direction in DIRECTIONS {
            let has = |count| {
                step(tracker.rules, cell, direction, count)
                    .is_some_and(|c| tracker.owner(c) == Some(side))
            };
            if has(1) && !has(-1) {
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
