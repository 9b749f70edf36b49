//! The search for any board, by the lines that each side can still complete.
//!
//! Under exact rules a side can close its own lines, but never the opponent's except by playing in
//! them. So a fork of open lines still wins, and whoever keeps the opponent from filling any open
//! line still does not lose, which is all that the bound of Erdős and Selfridge needs.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rules::connect::Board;

use super::table::{Key, Table};
use super::value::{Scale, Scores};
use super::work::Worker;
use crate::tracker::Tracker;

/// With fewer empty cells than this, a search is too short to share out.
const SHARED_FROM: usize = 12;

pub(super) fn reaches(
    board: &Board,
    target: i32,
    table: &Table,
    worker: &mut Worker<'_>,
) -> Option<i32> {
    Search { tracker: Tracker::new(board), table, worker }.search(target)
}

/// One side's open lines.
#[derive(Default)]
struct Prospects {
    /// The fewest stones that any lacks.
    nearest: Option<u8>,
    /// The sum of 2 to the power of minus the stones that each lacks.
    potential: f64,
    /// The playable cells that win at once.
    wins: Vec<usize>,
    /// With free placement, the gaps of the lines that lack two stones, each pair in both orders.
    pairs: Vec<(usize, usize)>,
}

impl Prospects {
    fn of(tracker: &Tracker, side: usize) -> Prospects {
        let mut prospects = Prospects::default();
        for (line, missing) in tracker.open_lines(side) {
            prospects.nearest =
                Some(prospects.nearest.map_or(missing, |nearest| nearest.min(missing)));
            // Very long lines are counted high, which keeps the sum exact and errs on the safe side.
            prospects.potential += 1.0 / (1u64 << missing.min(32)) as f64;
            let mut gaps = tracker.gaps(line);
            match missing {
                1 => prospects.wins.extend(gaps.filter(|&gap| tracker.is_playable(gap))),
                2 if !tracker.rules.gravity() => {
                    prospects.pairs.extend(
                        gaps.next()
                            .zip(gaps.next())
                            .into_iter()
                            .flat_map(|(a, b)| [(a, b), (b, a)]),
                    );
                }
                _ => {}
            }
        }
        prospects.wins.dedup();
        prospects.pairs.sort_unstable();
        prospects.pairs.dedup();
        prospects
    }

    /// For each cell that would make two winning cells at once, its pairs.
    fn forks(&self) -> impl Iterator<Item = &[(usize, usize)]> {
        self.pairs.chunk_by(|a, b| a.0 == b.0).filter(|pairs| pairs.len() > 1)
    }

    /// The fewest moves in which this side could win.
    fn soonest(&self) -> i32 {
        self.nearest.map_or(i32::from(u16::MAX), i32::from)
    }
}

struct Search<'a, 'w> {
    tracker: Tracker,
    table: &'a Table,
    worker: &'a mut Worker<'w>,
}

impl Search<'_, '_> {
    /// The mover has no win at once.
    fn search(&mut self, target: i32) -> Option<i32> {
        self.worker.visit()?;
        let tracker = &self.tracker;
        let (key, is_free) = (Key::Long(tracker.key), !tracker.rules.gravity());
        let known = self.table.get(key);
        if let Some(score) = known.settle(target) {
            return Some(score);
        }
        let scale = Scale { cells: tracker.rules.cells() as i32, ply: tracker.ply as i32 };
        let [own, other] =
            [tracker.mover, tracker.mover ^ 1].map(|side| Prospects::of(tracker, side));
        let has_fork = own.forks().next().is_some();
        if other.wins.is_empty() && has_fork {
            return Some(scale.win_with(2));
        }
        let moves = self.moves(&own, &other);
        let mut scores = Scores {
            lower: scale.loss_with(other.soonest().max(2)).max(known.lower),
            upper: scale
                .win_with(own.soonest().max(if is_free && !has_fork { 3 } else { 2 }))
                .min(known.upper),
        };
        // By the theorem of Erdős and Selfridge, a side with so little potential can be held off.
        if is_free && other.potential < 1.0 {
            scores.lower = scores.lower.max(0);
        }
        if is_free && own.potential < 0.5 {
            scores.upper = scores.upper.min(0);
        }
        let Some(moves) = moves else { return Some(scale.loss_with(1)) };
        if let Some(score) = scores.settle(target) {
            return Some(score);
        }
        let score = self.try_moves(moves, target, scores.lower)?;
        scores.learn(target, score);
        self.table.put(key, scores, 0);
        Some(score)
    }

    /// The moves worth trying; `None` if the opponent wins at once after every move.
    fn moves(&self, own: &Prospects, other: &Prospects) -> Option<Vec<usize>> {
        let tracker = &self.tracker;
        let mut moves = match other.wins[..] {
            [] => tracker.legal(),
            [block] => vec![block],
            _ => return None,
        };
        moves.retain(|&cell| {
            tracker.above(cell).is_none_or(|above| !tracker.wins_at(above, tracker.mover ^ 1))
        });
        if moves.is_empty() {
            return None;
        }
        if other.wins.is_empty() {
            // A move that neither threatens nor touches a fork loses to it, as fast as is possible.
            for fork in other.forks() {
                let touches =
                    |cell| fork.iter().any(|&(at, partner)| cell == at || cell == partner);
                moves.retain(|&cell| touches(cell) || own.pairs.iter().any(|&(at, _)| at == cell));
            }
        }
        Some(moves)
    }

    fn try_moves(&mut self, moves: Vec<usize>, target: i32, mut best: i32) -> Option<i32> {
        let mut ranked: Vec<_> =
            moves.into_iter().map(|cell| (Reverse(self.tracker.promise(cell)), cell)).collect();
        ranked.sort_unstable();
        let rules = self.tracker.rules;
        if !rules.gravity() && rules.is_exact() {
            // A stone can harm, so waiting may be best. The cells that touch no open line are alike.
            let mut is_first_idle = true;
            ranked.retain(|&(promise, cell)| {
                promise.0 > 0 || self.tracker.is_flank(cell) || std::mem::take(&mut is_first_idle)
            });
        } else if !rules.gravity() {
            // A stone never harms, so a cell in no open line is never the better move.
            ranked.truncate(ranked.partition_point(|&(promise, _)| promise.0 > 0).max(1));
        }
        let is_large = self.tracker.empties() >= SHARED_FROM;
        let mut queue: VecDeque<_> =
            ranked.into_iter().enumerate().map(|(turn, (_, cell))| (cell, turn > 0)).collect();
        while let Some((cell, may_wait)) = queue.pop_front().filter(|_| best < target) {
            self.tracker.play(cell);
            match self.worker.claim(Key::Long(self.tracker.key).hash(), is_large, may_wait) {
                Some(_claim) => best = best.max(-self.search(1 - target)?),
                None => queue.push_back((cell, false)),
            }
            self.tracker.undo(cell);
        }
        Some(best)
    }
}
