//! The `reference` bot: the strongest play that the board allows, held back at the lower levels.

pub(crate) mod book;
mod chess;
mod field;
mod free;
mod search;

use std::time::{Duration, Instant};

use rand::{Rng, RngExt};
use rules::connect::{Board, Cell, Rules};
use rules::{Move, Position};
use serde::Serialize;

#[cfg(feature = "tools")]
pub(crate) use self::free::tuner;
use crate::options::{OptionError, Options};
use crate::simple;
use crate::solver::{Control, MOST_PUNCTUAL_BYTES, Outcome, Solver};

pub(crate) const OPTIONS: &[(&str, &str)] =
    &[("level=10..1", "lower levels look less far ahead, and now and then not at all")];

/// For each level, the deepest search, and the percentage of moves on which it only wins or blocks.
const LEVELS: [(u32, u32); 10] =
    [(1, 65), (1, 50), (2, 38), (2, 28), (3, 20), (4, 14), (5, 9), (6, 5), (8, 2), (u32::MAX, 0)];
const SOLVER_BYTES: u64 = MOST_PUNCTUAL_BYTES;
/// The most empty cells with which the solver is tried: with gravity, and with free placement.
const IN_REACH: [usize; 2] = [40, 22];

/// For each cell of the board, the time below which the solver might not stop soon enough.
const SOLVER_NEEDS: Duration = Duration::from_micros(50);

/// A time limit that no search by nodes reaches.
const NEVER: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// What the bot reports with its move.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Info {
    /// The deepest search that was finished, in plies.
    depth: u32,
    nodes: u64,
    /// For the mover.
    score: i32,
    /// The outcome, where the solver has proved it.
    #[serde(skip_serializing_if = "Option::is_none")]
    proved: Option<Outcome>,
}

impl Info {
    pub(crate) fn proved(self) -> Option<Outcome> {
        self.proved
    }

    /// The score, unless the move was forced and played with no search.
    pub(crate) fn verdict(self) -> Option<i32> {
        let proved = self.proved.map(|outcome| (outcome as i32 - Outcome::Draw as i32) * DECISIVE);
        proved.or((self.depth > 0).then_some(self.score))
    }
}

/// The score of a win at the root. Each ply until it takes one off.
const WIN: i32 = 100_000_000;
pub(crate) const DECISIVE: i32 = WIN - 5000;

/// How far a search may go.
#[derive(Clone, Copy)]
struct Allowance {
    deadline: Instant,
    depth: u32,
    /// No deeper search is begun once this many positions have been visited.
    nodes: u64,
    /// Whether the book and the solver may be used too.
    may_prove: bool,
    /// A cell that is known to lose, and is played only if it is forced.
    avoid: Option<Cell>,
}

impl Allowance {
    fn until(deadline: Instant) -> Allowance {
        Allowance { deadline, depth: u32::MAX, nodes: u64::MAX, may_prove: true, avoid: None }
    }

    /// It has no time limit, so its search is the same on every machine.
    fn by_nodes(nodes: u64) -> Allowance {
        Allowance { nodes, may_prove: false, ..Allowance::until(Instant::now() + NEVER) }
    }
}

/// Whether the engine for free placement plays this game, with its search for wins by threats.
pub(crate) fn has_threat_search(rules: Rules) -> bool {
    !rules.gravity() && (4..=6).contains(&rules.connect())
}

/// Brings the best move to the front, also when the time runs out part-way, and returns its score.
/// `score` is given a move, its place and the best score so far, and is `None` once the time is up.
fn best_to_front<M: Copy>(
    moves: &mut [M],
    mut score: impl FnMut(M, usize, i32) -> Option<i32>,
) -> Option<i32> {
    let mut best = -WIN;
    for index in 0..moves.len() {
        let score = score(moves[index], index, best)?;
        if score > best {
            best = score;
            moves[..=index].rotate_right(1);
        }
    }
    Some(best)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Level(u32);

impl Level {
    pub(crate) const TOP: Level = Level(10);

    pub(crate) fn read(options: &mut Options) -> Result<Level, OptionError> {
        Ok(options.number("level", 1..=10)?.map_or(Level::TOP, Level))
    }
}

/// The tables that the bot keeps from move to move.
#[derive(Default)]
pub(crate) struct Memory {
    rules: Option<Rules>,
    solver: Option<Solver>,
    free: Option<free::Engine>,
    chess: Option<chess::Tables>,
}

impl Memory {
    pub(crate) fn choose(
        &mut self,
        position: &Position,
        level: Level,
        deadline: Instant,
        rng: &mut impl Rng,
    ) -> (Move, Info) {
        let (depth, careless) = LEVELS[level.0 as usize - 1];
        if rng.random_range(0..100) < careless {
            return (simple::tactical(position, rng), Info::default());
        }
        let may_prove = level.0 == Level::TOP.0;
        self.search(position, Allowance { depth, may_prove, ..Allowance::until(deadline) }, rng)
    }

    /// The top level's move, which is `avoid` only if that is forced.
    pub(crate) fn choose_other_than(
        &mut self,
        board: &Board,
        avoid: Option<Cell>,
        deadline: Instant,
        rng: &mut impl Rng,
    ) -> (Cell, Info) {
        self.place(board, Allowance { avoid, ..Allowance::until(deadline) }, rng)
    }

    /// Like [`Memory::choose`], but the same on every machine: it stops deepening after `nodes`
    /// positions, and never uses the solver.
    pub(crate) fn choose_by_nodes(
        &mut self,
        position: &Position,
        nodes: u64,
        rng: &mut impl Rng,
    ) -> (Move, Info) {
        self.search(position, Allowance::by_nodes(nodes), rng)
    }

    fn search(
        &mut self,
        position: &Position,
        allowance: Allowance,
        rng: &mut impl Rng,
    ) -> (Move, Info) {
        match position {
            Position::Connect(board) => {
                let (cell, info) = self.place(board, allowance, rng);
                (Move::Stone(cell), info)
            }
            Position::Chess(board) => {
                let tables = self.chess.get_or_insert_default();
                let (step, info) = chess::choose(board, tables, allowance, rng);
                (Move::Piece(step), info)
            }
        }
    }

    fn place(&mut self, board: &Board, allowance: Allowance, rng: &mut impl Rng) -> (Cell, Info) {
        let Allowance { deadline, may_prove, .. } = allowance;
        let rules = board.rules();
        if self.rules != Some(rules) {
            *self = Memory { rules: Some(rules), ..Memory::default() };
        }
        if let Some((cell, outcome)) = book::look_up(board).filter(|_| may_prove) {
            return (cell, Info { proved: Some(outcome), ..Info::default() });
        }
        let empties = rules.all_cells().filter(|&cell| board.at(cell).is_none()).count();
        let left = deadline.saturating_duration_since(Instant::now());
        let is_in_reach = may_prove
            && empties <= IN_REACH[usize::from(!rules.gravity())]
            && left > SOLVER_NEEDS * rules.cells() as u32;
        let allowance = Allowance {
            deadline: if is_in_reach { deadline - left * 2 / 3 } else { deadline },
            ..allowance
        };

        let (guess, info) = if has_threat_search(rules) {
            self.free.get_or_insert_with(|| free::Engine::new(rules)).choose(board, allowance, rng)
        } else {
            search::deepen(board, allowance, rng)
        };
        let is_settled = info.score >= DECISIVE || board.legal().len() == 1;
        let proof =
            (is_in_reach && !is_settled).then(|| self.prove(board, guess, deadline)).flatten();
        proof
            .map_or((guess, info), |(cell, outcome)| (cell, Info { proved: Some(outcome), ..info }))
    }

    /// A move that keeps the outcome, which is `guess` if that does: a search's choice sets more
    /// traps than just any move that draws.
    fn prove(&mut self, board: &Board, guess: Cell, deadline: Instant) -> Option<(Cell, Outcome)> {
        if self.solver.is_none() {
            self.solver = Solver::new(board.rules(), SOLVER_BYTES, 1).ok();
        }
        let (solver, control) = (self.solver.as_ref()?, Control::until(Some(deadline)));
        let outcome = solver.solve(board, true, &control).outcome()?;
        if outcome == Outcome::Loss {
            return Some((guess, outcome));
        }
        let keeper = solver.keeper(board, outcome, &control)?;
        let is_as_good = solver.keeps(board, guess, outcome.least_score(), &control) == Some(true);
        Some((if is_as_good { guess } else { keeper }, outcome))
    }
}
