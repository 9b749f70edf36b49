//! The search for free placement: alpha-beta over the most urgent cells, which follows each forcing
//! line to its end.

mod patterns;
mod stones;

use std::cmp::Reverse;
use std::time::Instant;

use rand::Rng;
use rand::seq::SliceRandom;
use rules::connect::{Board, Rules};

use self::patterns::{Patterns, Threat};
use self::stones::Stones;
use super::{Allowance, DECISIVE, Info, WIN, best_to_front};

const TABLE_ENTRIES: usize = 1 << 17;
/// Depths are in quarters of a ply.
const PLY: i32 = 4;
const LONGEST_LINE: i32 = 100;
/// The most fours in a row that are tried for a win.
const LONGEST_CHAIN: i32 = 12;
const ROOT_WIDTH: usize = 40;
/// What having the move is worth.
const TEMPO: i32 = 60;
/// How far one ply is thought able to move the estimate.
const MARGIN: i32 = 160;

pub(super) fn fits(rules: Rules) -> bool {
    !rules.gravity() && (4..=6).contains(&rules.connect())
}

/// A key, bounds on the score, the depth that they hold for, and the best cell.
type Entry = (u64, [i32; 2], i16, u16);

pub(super) struct Tables {
    patterns: Patterns,
    seen: Vec<Entry>,
}

impl Tables {
    pub(super) fn new(rules: Rules) -> Tables {
        Tables { patterns: Patterns::new(rules), seen: vec![(0, [0; 2], 0, 0); TABLE_ENTRIES] }
    }
}

/// The best cell found, as its place in reading order.
pub(super) fn choose(
    board: &Board,
    tables: &mut Tables,
    allowance: Allowance,
    rng: &mut impl Rng,
) -> (usize, Info) {
    let stones = Stones::new(board, &mut tables.patterns);
    let mut search = Search {
        stones,
        seen: &mut tables.seen,
        deadline: allowance.deadline,
        nodes: 1,
        moves: Vec::new(),
    };
    search.list_moves(0);
    let mut moves = std::mem::take(&mut search.moves);
    moves.shuffle(rng);
    moves.sort_by_key(|&(urgency, _)| Reverse(urgency));
    let mut moves: Vec<_> = moves.into_iter().take(ROOT_WIDTH).map(|(_, cell)| cell).collect();
    let (own, mut info) = (search.stones.mover, Info::default());
    match moves[..] {
        // No line can be completed any more.
        [] => return (board.rules().index(board.legal()[0]), info),
        [cell, ..] if search.stones.threat(cell, own) == Threat::Five => {
            (info.depth, info.score) = (1, WIN - 1)
        }
        [_] => {}
        _ => {
            for depth in 1..=allowance.depth.min(LONGEST_LINE as u32 / 2) {
                let Some(score) = search.root(&mut moves, depth as i32 * PLY) else { break };
                (info.depth, info.score) = (depth, score);
                if score.abs() >= DECISIVE || search.nodes >= allowance.nodes {
                    break;
                }
            }
        }
    }
    (search.stones.index(moves[0]), Info { nodes: search.nodes, ..info })
}

struct Search<'a> {
    stones: Stones<'a>,
    seen: &'a mut [Entry],
    deadline: Instant,
    nodes: u64,
    /// The moves of every position on the current line, each with its urgency.
    moves: Vec<(i32, usize)>,
}

impl Search<'_> {
    fn root(&mut self, moves: &mut [usize], depth: i32) -> Option<i32> {
        best_to_front(moves, |cell, index, best| {
            let less = if best > -DECISIVE { reduction(depth, index) / 2 } else { 0 };
            self.try_move(cell, depth - PLY, less, 0, (best, WIN), index == 0)
        })
    }

    /// A later move must first show, in a narrower and `less` deep search, that it could be better.
    fn try_move(
        &mut self,
        cell: usize,
        depth: i32,
        less: i32,
        ply: i32,
        (alpha, beta): (i32, i32),
        is_first: bool,
    ) -> Option<i32> {
        let area = self.stones.play(cell);
        let mut score = alpha + 1;
        if !is_first {
            score = -self.search(depth - less, ply + 1, -alpha - 1, -alpha, cell)?;
        }
        if score > alpha && (is_first || less > 0 || score < beta) {
            score = -self.search(depth, ply + 1, -beta, -alpha, cell)?;
        }
        self.stones.undo(cell, area);
        Some(score)
    }

    fn visit(&mut self) -> Option<()> {
        self.nodes += 1;
        (!self.nodes.is_multiple_of(16) || Instant::now() < self.deadline).then_some(())
    }

    /// Where `side` would complete a line, after its move on `last`.
    fn five(&self, side: usize, last: usize) -> Option<usize> {
        self.stones.around(last).find(|&cell| self.stones.threat(cell, side) == Threat::Five)
    }

    /// The value for the mover after the opponent's move on `last`; `None` once the time is up.
    fn search(
        &mut self,
        depth: i32,
        ply: i32,
        mut alpha: i32,
        beta: i32,
        last: usize,
    ) -> Option<i32> {
        self.visit()?;
        let (own, other) = (self.stones.mover, self.stones.mover ^ 1);
        match (self.stones.count(own, Threat::Five), self.stones.count(other, Threat::Five)) {
            (1.., _) => return Some(WIN - ply - 1),
            (_, 2..) => return Some(ply + 2 - WIN),
            (_, 1) => {
                return self.five(other, last).map_or(Some(0), |cell| {
                    self.try_move(cell, depth, 0, ply, (alpha, beta), true)
                });
            }
            _ if self.stones.count(own, Threat::Unstoppable) > 0 => return Some(WIN - ply - 3),
            _ => {}
        }
        let is_pressed = self.stones.count(other, Threat::Unstoppable) > 0;
        let estimate = self.stones.worth[own] * 5 / 4 - self.stones.worth[other] + TEMPO;
        if ply >= LONGEST_LINE || depth <= if is_pressed { -PLY } else { 0 } {
            let win = if estimate < beta { self.chain(ply, None, LONGEST_CHAIN)? } else { None };
            return Some(win.unwrap_or(estimate));
        }

        let (key, slot, is_narrow) =
            (self.stones.key, self.stones.key as usize % TABLE_ENTRIES, beta == alpha + 1);
        let (stored, bounds, known_depth, hint) = self.seen[slot];
        let [lower, upper] = bounds.map(|bound| moved(bound, -ply));
        if stored == key && is_narrow {
            let holds = |bound: i32| i32::from(known_depth) >= depth || bound.abs() >= DECISIVE;
            if lower >= beta && holds(lower) {
                return Some(lower);
            } else if upper <= alpha && holds(upper) {
                return Some(upper);
            }
        }
        if is_narrow && !is_pressed && beta.abs() < DECISIVE {
            let margin = MARGIN * depth / PLY + MARGIN / 2;
            if estimate - margin >= beta {
                return Some(estimate - margin);
            }
            if estimate + 2 * margin <= alpha {
                return Some(
                    self.chain(ply, None, LONGEST_CHAIN)?.unwrap_or(estimate + 2 * margin),
                );
            }
        }

        let (start, first_alpha) = (self.moves.len(), alpha);
        self.list_moves(if stored == key { hint.into() } else { 0 });
        let (count, width) = (self.moves.len() - start, (6 + depth.max(0) * 3 / 4) as usize);
        let (mut best, mut best_cell) = (if count == 0 { 0 } else { -WIN }, 0);
        for index in 0..count {
            // A loss is believed only after many more moves than usual have been tried.
            if index >= if best > -DECISIVE { width } else { ROOT_WIDTH } {
                break;
            }
            let rest = &mut self.moves[start + index..];
            let most_urgent = (0..rest.len()).max_by_key(|&at| rest[at].0).unwrap_or(0);
            rest.swap(0, most_urgent);
            let cell = rest[0].1;
            let threat = self.stones.threat(cell, own);
            let cost = if is_pressed && threat < Threat::Four { PLY / 2 } else { PLY };
            let less = if best > -DECISIVE {
                reduction(depth, index) / (1 + i32::from(threat > Threat::None))
            } else {
                0
            };
            let score = self.try_move(cell, depth - cost, less, ply, (alpha, beta), index == 0)?;
            if score > best {
                (best, best_cell, alpha) = (score, cell, alpha.max(score));
            }
            if alpha >= beta {
                break;
            }
        }
        self.moves.truncate(start);
        let bounds =
            [if best > first_alpha { best } else { -WIN }, if best < beta { best } else { WIN }];
        self.seen[slot] =
            (key, bounds.map(|bound| moved(bound, ply)), depth as i16, best_cell as u16);
        Some(best)
    }

    /// Adds the moves worth trying to the list. Against a threat those are answers and stronger threats.
    fn list_moves(&mut self, hint: usize) {
        let (own, other) = (self.stones.mover, self.stones.mover ^ 1);
        let has = |side, threat| self.stones.count(side, threat) > 0;
        let (own_least, other_least) = match (has(own, Threat::Five), has(other, Threat::Five)) {
            (true, _) => (Some(Threat::Five), None),
            (_, true) => (None, Some(Threat::Five)),
            _ if has(other, Threat::Unstoppable) => (Some(Threat::Four), Some(Threat::Four)),
            _ => (Some(Threat::None), None),
        };
        self.stones.each_empty(|cell, spot| {
            let (mine, theirs) = (spot.prospects[own], spot.prospects[other]);
            let urgency = 3 * i32::from(mine.urgency) + 2 * i32::from(theirs.urgency);
            let reaches =
                |least: Option<Threat>, threat| least.is_some_and(|least| threat >= least);
            if urgency > 0
                && (reaches(own_least, mine.threat) || reaches(other_least, theirs.threat))
            {
                self.moves.push((if cell == hint { i32::MAX } else { urgency }, cell));
            }
        });
    }

    /// The score of a win by fours alone, each in line with the one before, if there is one.
    fn chain(&mut self, ply: i32, previous: Option<usize>, fours: i32) -> Option<Option<i32>> {
        let own = self.stones.mover;
        if self.stones.count(own, Threat::Unstoppable) > 0 {
            return Some(Some(WIN - ply - 3));
        }
        if fours == 0
            || self.stones.count(own, Threat::Four) + self.stones.count(own, Threat::FourAndThree)
                == 0
        {
            return Some(None);
        }
        let start = self.moves.len();
        let mut consider = |cell: usize, spot: &stones::Spot| {
            if spot.is_empty && spot.prospects[own].threat >= Threat::Four {
                self.moves.push((0, cell));
            }
        };
        match previous {
            Some(cell) => {
                self.stones.around(cell).for_each(|near| consider(near, &self.stones.spots[near]))
            }
            None => self.stones.each_empty(consider),
        }
        let mut win = None;
        while let Some(&(_, cell)) = self.moves[start..].last().filter(|_| win.is_none()) {
            self.moves.pop();
            self.visit()?;
            let area = self.stones.play(cell);
            // A block that makes a four of the opponent's ends the chain.
            if let Some(block) =
                self.five(own, cell).filter(|&b| self.stones.threat(b, own ^ 1) < Threat::Four)
            {
                let inner = self.stones.play(block);
                win = self.chain(ply + 2, Some(cell), fours - 1)?;
                self.stones.undo(block, inner);
            }
            self.stones.undo(cell, area);
        }
        self.moves.truncate(start);
        Some(win)
    }
}

/// How much less deeply the move with this place in the order is searched at first.
fn reduction(depth: i32, index: usize) -> i32 {
    if depth < 2 * PLY || index < 2 {
        0
    } else {
        (depth / PLY).ilog2() as i32 * (index * index).ilog2() as i32 * 2 / 3
    }
}

/// A win's score counts plies from the root, and in the table from its own position.
fn moved(score: i32, plies: i32) -> i32 {
    if score.abs() >= DECISIVE && score.abs() < WIN {
        score + plies * score.signum()
    } else {
        score
    }
}
