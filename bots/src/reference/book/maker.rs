//! Making the opening book with the solver.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rules::connect::{Board, Cell};

use super::{OUTCOMES, columns, mirrored, rules};
use crate::reference::{Allowance, SOLVER_BYTES, search};
use crate::solver::{Control, NoMemory, Outcome, Solver};

const HEADER: &str = "\
# Made by `cargo run --release -p connectn-bots --features tools --example book`.
# A line has the columns that were played, from 1. The last of them is the book's move, and the word
# is the outcome for the side that plays it.";
const TABLE_BYTES: u64 = 2 << 30;
/// The book ends where the solver needs fewer positions than this, from an empty table. That is
/// about a tenth of what it searches at the default time, which leaves room for slower machines,
/// and for an opponent's mistake that leads to a harder position.
const EASY: u64 = 250_000;
/// How far ahead the search looks that chooses a move where every move loses.
const LOSER_DEPTH: u32 = 8;

/// Writes a line for each position that is not easy, and that the book's own moves can lead to after
/// any opening of up to `opening` moves from `start`, which is columns from 1.
pub fn make_book(start: &str, opening: usize, mut output: impl Write) -> io::Result<()> {
    let solver = Solver::new(rules(), TABLE_BYTES, 1).map_err(io::Error::other)?;
    let start = start.bytes().try_fold((String::new(), Board::new(rules())), |line, digit| {
        replies(&line).find(|(moves, _)| moves.as_bytes().last() == Some(&digit))
    });
    let start = start.ok_or_else(|| io::Error::other("the start is no unfinished game"))?;
    // Shorter lines come first, since their proofs hold most of those of the longer ones.
    let mut waiting = BTreeMap::from([((0, start.0), start.1)]);
    let mut seen = HashSet::new();
    writeln!(output, "{HEADER}")?;
    while let Some(((plies, moves), board)) = waiting.pop_first() {
        let (key, line) = (columns(&board), (moves, board));
        let mut follow = |line: &Line, plies: usize| {
            waiting.extend(replies(line).map(|(moves, board)| ((plies + 1, moves), board)));
        };
        if !seen.insert(key.min(mirrored(key))) {
            continue;
        } else if plies < opening {
            follow(&line, plies);
        }
        if !is_easy(&line.1).map_err(io::Error::other)? {
            let (cell, outcome) = solve(&solver, &line.1);
            let next = after(&line, cell);
            writeln!(output, "{} {}", next.0, OUTCOMES[outcome as usize].0)?;
            follow(&next, plies + 1);
        }
    }
    Ok(())
}

/// The columns that were played, and the position.
type Line = (String, Board);

fn after((moves, board): &Line, cell: Cell) -> Line {
    (format!("{moves}{}", cell.col + 1), board.after(cell))
}

/// The lines that are one move longer, and in which the game goes on.
fn replies(line: &Line) -> impl Iterator<Item = Line> {
    let replies = line.1.legal().into_iter().map(|cell| after(line, cell));
    replies.filter(|(_, board)| !board.legal().is_empty())
}

fn is_easy(board: &Board) -> Result<bool, NoMemory> {
    let control = Control::default().for_positions(EASY);
    Ok(Solver::new(rules(), SOLVER_BYTES, 1)?.solve(board, true, &control).outcome().is_some())
}

fn solve(solver: &Solver, board: &Board) -> (Cell, Outcome) {
    let control = Control::default();
    let outcome = solver.solve(board, true, &control).outcome().expect("nothing stops the solver");
    if outcome == Outcome::Loss {
        let allowance = Allowance { depth: LOSER_DEPTH, ..Allowance::by_nodes(u64::MAX) };
        let rng = &mut ChaCha8Rng::seed_from_u64(0);
        return (search::deepen(board, allowance, rng).0, outcome);
    }
    (solver.keeper(board, outcome, &control).expect("a move has the position's outcome"), outcome)
}
