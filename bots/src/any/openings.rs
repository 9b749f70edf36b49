//! Drawing openings that `reference` judges to be level.
//!
//! Every search is limited by positions and not by time, so a seed gives the same openings anywhere.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rules::connect::{Board, Cell};
use rules::{Game, Move, Position, Seat, any};

use crate::reference::Memory;

/// The length of an opening, unless that would fill more than a quarter of the board.
const USUAL_PLIES: usize = 6;
/// How far a stone may be from the nearest other one, and the first from the centre.
const NEAR: u8 = 2;
/// Each move of an opening is the most level of up to this many random ones.
const MOST_RIVALS: usize = 8;
/// The positions searched to value such a move, a whole opening, and each move of a trial game.
const RIVAL_NODES: u64 = 60;
const VALUE_NODES: u64 = 4000;
const TRIAL_NODES: u64 = 300;
/// The largest score that is level: in Connect-N, where trial games follow, and in chess.
const LEVEL_STONES: i32 = 120;
const LEVEL_PIECES: i32 = 50;
const TRIAL_GAMES: i32 = 6;
/// A trial game that lasts this long counts as a draw.
const TRIAL_PLIES: usize = 100;
/// The search ends after this many draws in a row with no level opening, or this many new positions.
const MOST_DRAWS: usize = 2000;
const MOST_REFUSALS: usize = 400;

/// Draws random openings and judges them, one for each item. An item is `None` if its opening is not
/// level or not new, so that the caller can show progress. It ends when no more can be found.
pub struct Openings<'a> {
    is_stopped: &'a dyn Fn() -> bool,
    start: Game,
    plies: usize,
    rng: ChaCha8Rng,
    memory: Memory,
    seen: HashSet<Identity>,
    /// These two count from the latest level opening.
    draws: usize,
    refusals: usize,
}

/// How many moves an opening has, unless the user says.
pub fn usual_plies(rules: &any::Rules) -> usize {
    rules.built_in().map_or(USUAL_PLIES, |rules| (rules.cells() / 4).clamp(1, USUAL_PLIES))
}

impl<'a> Openings<'a> {
    /// Openings of `plies` moves from the start of `game`; `None` if it has no `reference`.
    /// They end as soon as `is_stopped` says so, since one can take long on a large board.
    pub fn new(
        game: &any::Game,
        plies: usize,
        seed: u64,
        is_stopped: &'a dyn Fn() -> bool,
    ) -> Option<Openings<'a>> {
        Some(Openings {
            is_stopped,
            start: game.built_in()?.clone(),
            plies,
            rng: ChaCha8Rng::seed_from_u64(seed),
            memory: Memory::default(),
            seen: HashSet::new(),
            draws: 0,
            refusals: 0,
        })
    }

    /// How many different positions have been judged.
    pub fn judged(&self) -> usize {
        self.seen.len()
    }

    /// Moves that are partly random, since wholly random ones mostly leave one side well ahead.
    /// It is `None` if they end the game.
    fn draw(&mut self) -> Option<Game> {
        let mut game = self.start.clone();
        for _ in 0..self.plies {
            let moves = match game.position() {
                Position::Connect(board) => central_moves(board, game.moves()),
                other => other.legal(),
            };
            let count = self.rng.random_range(1..=MOST_RIVALS);
            let rivals = moves.sample(&mut self.rng, count).filter_map(|&next| after(&game, next));
            game = rivals
                .min_by_key(|rival| self.search(rival, RIVAL_NODES).1.map_or(i32::MAX, i32::abs))?;
        }
        Some(game)
    }

    /// The best move, and the mover's score unless that move is forced. Once stopped, it is any move.
    fn search(&mut self, game: &Game, nodes: u64) -> (Move, Option<i32>) {
        if (self.is_stopped)() {
            return (game.position().legal()[0], None);
        }
        let (best, info) = self.memory.choose_by_nodes(game.position(), nodes, &mut self.rng);
        (best, info.verdict())
    }

    /// A score in Connect-N misses much, so there an opening must also prove level in play.
    fn is_level(&mut self, game: &Game) -> bool {
        match game.position() {
            Position::Connect(_) => {
                self.has_level_score(game, LEVEL_STONES) && self.has_level_trials(game)
            }
            Position::Chess(_) => self.has_level_score(game, LEVEL_PIECES),
        }
    }

    /// A score favours one side at even depths and the other at odd ones, so this takes the mean of
    /// those before and after the best move. A position that forces a move is not level.
    fn has_level_score(&mut self, game: &Game, most: i32) -> bool {
        let (best, score) = self.search(game, VALUE_NODES);
        score.filter(|score| score.abs() <= 2 * most).is_some_and(|score| {
            let reply = after(game, best).and_then(|next| self.search(&next, VALUE_NODES).1);
            score.midpoint(reply.map_or(score, |reply| -reply)).abs() <= most
        })
    }

    /// Whether neither seat ends more than one win ahead in games of `reference` against itself.
    fn has_level_trials(&mut self, game: &Game) -> bool {
        let mut lead: i32 = 0;
        (0..TRIAL_GAMES).rev().all(|games_left| {
            lead += self.trial(game.clone()).map_or(0, |winner| [1, -1][winner as usize]);
            lead.abs() <= 1 + games_left
        })
    }

    /// The winner of a quick game.
    fn trial(&mut self, mut game: Game) -> Option<Seat> {
        // Games with the same effort would mostly repeat each other.
        let nodes = self.rng.random_range(TRIAL_NODES / 2..2 * TRIAL_NODES);
        while game.ending().is_none() && game.moves().len() < self.plies + TRIAL_PLIES {
            game.play(self.search(&game, nodes).0).expect("`reference` plays legal moves");
        }
        game.ending()?.winner
    }
}

impl Iterator for Openings<'_> {
    type Item = Option<any::Game>;

    fn next(&mut self) -> Option<Option<any::Game>> {
        if self.draws == MOST_DRAWS || self.refusals == MOST_REFUSALS {
            return None;
        }
        self.draws += 1;
        let drawn = self.draw().filter(|game| self.seen.insert(Identity::of(game.position())));
        self.refusals += usize::from(drawn.is_some());
        let level = drawn.filter(|game| self.is_level(game));
        if level.is_some() {
            (self.draws, self.refusals) = (0, 0);
        }
        (!(self.is_stopped)()).then(|| level.as_ref().map(any::Game::from))
    }
}

/// The game after a legal move, unless that ends it.
fn after(game: &Game, played: Move) -> Option<Game> {
    let mut next = game.clone();
    next.play(played).ok()?;
    next.ending().is_none().then_some(next)
}

/// The legal moves near the centre and near a stone that has been `played`, or all if none is.
fn central_moves(board: &Board, played: &[Move]) -> Vec<Move> {
    let rules = board.rules();
    // With gravity, a stone's row is not its player's choice.
    let distance = |a: Cell, b: Cell| {
        a.col.abs_diff(b.col).max(if rules.gravity() { 0 } else { a.row.abs_diff(b.row) })
    };
    let centre = Cell { row: rules.rows() / 2, col: rules.cols() / 2 };
    let radius = NEAR + played.len().isqrt().div_ceil(2) as u8;
    let is_central = |&cell: &Cell| {
        let mut stones = played.iter().filter_map(|played| played.cell());
        distance(cell, centre) <= radius
            && (played.is_empty() || stones.any(|stone| distance(cell, stone) <= NEAR))
    };
    let (central, rest): (Vec<_>, Vec<_>) = board.legal().into_iter().partition(is_central);
    if central.is_empty() { rest } else { central }.into_iter().map(Move::Stone).collect()
}

/// What is equal for positions that differ only in the order of their moves, or by a symmetry.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Stones(Vec<(Cell, u8)>),
    Pieces(u64),
}

impl Identity {
    fn of(position: &Position) -> Identity {
        let board = match position {
            Position::Connect(board) => board,
            Position::Chess(board) => return Identity::Pieces(board.key()),
        };
        let rules = board.rules();
        let stones: Vec<_> =
            rules.all_cells().filter_map(|cell| Some((cell, board.at(cell)?.into()))).collect();
        let image = |symmetry: u8| {
            let moved = |&(Cell { row, col }, seat): &(Cell, u8)| {
                let col = if symmetry & 1 == 0 { col } else { rules.cols() - 1 - col };
                let row = if symmetry & 2 == 0 { row } else { rules.rows() - 1 - row };
                let (row, col) = if symmetry & 4 == 0 { (row, col) } else { (col, row) };
                (Cell { row, col }, seat)
            };
            let mut image: Vec<_> = stones.iter().map(moved).collect();
            image.sort_unstable();
            image
        };
        let symmetries = match (rules.gravity(), rules.rows() == rules.cols()) {
            (true, _) => 2,
            (false, false) => 4,
            (false, true) => 8,
        };
        Identity::Stones((0..symmetries).map(image).min().unwrap_or_default())
    }
}
