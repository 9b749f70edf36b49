//! Scores, and what they mean.

use std::cmp::Ordering;

use rules::connect::Board;
use serde::Serialize;

/// How a game ends for the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The opponent wins.
    Loss,
    /// The board fills up.
    Draw,
    /// The mover wins.
    Win,
}

impl Outcome {
    /// The least score that has this outcome or a better one.
    pub(crate) fn least_score(self) -> i32 {
        match self {
            Outcome::Loss => i16::MIN.into(),
            Outcome::Draw => 0,
            Outcome::Win => 1,
        }
    }

    /// The same for the other side.
    pub(crate) fn opposite(self) -> Outcome {
        outcome(Outcome::Draw as i32 - self as i32)
    }
}

/// The end of a game in which the winner hurries and the loser delays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Value {
    /// For the mover.
    pub outcome: Outcome,
    /// The moves from here to the end.
    pub plies: u32,
    /// 0 for a draw. Otherwise one more than the stones that the first player has on a full board,
    /// less those that the winner has at the end; negative for a loss.
    pub score: i32,
}

impl Value {
    fn before(self) -> Value {
        Value { outcome: outcome(-self.score), plies: self.plies + 1, score: -self.score }
    }
}

fn outcome(score: i32) -> Outcome {
    match score.cmp(&0) {
        Ordering::Less => Outcome::Loss,
        Ordering::Equal => Outcome::Draw,
        Ordering::Greater => Outcome::Win,
    }
}

/// What has been proved of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Bounds {
    /// The mover gets this or better.
    pub at_least: Value,
    /// The mover gets no better than this.
    pub at_most: Value,
}

impl Bounds {
    /// The value, if it is known.
    pub fn exact(self) -> Option<Value> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }

    /// The outcome, if it is known.
    pub fn outcome(self) -> Option<Outcome> {
        (self.at_least.outcome == self.at_most.outcome).then_some(self.at_least.outcome)
    }

    /// The same from the side of whoever made the last move, as it was before that move.
    pub(super) fn before(self) -> Bounds {
        Bounds { at_least: self.at_most.before(), at_most: self.at_least.before() }
    }
}

/// Bounds on a score.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scores {
    pub(super) lower: i32,
    pub(super) upper: i32,
}

impl Scores {
    pub(super) fn exactly(score: i32) -> Scores {
        Scores { lower: score, upper: score }
    }

    pub(super) fn has_outcome(self) -> bool {
        self.lower.signum() == self.upper.signum()
    }

    /// The answer to whether the score reaches `target`, if these bounds give it.
    pub(super) fn settle(self, target: i32) -> Option<i32> {
        (self.lower >= target).then_some(self.lower).or((self.upper < target).then_some(self.upper))
    }

    pub(super) fn learn(&mut self, target: i32, answer: i32) {
        if answer >= target {
            self.lower = self.lower.max(answer);
        } else {
            self.upper = self.upper.min(answer);
        }
    }

    /// What to ask next where a game may be long: a question about a quick win is far cheaper than
    /// one about a late win, so the bounds close in from the outside, a step at a time.
    pub(super) fn next_from_outside(self) -> i32 {
        if self.upper >= -self.lower { self.upper } else { self.lower + 1 }
    }

    /// What to ask next where games are short. Wins worth `quick` or more are cheap to look for, by
    /// halves. The other scores are mostly near a draw, so those questions move out from there.
    pub(super) fn next_from_draw(self, quick: i32) -> i32 {
        let Scores { lower, upper } = self;
        let middle = (lower + upper + 1) / 2;
        let target = match () {
            _ if upper >= quick => middle.max(quick),
            _ if lower <= -quick => middle.min(1 - quick),
            _ => 1,
        };
        target.clamp(lower + 1, upper)
    }
}

/// The scores that are possible after some number of moves.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub(super) cells: i32,
    pub(super) ply: i32,
}

impl Scale {
    pub(super) fn of(board: &Board) -> Scale {
        let rules = board.rules();
        let ply = rules.all_cells().filter(|&cell| board.at(cell).is_some()).count();
        Scale { cells: rules.cells() as i32, ply: ply as i32 }
    }

    /// The score of a win with the move that has this number; 0 if the board is full before it.
    fn won_at(self, number: i32) -> i32 {
        if number > self.cells { 0 } else { (self.cells + 1) / 2 + 1 - (number + 1) / 2 }
    }

    /// The scores that a mover who does not win at once may have.
    pub(super) fn without_win_at_once(self) -> Scores {
        Scores { lower: self.loss_with(1), upper: self.win_with(2) }
    }

    /// The score of a win that leaves about two fifths of the board empty.
    pub(super) fn quick_win(self) -> i32 {
        self.cells / 5 + 1
    }

    /// The score of winning with the mover's `moves`th move from here.
    pub(super) fn win_with(self, moves: i32) -> i32 {
        self.won_at(self.ply + 2 * moves - 1)
    }

    /// The score of losing to the opponent's `moves`th move from here.
    pub(super) fn loss_with(self, moves: i32) -> i32 {
        -self.won_at(self.ply + 2 * moves)
    }

    /// The values of `scores`, each moved inward to the nearest that a game can have.
    pub(super) fn bounds(self, scores: Scores) -> Bounds {
        let value = |score: i32| {
            let plies = match outcome(score) {
                Outcome::Draw => self.cells - self.ply,
                Outcome::Win => 2 * (self.win_with(1) - score) + 1,
                Outcome::Loss => 2 * (score - self.loss_with(1)) + 2,
            };
            let is_possible = plies <= self.cells - self.ply;
            is_possible.then_some(Value { outcome: outcome(score), plies: plies as u32, score })
        };
        let mut possible = (scores.lower..=scores.upper).filter_map(value);
        let at_least = possible.next().expect("the true value is within its bounds");
        Bounds { at_least, at_most: possible.next_back().unwrap_or(at_least) }
    }
}
