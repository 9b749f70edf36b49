//! The games that the engine plays against itself, for the tuner to learn from.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use rules::connect::{Board, Cell, Rules};
use serde::{Deserialize, Serialize};

use super::super::Engine;
use super::super::network::Weights;
use crate::reference::{Allowance, WIN};

/// The side of each board, its winning length, and how many of every 18 games it has.
const BOARDS: [(u8, u8, usize); 5] = [(15, 5, 12), (9, 5, 2), (19, 5, 2), (15, 6, 1), (6, 4, 1)];
/// A game that lasts this long counts as a draw.
const LONGEST_GAME: usize = 130;
/// An opening is drawn again, so many times at most, while it favours a side by more than this.
const MOST_DRAWS: usize = 12;
const LEVEL: i32 = 200;
const OPENING_NODES: u64 = 200;

/// A game on a square board.
#[derive(Serialize, Deserialize)]
pub(super) struct Game {
    pub(super) side: u8,
    pub(super) connect: u8,
    /// Each move's row and column, and the score of the search that chose it, if one did.
    pub(super) moves: Vec<(u8, u8, Option<i32>)>,
    /// 1 if the first side won, -1 if the second did, and else 0.
    pub(super) result: i32,
}

impl Game {
    /// Its opening as a line for `--openings`, if it is one of gomoku and the first scores were level.
    pub(super) fn level_opening(&self) -> Option<String> {
        let mut scores = self.moves.iter().filter_map(|&(.., score)| score).take(4);
        let given = self.moves.iter().take_while(|(.., score)| score.is_none());
        let words: Vec<_> = given.map(|(row, col, _)| format!("{row},{col}")).collect();
        ((self.side, self.connect) == (15, 5) && scores.all(|score| score.abs() <= LEVEL))
            .then(|| words.join(" ") + "\n")
    }
}

pub(super) fn rules(side: u8, connect: u8) -> Rules {
    Rules::new(side.into(), side.into(), connect.into(), false).expect("these boards are allowed")
}

/// Plays games until they have `positions` scored moves, each from a search of about `nodes`.
pub(super) fn play(
    weights: &Weights,
    positions: usize,
    nodes: u64,
    rng: &mut impl Rng,
) -> Vec<Game> {
    let (mut games, mut scored) = (Vec::new(), 0);
    let boards = BOARDS.map(|(side, connect, _)| rules(side, connect));
    let mut engines = boards.map(|rules| Engine::with(rules, weights.clone()));
    let turns = (0..BOARDS.len()).flat_map(|board| std::iter::repeat_n(board, BOARDS[board].2));
    for board in turns.cycle() {
        let game = play_one(&mut engines[board], boards[board], nodes, rng);
        scored += game.moves.iter().filter(|(.., score)| score.is_some()).count();
        games.push(game);
        if scored >= positions {
            break;
        }
    }
    games
}

fn play_one(engine: &mut Engine, rules: Rules, nodes: u64, rng: &mut impl Rng) -> Game {
    let (mut board, mut cells) = (Board::new(rules), Vec::new());
    for _ in 0..MOST_DRAWS {
        (board, cells) = opening(rules, rng);
        if engine.choose(&board, Allowance::by_nodes(OPENING_NODES), rng).1.score.abs() <= LEVEL {
            break;
        }
    }
    let (side, connect) = (rules.rows(), rules.connect());
    let mut moves: Vec<_> = cells.iter().map(|cell| (cell.row, cell.col, None)).collect();
    while moves.len() < LONGEST_GAME.min(board.rules().cells()) {
        let (cell, info) = engine.choose(&board, Allowance::by_nodes(nodes), rng);
        let sign = [1, -1][moves.len() % 2];
        moves.push((cell.row, cell.col, info.verdict()));
        // The last moves of a win teach nothing that the search does not see.
        if info.score.abs() >= WIN - 7 {
            return Game { side, connect, moves, result: sign * info.score.signum() };
        }
        board = board.after(cell);
    }
    Game { side, connect, moves, result: 0 }
}

/// A few random stones, too few for a line, around a random cell, which is more often near the centre.
fn opening(rules: Rules, rng: &mut impl Rng) -> (Board, Vec<Cell>) {
    let mut place =
        || rng.random_range(0..rules.rows()).midpoint(rng.random_range(1..=rules.rows()));
    let (row, col) = (place(), place());
    let radius = rng.random_range(2..=4);
    let is_near = |cell: &Cell| cell.row.abs_diff(row).max(cell.col.abs_diff(col)) <= radius;
    let near: Vec<_> = rules.all_cells().filter(is_near).collect();
    let count = rng.random_range(2..=2 * usize::from(rules.connect() - 1).min(4));
    let cells: Vec<_> = near.sample(rng, count).copied().collect();
    (cells.iter().fold(Board::new(rules), |board, &cell| board.after(cell)), cells)
}
