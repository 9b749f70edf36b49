//! Exact rules against a twin that reads each whole row, column and diagonal as text.

use std::collections::BTreeMap;

use connectn_rules::connect::{self, Board, Cell};
use connectn_rules::{Game, Move, Rules, Seat};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The length of every maximal run of `seat`.
fn runs(board: &Board, seat: Seat) -> Vec<usize> {
    let mut lines: BTreeMap<_, String> = BTreeMap::new();
    for cell in board.rules().all_cells() {
        let (row, col) = (i32::from(cell.row), i32::from(cell.col));
        for line in [row, col, row - col, row + col].into_iter().enumerate() {
            lines.entry(line).or_default().push(if board.at(cell) == Some(seat) {
                'x'
            } else {
                ' '
            });
        }
    }
    lines.values().flat_map(|line| line.split_whitespace().map(str::len)).collect()
}

#[test]
fn a_thousand_random_games_end_when_a_run_has_just_the_winning_length() {
    let (mut rng, mut with_overlines) = (ChaCha8Rng::seed_from_u64(1), 0);
    for _ in 0..1000 {
        let (rows, cols) = (rng.random_range(1..=7), rng.random_range(6..=9));
        let rules = connect::Rules::new(rows, cols, rng.random_range(2..=5), rng.random_bool(0.3));
        let rules = rules.unwrap().with_exact(true);
        let (mut game, wanted) = (Game::new(Rules::Connect(rules)), usize::from(rules.connect()));
        let mut has_overline = false;
        while game.ending().is_none() {
            let (board, seat) = (game.position().connect().unwrap(), game.mover());
            // Most wins are passed over, or few games would last until a line is too long.
            let (legal, looks) = (board.legal(), rng.random_range(1..=12));
            let rank = |&&cell: &&Cell| {
                (!board.completes_line(cell, seat), board.longest_run(cell, seat) > wanted)
            };
            game.play(Move::Stone(*legal.sample(&mut rng, looks).max_by_key(rank).unwrap()))
                .unwrap();

            let runs = runs(game.position().connect().unwrap(), seat);
            let (won, is_full) = (runs.contains(&wanted), game.moves().len() == rules.cells());
            let winner = game.ending().map(|ending| ending.winner);
            assert_eq!(
                winner,
                (won || is_full).then_some(won.then_some(seat)),
                "{:?}",
                game.moves()
            );
            has_overline |= runs.iter().any(|&run| run > wanted);
        }
        with_overlines += usize::from(has_overline);
    }
    assert!(with_overlines > 300, "{with_overlines}");
}
