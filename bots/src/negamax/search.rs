//! One thread's search below the root.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Instant;

use super::{Settings, eval};
use crate::tracker::Tracker;

pub(super) const INFINITY: i32 = 1 << 30;
/// The most entries in all threads' tables, which then take about 100 MB.
const TABLE_LIMIT: usize = 900_000;

/// What is known of a position's value when it is searched to `depth`.
#[derive(Clone, Copy)]
struct Entry {
    depth: u32,
    lower: i32,
    upper: i32,
}

pub(super) struct Search {
    pub(super) settings: Settings,
    pub(super) nodes: u64,
    pub(super) prunings: u64,
    tracker: Tracker,
    deadline: Option<Instant>,
    table: HashMap<u128, Entry>,
}

/// Brings the most promising moves to the front.
pub(super) fn order(tracker: &Tracker, moves: &mut [usize]) {
    moves.sort_by_cached_key(|&cell| {
        Reverse((tracker.wins_at(cell, tracker.mover), tracker.promise(cell)))
    });
}

impl Search {
    pub(super) fn new(tracker: Tracker, settings: Settings, deadline: Option<Instant>) -> Search {
        Search { settings, nodes: 0, prunings: 0, tracker, deadline, table: HashMap::new() }
    }

    pub(super) fn table_size(&self) -> usize {
        self.table.len()
    }

    /// The value of playing `cell`, for the side that plays it, with `depth` plies in all.
    pub(super) fn after(&mut self, cell: usize, depth: u32, alpha: i32, beta: i32) -> Option<i32> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(8) && self.deadline.is_some_and(|end| Instant::now() >= end) {
            return None;
        }
        let value = if self.tracker.play(cell) {
            Some(eval::utility(&self.tracker))
        } else if self.tracker.empties() == 0 {
            Some(0)
        } else if depth == 1 {
            Some(-self.settings.eval.value(&self.tracker))
        } else {
            let window = if self.settings.prune { (-beta, -alpha) } else { (-INFINITY, INFINITY) };
            self.negamax(depth - 1, window).map(|value| -value)
        };
        self.tracker.undo(cell);
        value
    }

    fn negamax(&mut self, depth: u32, (alpha, beta): (i32, i32)) -> Option<i32> {
        let known = self.table.get(&self.tracker.key).copied().filter(|entry| entry.depth == depth);
        let mut entry = known.unwrap_or(Entry { depth, lower: -INFINITY, upper: INFINITY });
        if entry.lower >= beta || entry.lower == entry.upper {
            return Some(entry.lower);
        }
        if entry.upper <= alpha {
            return Some(entry.upper);
        }
        let mut moves = self.tracker.legal();
        if self.settings.order {
            order(&self.tracker, &mut moves);
        }
        let mut best = -INFINITY;
        for cell in moves {
            best = best.max(self.after(cell, depth, alpha.max(best), beta)?);
            if best >= beta {
                self.prunings += 1;
                break;
            }
        }
        if self.settings.table && self.table.len() < TABLE_LIMIT / self.settings.threads {
            entry.lower = if best > alpha { best } else { entry.lower };
            entry.upper = if best < beta { best } else { entry.upper };
            self.table.insert(self.tracker.key, entry);
        }
        Some(best)
    }
}
