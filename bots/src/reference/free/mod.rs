//! The engine for free placement: a search that a small neural network guides, and that follows
//! each forcing line to its end.

mod forcing;
mod network;
mod pruning;
mod search;
mod shapes;
mod stones;
mod table;
#[cfg(feature = "tools")]
pub(crate) mod tuner;

use std::cmp::Reverse;

use rand::Rng;
use rand::seq::SliceRandom;
use rules::connect::{Board, Cell, Rules};

use self::forcing::Win;
use self::network::{Network, Ranked, Weights};
use self::pruning::{PLY, reduction, root_width};
use self::search::{Forced, LONGEST_LINE, Search};
use self::shapes::{Shapes, Threat};
use self::stones::Stones;
use self::table::Table;
use super::{Allowance, DECISIVE, Info, WIN, best_to_front};

/// How far from the last score the next is first looked for.
const WINDOW: i32 = 40;
/// Past this, the window is opened all the way.
const WIDEST_WINDOW: i32 = 1500;
/// From this depth on, a score is steady enough for a window, and there is time to look for threats.
const SETTLED_DEPTH: u32 = 3;
/// The search for threats visits at least so many positions, and one for so many of the main search.
const THREAT_NODES: u64 = 100;
const THREAT_SHARE: u64 = 8;

/// The engine for one game, with what it keeps from move to move.
pub(super) struct Engine {
    shapes: Shapes,
    network: Network,
    table: Table,
}

impl Engine {
    pub(super) fn new(rules: Rules) -> Engine {
        Engine::with(rules, Weights::in_use().clone())
    }

    fn with(rules: Rules, weights: Weights) -> Engine {
        Engine { shapes: Shapes::new(rules), network: Network::new(weights), table: Table::new() }
    }

    fn search(&mut self, board: &Board, allowance: Allowance) -> Search<'_> {
        self.network.rewind(0);
        Search {
            stones: Stones::new(board, &mut self.shapes),
            network: &mut self.network,
            table: &mut self.table,
            deadline: allowance.deadline,
            nodes: 1,
            most_nodes: u64::MAX,
            moves: Vec::new(),
        }
    }

    /// The best cell found.
    pub(super) fn choose(
        &mut self,
        board: &Board,
        allowance: Allowance,
        rng: &mut impl Rng,
    ) -> (Cell, Info) {
        // Twice the empty cells leaves room for the reductions.
        let depth = allowance.depth.min(2 * board.legal().len() as u32);
        let allowance = Allowance { depth, ..allowance };
        let mut search = self.search(board, allowance);
        let (cell, info) = match search.forced(0) {
            Some(Forced::Block(cell)) => (Some(cell), Info::default()),
            Some(Forced::End(score)) => (
                search.strongest_threat(search.stones.mover ^ usize::from(score < 0)),
                Info { depth: 1, score, ..Info::default() },
            ),
            None => search.deepen(allowance, rng),
        };
        let cell = cell.map_or_else(|| most_central(board), |cell| search.stones.cell(cell));
        (cell, Info { nodes: search.nodes, ..info })
    }
}

/// The move where no stone is of use to a line.
fn most_central(board: &Board) -> Cell {
    let rules = board.rules();
    let remoteness =
        |cell: &Cell| cell.row.abs_diff(rules.rows() / 2) + cell.col.abs_diff(rules.cols() / 2);
    board.legal().into_iter().min_by_key(remoteness).expect("the game is not over")
}

impl Search<'_> {
    /// The move in a game that is decided: to make the winner's threat, or to block it.
    fn strongest_threat(&self, winner: usize) -> Option<usize> {
        let threats = self.stones.threats(winner, Threat::Unstoppable);
        threats.max_by_key(|&cell| self.stones.force(cell, winner))
    }

    fn deepen(&mut self, allowance: Allowance, rng: &mut impl Rng) -> (Option<usize>, Info) {
        let opinion = self.network.judge(&self.stones);
        self.list_moves();
        self.rank_moves(0, &opinion);
        let mut moves = std::mem::take(&mut self.moves);
        moves.retain(|ranked| Some(self.stones.cell(ranked.cell())) != allowance.avoid);
        moves.shuffle(rng);
        moves.sort_by_key(|ranked| Reverse(ranked.rank()));
        let mut info = Info::default();
        let Some(top) = moves.first().map(|ranked| ranked.rank()) else {
            // With no defence, the opponent makes an open four, and wins with the fourth ply.
            let info = Info { depth: 1, score: 4 - WIN, ..info };
            return if self.is_pressed() {
                (self.strongest_threat(self.stones.mover ^ 1), info)
            } else {
                (None, Info::default())
            };
        };
        for depth in 1..=allowance.depth.min(LONGEST_LINE as u32) {
            if let Some(win) = self.quick_win(depth, allowance.avoid) {
                return (Some(win.cell), Info { depth, score: win.score, ..info });
            }
            let guess = (depth > SETTLED_DEPTH).then_some(info.score);
            let Some(score) = self.root(&mut moves, top, depth as i32 * PLY, guess) else { break };
            (info.depth, info.score) = (depth, score);
            if score.abs() >= DECISIVE || self.nodes >= allowance.nodes {
                break;
            }
            // One search could take far more than all those before it.
            self.most_nodes = allowance.nodes.saturating_mul(3);
        }
        (Some(moves[0].cell()), info)
    }

    /// Before each search but the shallowest, a little effort goes to a win by threats. It may have
    /// an open three for every two plies of that search.
    fn quick_win(&mut self, depth: u32, avoid: Option<Cell>) -> Option<Win> {
        let nodes = (depth >= SETTLED_DEPTH).then_some(THREAT_NODES + self.nodes / THREAT_SHARE)?;
        let win = self.win_by_threats(0, depth as i32 / 2, nodes)??;
        (Some(self.stones.cell(win.cell)) != avoid).then_some(win)
    }

    /// Brings the best move to the front, and returns its score. `top` is the highest rank.
    fn root(
        &mut self,
        moves: &mut [Ranked],
        top: i32,
        depth: i32,
        guess: Option<i32>,
    ) -> Option<i32> {
        let mut margin = WINDOW;
        let (mut alpha, mut beta) =
            guess.map_or((-WIN, WIN), |guess| (guess - margin, guess + margin));
        loop {
            let score = best_to_front(moves, |ranked, place, best| {
                let behind = top - ranked.rank();
                if best >= beta || best > -DECISIVE && place >= root_width(depth) {
                    return Some(-WIN);
                }
                let less = (place > 0).then(|| reduction(depth, place as i32, behind) * 3 / 4);
                let score =
                    self.try_move(ranked.cell(), depth, less, 0, (alpha.max(best), beta))?;
                // A bound says little about which move is better.
                Some(if place > 0 && score <= alpha && best > -DECISIVE {
                    score.min(best)
                } else {
                    score
                })
            })?;
            margin *= 3;
            let is_wild = score.abs() >= DECISIVE || margin > WIDEST_WINDOW;
            match score {
                _ if score <= alpha && alpha > -WIN => {
                    alpha = if is_wild { -WIN } else { score - margin }
                }
                _ if score >= beta && score < DECISIVE => {
                    beta = if is_wild { WIN } else { score + margin }
                }
                _ => return Some(score),
            }
        }
    }
}
