//! Level openings, against the solver.

use std::collections::HashSet;

use connectn_bots::any::openings::Openings;
use connectn_bots::solver::{Control, Outcome, Solver};
use rules::connect::{Board, Cell, Rules};
use rules::{Game, any};

fn openings(rules: Rules, plies: usize) -> impl Iterator<Item = Board> {
    let start = any::Game::from(&Game::new(rules::Rules::Connect(rules)));
    let games = Openings::new(&start, plies, 1, &|| false).unwrap().flatten();
    games.map(|game| game.built_in().unwrap().position().connect().unwrap().clone())
}

#[test]
fn tic_tac_toe_has_each_drawn_opening_once_and_no_other() {
    let rules = Rules::new(3, 3, 3, false).unwrap();
    let solver = Solver::new(rules, 0, 1).unwrap();
    // Apart from symmetries there are 3 first moves, all drawn, and 12 positions after the reply.
    for (plies, drawn) in [(1, 3), (2, 5)] {
        let outcome = |board| solver.solve(&board, true, &Control::default()).outcome();
        let outcomes: Vec<_> = openings(rules, plies).map(outcome).collect();
        assert_eq!(outcomes, vec![Some(Outcome::Draw); drawn]);
    }
}

#[test]
fn stones_lie_near_the_centre_and_each_other_and_no_win_is_near() {
    let rules = Rules::new(15, 15, 5, false).unwrap().with_exact(true);
    let distance = |a: Cell, b: Cell| a.row.abs_diff(b.row).max(a.col.abs_diff(b.col));
    let mut seen = HashSet::new();
    for board in openings(rules, 6).take(2) {
        let stones: Vec<_> = rules.all_cells().filter(|&cell| board.at(cell).is_some()).collect();
        assert_eq!(stones.len(), 6);
        for &stone in &stones {
            assert!(distance(stone, Cell { row: 7, col: 7 }) <= 3);
            assert!(stones.iter().any(|&other| (1..=2).contains(&distance(stone, other))));
        }
        assert!(!board.can_force(board.mover(), 5) && !board.can_force(board.mover().other(), 6));
        seen.insert(stones);
    }
    assert_eq!(seen.len(), 2);
}
