//! The chess search of `reference`: alpha-beta with quiescence, null moves and reductions.

mod eval;
mod tables;

use std::time::Instant;

use rand::Rng;
use rand::seq::SliceRandom;
use rules::chess::{BitBoard, Board, Step};

use self::tables::Entry;
pub(super) use self::tables::Tables;
use super::{Allowance, DECISIVE, Info, WIN, best_to_front};
use crate::material::{taken, worth};

const DEEPEST: u32 = 64;
/// How many positions are visited between looks at the clock.
const BATCH: u64 = 128;
/// The most that a quiet move is expected to gain for each ply of depth.
const SWING: i32 = 120;

pub(super) fn choose(
    board: &Board,
    tables: &mut Tables,
    allowance: Allowance,
    rng: &mut impl Rng,
) -> (Step, Info) {
    tables.begin(board);
    let mut moves = board.legal();
    moves.shuffle(rng);
    // Even with no time at all, it takes a king and saves its own.
    moves.sort_by_key(|&step| {
        (
            board.king(!board.mover()) != Some(step.to),
            board.after(step).is_exposed(board.mover()),
            -taken(board, step),
        )
    });
    let mut search = Search { tables, deadline: allowance.deadline, nodes: 0, moves: Vec::new() };
    let mut info = Info::default();
    for depth in 1..=allowance.depth.min(DEEPEST) {
        let Some(score) = search.root(board, &mut moves, depth as i32) else { break };
        (info.depth, info.score) = (depth, score);
        if WIN - score.abs() <= depth as i32 || search.nodes >= allowance.nodes {
            break;
        }
    }
    (moves[0], Info { nodes: search.nodes, ..info })
}

struct Search<'a> {
    tables: &'a mut Tables,
    deadline: Instant,
    nodes: u64,
    /// The moves of every position on the path, each with its promise.
    moves: Vec<(i32, Step)>,
}

impl Search<'_> {
    fn root(&mut self, board: &Board, moves: &mut [Step], depth: i32) -> Option<i32> {
        best_to_front(moves, |step, index, best| {
            let next = board.after(step);
            if index > 0 && -self.value(&next, depth - 1, 1, (-best - 1, -best))? <= best {
                return Some(best);
            }
            Some(-self.value(&next, depth - 1, 1, (-WIN, -best))?)
        })
    }

    /// The worth of a position `ply` moves from the root; `None` if the time runs out.
    fn value(&mut self, board: &Board, depth: i32, ply: i32, window: (i32, i32)) -> Option<i32> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(BATCH) && Instant::now() >= self.deadline {
            return None;
        }
        if let Some(ending) = board.ending() {
            return Some(if ending.winner.is_some() { ply - WIN } else { 0 });
        }
        if board.is_exposed(!board.mover()) {
            return Some(WIN - ply - 1);
        }
        let is_pressed = board.is_exposed(board.mover());
        if (depth <= 0 && !is_pressed) || ply >= 2 * DEEPEST as i32 {
            return self.quiesce(board, ply, window);
        }
        let key = board.key();
        // No rule forbids a repetition, but one that both sides accept ends in the move limit.
        if self.tables.seen.contains(&key) {
            return Some(0);
        }
        self.tables.seen.push(key);
        let value = self.expand(board, key, depth.max(0) + i32::from(is_pressed), ply, window);
        self.tables.seen.pop();
        value
    }

    fn expand(
        &mut self,
        board: &Board,
        key: u64,
        depth: i32,
        ply: i32,
        (alpha, beta): (i32, i32),
    ) -> Option<i32> {
        let known = self.tables.get(key, ply);
        let is_narrow = beta == alpha + 1;
        if let Some(entry) = known.filter(|entry| is_narrow && entry.depth >= depth) {
            if entry.lower >= beta {
                return Some(entry.lower);
            } else if entry.upper <= alpha {
                return Some(entry.upper);
            }
        }
        let is_calm = !board.is_exposed(board.mover());
        let standing = (is_calm && is_narrow && beta.abs() < DECISIVE).then(|| eval::value(board));
        // With few pieces, having to move can lose the king, so standing well proves nothing.
        if let Some(standing) =
            standing.filter(|&s| s >= beta && eval::force(board, board.mover()) > 500)
        {
            if depth <= 3 && standing - SWING * depth >= beta {
                return Some(standing);
            }
            if depth >= 3
                && -self.value(&board.passed(), depth - 3 - depth / 4, ply + 1, (-beta, -alpha))?
                    >= beta
            {
                return Some(beta);
            }
        }

        let start = self.list(board, BitBoard::FULL, known.and_then(|entry| entry.best), ply);
        let (mut best, mut chosen, mut tried) = (-WIN, None, 0);
        while let Some(step) = self.next(start) {
            let (next, floor) = (board.after(step), alpha.max(best));
            let is_quiet = is_calm && taken(board, step) == 0 && !next.is_exposed(next.mover());
            let is_hopeless =
                depth <= 2 && standing.is_some_and(|standing| standing + SWING * depth <= alpha);
            if is_quiet && is_hopeless && best > -DECISIVE {
                continue;
            }
            let reduction = if is_quiet && depth >= 3 && tried >= 3 {
                1 + i32::from(tried >= 8 && depth >= 5)
            } else {
                0
            };
            let mut value = floor + 1;
            if tried > 0 {
                value = -self.value(&next, depth - 1 - reduction, ply + 1, (-floor - 1, -floor))?;
            }
            if value > floor && (tried == 0 || reduction > 0 || value < beta) {
                value = -self.value(&next, depth - 1, ply + 1, (-beta, -floor))?;
            }
            tried += i32::from(value > ply + 2 - WIN);
            if value > best {
                (best, chosen) = (value, Some(step));
            }
            if best >= beta {
                if taken(board, step) == 0 {
                    self.tables.reward(board, step, depth, ply);
                }
                break;
            }
        }
        self.moves.truncate(start);
        let (lower, upper) =
            (if best > alpha { best } else { -WIN }, if best < beta { best } else { WIN });
        self.tables
            .put(Entry { key, depth, lower, upper, best: chosen.filter(|_| best > alpha) }, ply);
        Some(best)
    }

    /// Follows captures until the position is quiet.
    fn quiesce(&mut self, board: &Board, ply: i32, (alpha, beta): (i32, i32)) -> Option<i32> {
        let standing = eval::value(board);
        if standing >= beta || ply >= 2 * DEEPEST as i32 {
            return Some(standing);
        }
        let (start, mut best) = (self.list(board, board.side(!board.mover()), None, ply), standing);
        while let Some(step) = self.next(start).filter(|_| best < beta) {
            if standing + taken(board, step) * 3 / 2 + SWING > alpha && !is_rash(board, step) {
                best = best.max(-self.value(
                    &board.after(step),
                    0,
                    ply + 1,
                    (-beta, -alpha.max(best)),
                )?);
            }
        }
        self.moves.truncate(start);
        Some(best)
    }

    /// Adds the moves to `targets`, and returns where they start.
    fn list(&mut self, board: &Board, targets: BitBoard, first: Option<Step>, ply: i32) -> usize {
        let start = self.moves.len();
        board.each_move(targets, |step, piece| {
            let promise = match taken(board, step) {
                _ if Some(step) == first => i32::MAX,
                0 => self.tables.promise(board, step, ply),
                _ if is_rash(board, step) => 0,
                gain => tables::KILLER + 10 * gain - piece as i32,
            };
            self.moves.push((promise, step));
        });
        start
    }

    /// Takes the most promising move that is left.
    fn next(&mut self, start: usize) -> Option<Step> {
        let index = (start..self.moves.len()).max_by_key(|&index| self.moves[index].0)?;
        Some(self.moves.swap_remove(index).1)
    }
}

/// Whether a capture gives up a piece for a clearly lesser one.
fn is_rash(board: &Board, step: Step) -> bool {
    board.piece_on(step.from).map_or(0, worth) > taken(board, step) + 50
        && board.after(step).is_attacked(step.to, !board.mover())
}
