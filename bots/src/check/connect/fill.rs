//! Reaching a plan by legal play, with other stones around it that threaten nothing.

use rand::Rng;
use rand::seq::IndexedRandom;
use rules::connect::Cell;

use super::plan::{Plan, Use};
use crate::tracker::Tracker;

/// How many moves are compared for the most harmless.
const SAMPLE: usize = 8;
/// How many shorter games are tried when the longest does not do.
const RETREATS: usize = 200;

/// How full a board is meant to be.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Phase {
    Empty,
    Early,
    Middle,
    Late,
    /// One cell is left.
    Last,
}

impl Plan {
    /// The moves to a position that follows the plan, with `mover` to move.
    pub(super) fn reach(
        &self,
        empty: Tracker,
        mover: usize,
        phase: Phase,
        rng: &mut impl Rng,
    ) -> Option<Vec<Cell>> {
        let cells = self.uses.len();
        let wanted = match phase {
            Phase::Empty => 0,
            Phase::Early => 4,
            Phase::Middle => cells / 3,
            Phase::Late => cells.saturating_sub(8),
            Phase::Last => cells - 1,
        };
        let mut game = Filling {
            plan: self,
            needed: self.needed(&empty)?,
            open: empty.legal(),
            tracker: empty,
            played: Vec::new(),
            threats: Vec::new(),
        };
        let mut shortest = None;
        loop {
            shortest = shortest.or(game.needed.is_empty().then_some(game.played.len()));
            if shortest.is_some_and(|least| game.played.len() > wanted.max(least)) {
                break;
            }
            let Some(cell) = game.choose(rng) else { break };
            game.play(cell);
        }
        for _ in (shortest?..=game.played.len()).take(RETREATS.min(40_000 / cells)) {
            if let Some(ending) = game.ending(mover, rng) {
                return Some(
                    game.played.iter().chain(&ending).map(|&c| game.tracker.cell(c)).collect(),
                );
            }
            game.tracker.undo(game.played.pop()?);
        }
        None
    }

    fn is_key(&self, cell: usize) -> bool {
        self.keys.iter().any(|&(key, _)| key == cell)
    }

    /// The cells to fill before the keys: the plan's stones, and under gravity all beneath them
    /// and beneath the gaps and lures.
    fn needed(&self, tracker: &Tracker) -> Option<Vec<usize>> {
        let (cells, cols) = (self.uses.len(), usize::from(tracker.rules.cols()));
        let is_stone = |&cell: &usize| matches!(self.uses[cell], Use::Stone(_));
        let mut needed: Vec<_> = (0..cells).filter(is_stone).collect();
        if tracker.rules.gravity() {
            let gaps = self.gaps.iter().map(|gap| gap.0);
            let tops: Vec<_> = needed.iter().chain(&self.lures).copied().chain(gaps).collect();
            needed.extend(tops.into_iter().flat_map(|top| (top + cols..cells).step_by(cols)));
        }
        needed.sort_unstable();
        needed.dedup();
        needed.retain(|&cell| !self.is_key(cell));
        let is_held_up = |&cell: &usize| !(tracker.rules.gravity() && self.is_key(cell + cols));
        needed
            .iter()
            .all(|cell| self.uses[*cell] != Use::Empty && is_held_up(cell))
            .then_some(needed)
    }
}

struct Filling<'a> {
    plan: &'a Plan,
    tracker: Tracker,
    played: Vec<usize>,
    needed: Vec<usize>,
    /// The playable cells.
    open: Vec<usize>,
    /// Cells that have been seen to win for one side or the other.
    threats: Vec<usize>,
}

impl Filling<'_> {
    fn is_allowed(&self, cell: usize) -> bool {
        let mover = self.tracker.mover;
        [Use::Free, Use::Stone(mover)].contains(&self.plan.uses[cell])
            && !self.plan.is_key(cell)
            && self.tracker.is_playable(cell)
            && !self.tracker.wins_at(cell, mover)
    }

    /// A block, else a cell that the plan needs, else a harmless one.
    fn choose(&self, rng: &mut impl Rng) -> Option<usize> {
        let allowed = |cells: &mut dyn Iterator<Item = &usize>| {
            let harm = |&cell: &usize| {
                let weight = |side| -> i32 {
                    self.tracker
                        .lacking_through(cell, side)
                        .map(|lacks| 4096 >> (2 * lacks.min(6)))
                        .sum()
                };
                let is_planned = self.plan.uses[cell] != Use::Free;
                (!is_planned, 2 * weight(self.tracker.mover) - weight(self.tracker.mover ^ 1))
            };
            cells.copied().filter(|&cell| self.is_allowed(cell)).take(SAMPLE).min_by_key(harm)
        };
        allowed(&mut self.threats.iter())
            .or_else(|| allowed(&mut self.needed.sample(rng, self.needed.len())))
            .or_else(|| allowed(&mut self.open.sample(rng, SAMPLE)))
            .or_else(|| allowed(&mut self.open.iter()))
    }

    fn play(&mut self, cell: usize) {
        self.threats.extend(self.tracker.wins_made_by(cell, self.tracker.mover));
        self.tracker.play(cell);
        self.played.push(cell);
        for cells in [&mut self.needed, &mut self.open, &mut self.threats] {
            cells.retain(|&other| other != cell);
        }
        self.open.extend(self.tracker.above(cell));
    }

    /// The keys, with harmless moves between them, if they lead to just the plan's winning cells.
    fn ending(&self, mover: usize, rng: &mut impl Rng) -> Option<Vec<usize>> {
        let mut last = Filling {
            plan: self.plan,
            tracker: self.tracker.clone(),
            played: Vec::new(),
            needed: Vec::new(),
            open: self.tracker.legal(),
            threats: Vec::new(),
        };
        let first_side = self.plan.keys.first().map_or(mover, |&(_, side)| side);
        (last.tracker.mover == first_side).then_some(())?;
        for step in
            self.plan.keys.iter().map(|&(key, side)| (Some(key), side)).chain([(None, mover)])
        {
            if last.tracker.mover != step.1 {
                last.play(last.choose(rng)?);
            }
            if let Some(key) = step.0 {
                (last.tracker.is_playable(key) && !last.tracker.wins_at(key, step.1))
                    .then_some(())?;
                last.play(key);
            }
        }
        let wins_as_planned = |&cell: &usize| {
            (0..2).all(|side| {
                last.tracker.wins_at(cell, side) == self.plan.gaps.contains(&(cell, side))
            })
        };
        let is_sound = last.open.iter().all(wins_as_planned)
            && self.plan.gaps.iter().all(|(gap, _)| last.open.contains(gap));
        (is_sound && !last.open.is_empty()).then_some(last.played)
    }
}
