//! The `reference` bot: the strongest play that the board allows, held back at the lower levels.

mod chess;
mod field;
mod free;
mod search;

use std::time::{Duration, Instant};

use rand::{Rng, RngExt};
use rules::connect::{Board, Cell, Rules};
use rules::{Move, Position};
use serde::Serialize;

use crate::options::{OptionError, Options};
use crate::simple;
use crate::solver::{Control, Outcome, Solver};

pub(crate) const OPTIONS: &[(&str, &str)] =
    &[("level=10..1", "lower levels look less far ahead, and now and then not at all")];

/// For each level, the deepest search, and the percentage of moves on which it only wins or blocks.
const LEVELS: [(u32, u32); 10] =
    [(1, 65), (1, 50), (2, 38), (2, 28), (3, 20), (4, 14), (5, 9), (6, 5), (8, 2), (u32::MAX, 0)];
const SOLVER_BYTES: u64 = 16 << 20;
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
    free: Option<free::Tables>,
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
        self.search(position, Allowance { deadline, depth, nodes: u64::MAX }, rng)
    }

    /// Like [`Memory::choose`], but the same on every machine: it stops deepening after `nodes`
    /// positions, and never uses the solver.
    pub(crate) fn choose_by_nodes(
        &mut self,
        position: &Position,
        nodes: u64,
        rng: &mut impl Rng,
    ) -> (Move, Info) {
        let deadline = Instant::now() + NEVER;
        self.search(position, Allowance { deadline, depth: u32::MAX - 1, nodes }, rng)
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

    fn place(
        &mut self,
        board: &Board,
        Allowance { deadline, depth, nodes }: Allowance,
        rng: &mut impl Rng,
    ) -> (Cell, Info) {
        let rules = board.rules();
        if self.rules != Some(rules) {
            *self = Memory { rules: Some(rules), ..Memory::default() };
        }
        let empties = rules.all_cells().filter(|&cell| board.at(cell).is_none()).count();
        let left = deadline.saturating_duration_since(Instant::now());
        let is_in_reach = depth == u32::MAX
            && empties <= IN_REACH[usize::from(!rules.gravity())]
            && left > SOLVER_NEEDS * rules.cells() as u32;
        let allowance = Allowance {
            deadline: if is_in_reach { deadline - left * 2 / 3 } else { deadline },
            depth,
            nodes,
        };

        let (index, info) = if free::fits(rules) {
            free::choose(
                board,
                self.free.get_or_insert_with(|| free::Tables::new(rules)),
                allowance,
                rng,
            )
        } else {
            search::deepen(field::Field::new(board), allowance, rng)
        };
        let cols = usize::from(rules.cols());
        let guess = Cell { row: (index / cols) as u8, col: (index % cols) as u8 };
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
        let bounds = solver.solve(board, true, &control);
        let outcome = bounds.outcome()?;
        if outcome == Outcome::Loss {
            return Some((guess, outcome));
        }
        let keeps = |&cell: &Cell| {
            solver.keeps(board, cell, bounds.at_least.score.signum(), &control) == Some(true)
        };
        [guess].into_iter().chain(board.legal()).find(keeps).map(|cell| (cell, outcome))
    }
}
