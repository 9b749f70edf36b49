//! The search for any board: alpha-beta over the most promising moves, deepened until the time is up.

use std::cmp::Reverse;
use std::time::Instant;

use rand::Rng;
use rand::seq::SliceRandom;
use rules::connect::{Board, Cell};

use super::field::{Field, WINS};
use super::{Allowance, DECISIVE, Info, WIN, best_to_front};

/// How many moves are tried in free placement, at the root and below it.
const ROOT_WIDTH: usize = 24;
const WIDTH: usize = 10;

/// The best cell found by the deadline.
pub(super) fn deepen(board: &Board, allowance: Allowance, rng: &mut impl Rng) -> (Cell, Info) {
    let avoid = allowance.avoid.map(|cell| board.rules().index(cell));
    let (index, info) = choose(Field::new(board), allowance, avoid, rng);
    let cols = usize::from(board.rules().cols());
    (Cell { row: (index / cols) as u8, col: (index % cols) as u8 }, info)
}

fn choose(
    field: Field,
    allowance: Allowance,
    avoid: Option<usize>,
    rng: &mut impl Rng,
) -> (usize, Info) {
    let mut moves: Vec<usize> = field.moves().collect();
    moves.shuffle(rng);
    let mut search = Search { field, deadline: allowance.deadline, nodes: 1, cut_short: true };
    let mut info = Info { nodes: 1, ..Info::default() };
    let mut moves = match search.triage(moves) {
        Triage::Win(cell) => return (cell, Info { depth: 1, score: WIN - 1, ..info }),
        Triage::Lost(cell) => return (cell, Info { depth: 2, score: 2 - WIN, ..info }),
        Triage::Block(cell) => return (cell, info),
        Triage::Open(moves) => search.best_first(moves, ROOT_WIDTH),
    };
    if moves.len() > 1 {
        moves.retain(|&cell| Some(cell) != avoid);
    }
    while search.cut_short && info.score.abs() < DECISIVE && info.depth < allowance.depth {
        search.cut_short = false;
        let Some(score) = search.root(&mut moves, info.depth + 1) else { break };
        (info.depth, info.score) = (info.depth + 1, score);
        if search.nodes >= allowance.nodes {
            break;
        }
    }
    (moves[0], Info { nodes: search.nodes, ..info })
}

/// What the threats on the board leave the mover to choose from.
enum Triage {
    Win(usize),
    /// The opponent has two winning cells; this is one.
    Lost(usize),
    Block(usize),
    Open(Vec<usize>),
}

struct Search {
    field: Field,
    deadline: Instant,
    nodes: u64,
    /// Whether any line stopped for want of depth, so that a deeper search could learn more.
    cut_short: bool,
}

impl Search {
    fn root(&mut self, moves: &mut [usize], depth: u32) -> Option<i32> {
        best_to_front(moves, |cell, _, best| self.try_move(cell, depth - 1, 0, best, WIN))
    }

    fn try_move(
        &mut self,
        cell: usize,
        depth: u32,
        ply: i32,
        alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        self.field.play(cell);
        let score = self.negamax(depth, ply + 1, -beta, -alpha);
        self.field.undo(cell);
        score.map(|score| -score)
    }

    /// The value for the mover, or `None` once the time is up.
    fn negamax(&mut self, depth: u32, ply: i32, mut alpha: i32, beta: i32) -> Option<i32> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(16) && Instant::now() >= self.deadline {
            return None;
        }
        let moves = match self.triage(self.field.moves().collect()) {
            Triage::Win(_) => return Some(WIN - ply - 1),
            Triage::Lost(_) => return Some(ply + 2 - WIN),
            // A forced move costs no depth, so that chains of threats are seen to their end.
            Triage::Block(cell) => return self.try_move(cell, depth, ply, alpha, beta),
            Triage::Open(moves) if moves.is_empty() => return Some(0),
            Triage::Open(_) if depth == 0 => {
                self.cut_short = true;
                return Some(self.field.estimate());
            }
            Triage::Open(moves) => self.best_first(moves, WIDTH),
        };
        for cell in moves {
            alpha = alpha.max(self.try_move(cell, depth - 1, ply, alpha, beta)?);
            if alpha >= beta {
                break;
            }
        }
        Some(alpha)
    }

    fn triage(&self, moves: Vec<usize>) -> Triage {
        if let Some(&cell) = moves.iter().find(|&&cell| self.field.promise(cell).0 >= WINS) {
            return Triage::Win(cell);
        }
        let mut threats = moves.iter().copied().filter(|&cell| self.field.promise(cell).1 >= WINS);
        match (threats.next(), threats.next()) {
            (Some(cell), Some(_)) => Triage::Lost(cell),
            (Some(cell), None) => Triage::Block(cell),
            _ => Triage::Open(moves),
        }
    }

    /// Under gravity every move is kept: the one that does least harm may promise nothing.
    fn best_first(&self, mut moves: Vec<usize>, width: usize) -> Vec<usize> {
        moves.sort_by_cached_key(|&cell| {
            let (own, theirs) = self.field.promise(cell);
            (Reverse(own * 5 + theirs * 4), self.field.remoteness(cell))
        });
        if !self.field.has_gravity() {
            moves.truncate(width);
        }
        moves
    }
}
