//! Finding short forced wins, at a cost that follows the stones and not the board.

use super::{Board, Cell};
use crate::Seat;

impl Board {
    /// Whether `attacker` can win within `plies`, whatever the other seat plays.
    pub fn can_force(&self, attacker: Seat, plies: u32) -> bool {
        Search::new(self).forces(attacker, plies)
    }
}

/// Whether either seat can force a win within `plies`.
pub(crate) fn is_forced_within(board: &Board, plies: u32) -> bool {
    let mut search = Search::new(board);
    // Short wins are the usual ones and the cheapest to find. The last ply is the winner's.
    (1..=plies).any(|plies| {
        let attacker = if plies % 2 == 1 { board.mover() } else { board.mover().other() };
        search.forces(attacker, plies)
    })
}

struct Search {
    board: Board,
    stones: Vec<Cell>,
}

impl Search {
    fn new(board: &Board) -> Search {
        let stones = board.rules().all_cells().filter(|&cell| board.at(cell).is_some()).collect();
        Search { board: board.clone(), stones }
    }

    fn forces(&mut self, attacker: Seat, plies: u32) -> bool {
        if let Some(ending) = self.board.ending() {
            return ending.winner == Some(attacker);
        }
        if plies == 0 {
            return false;
        }
        let mover = self.board.mover();
        let turns = |seat| if seat == mover { plies.div_ceil(2) } else { plies / 2 };
        let mut moves = self.useful(attacker, turns(attacker));
        if moves.is_empty() {
            return false;
        }
        let rules = self.board.rules();
        if rules.gravity() {
            moves = self.board.legal();
        } else {
            moves.extend(self.useful(attacker.other(), turns(attacker.other())));
            moves.sort_unstable();
            moves.dedup();
            // The other cells are all alike. Only where a stone can harm its owner may one of them
            // be the best move.
            if rules.is_exact() {
                let is_idle = |cell: &Cell| {
                    self.board.at(*cell).is_none() && moves.binary_search(cell).is_err()
                };
                let idle = rules.all_cells().find(is_idle);
                moves.extend(idle);
            }
        }
        if moves.iter().any(|&cell| self.board.completes_line(cell, mover)) {
            return mover == attacker;
        }
        if plies == 1 {
            return false;
        }
        let wins_after = |cell| {
            self.board.place(cell);
            self.stones.push(cell);
            let wins = self.forces(attacker, plies - 1);
            self.stones.pop();
            self.board.lift(cell);
            wins
        };
        let mut moves = moves.into_iter();
        if mover == attacker { moves.any(wins_after) } else { moves.all(wins_after) }
    }

    /// The empty cells of the lines that `seat` could complete with `turns` more stones, and those
    /// on which it would make such a line too long.
    fn useful(&self, seat: Seat, turns: u32) -> Vec<Cell> {
        let rules = self.board.rules();
        let is_empty = |cell: &Cell| self.board.at(*cell).is_none();
        if turns >= u32::from(rules.connect()) {
            return rules.all_cells().filter(is_empty).collect();
        }
        let own = self.stones.iter().filter(|&&stone| self.board.at(stone) == Some(seat));
        own.flat_map(|&stone| rules.lines_through(stone))
            .filter(|line| line.cells().filter(is_empty).nth(turns as usize).is_none())
            .filter(|line| line.cells().all(|cell| self.board.at(cell) != Some(seat.other())))
            .filter(|&line| rules.flanks(line).all(|cell| self.board.at(cell) != Some(seat)))
            .flat_map(|line| line.cells().chain(rules.flanks(line)).filter(is_empty))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::connect::Rules;

    fn tries_everything(board: &mut Board, attacker: Seat, plies: u32) -> bool {
        if let Some(ending) = board.ending() {
            return ending.winner == Some(attacker);
        }
        let attacking = board.mover() == attacker;
        let mut moves = board.legal().into_iter();
        let wins_after = |cell| {
            board.place(cell);
            let wins = tries_everything(board, attacker, plies - 1);
            board.lift(cell);
            wins
        };
        plies > 0 && if attacking { moves.any(wins_after) } else { moves.all(wins_after) }
    }

    #[test]
    fn agrees_with_trying_every_move() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut seen = [0; 2];
        for _ in 0..300 {
            let (rows, cols) = (rng.random_range(1..=5), rng.random_range(2..=5));
            let connect = rng.random_range(2..=rows.max(cols));
            let mut board = Board::new(Rules::new(rows, cols, connect, rng.random()).unwrap());
            while board.ending().is_none() {
                let expected = Seat::BOTH.iter().any(|&s| tries_everything(&mut board, s, 4));
                assert_eq!(is_forced_within(&board, 4), expected, "{board:?}");
                seen[usize::from(expected)] += 1;
                board.place(*board.legal().choose(&mut rng).unwrap());
            }
        }
        assert!(seen.iter().all(|&count| count > 300), "{seen:?}");
    }

    #[test]
    fn agrees_with_trying_every_move_when_a_line_can_be_too_long() {
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        let mut seen = [0; 2];
        for _ in 0..1500 {
            let (rows, cols) = (rng.random_range(1..=3), rng.random_range(5..=12));
            let rules = Rules::new(rows, cols, rng.random_range(2..=4), rng.random_bool(0.2));
            let mut board = Board::new(rules.unwrap().with_exact(true));
            loop {
                let mut quiet = board.legal();
                for seat in Seat::BOTH.into_iter().filter(|_| quiet.len() <= 7) {
                    let plies = rng.random_range(1..=7);
                    let expected = tries_everything(&mut board, seat, plies);
                    assert_eq!(board.can_force(seat, plies), expected, "{plies} {board:?}");
                    seen[usize::from(expected)] += 1;
                }
                quiet.retain(|&cell| !board.completes_line(cell, board.mover()));
                let Some(&cell) = quiet.choose(&mut rng) else { break };
                board.place(cell);
            }
        }
        assert!(seen.iter().all(|&count| count > 1000), "{seen:?}");
    }
}
