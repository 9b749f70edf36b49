//! The transposition table: what earlier searches found in a position.

use super::super::{DECISIVE, WIN};

const ENTRIES: usize = 1 << 19;

/// What is known of a position.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Bounds on the score, which hold for `depth`.
    pub(super) lower: i32,
    pub(super) upper: i32,
    pub(super) depth: i32,
    /// The best cell, or 0.
    pub(super) hint: usize,
}

impl Entry {
    /// The answer of a search between these bounds, if the entry gives it.
    pub(super) fn settle(&self, depth: i32, alpha: i32, beta: i32) -> Option<i32> {
        if self.lower >= beta && (self.depth >= depth || self.lower >= DECISIVE) {
            Some(self.lower)
        } else if self.upper <= alpha && (self.depth >= depth || self.upper <= -DECISIVE) {
            Some(self.upper)
        } else {
            None
        }
    }
}

/// Its entries are tuples, since those are zeroed at no cost until they are used.
pub(super) struct Table(Vec<(u32, [i32; 2], i16, u16)>);

impl Table {
    pub(super) fn new() -> Table {
        Table(vec![(0, [0; 2], 0, 0); ENTRIES])
    }

    #[inline]
    pub(super) fn get(&self, key: u64, ply: i32) -> Option<Entry> {
        let (stored, bounds, depth, hint) = self.0[key as usize % ENTRIES];
        (stored == check(key)).then(|| {
            let [lower, upper] = bounds.map(|bound| moved(bound, -ply));
            Entry { lower, upper, depth: depth.into(), hint: hint.into() }
        })
    }

    #[inline]
    pub(super) fn put(&mut self, key: u64, ply: i32, entry: Entry) {
        let bounds = [entry.lower, entry.upper].map(|bound| moved(bound, ply));
        self.0[key as usize % ENTRIES] =
            (check(key), bounds, entry.depth as i16, entry.hint as u16);
    }
}

/// It is never 0, which an unused entry has.
fn check(key: u64) -> u32 {
    (key >> 32) as u32 | 1
}

/// A win's score counts plies from the root, and in the table from its own position.
fn moved(score: i32, plies: i32) -> i32 {
    if (DECISIVE..WIN).contains(&score.abs()) { score + plies * score.signum() } else { score }
}
