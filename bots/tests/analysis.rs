//! Every game that is won on the board has a turning point.

use std::time::Duration;

use connectn_bots::any;
use connectn_bots::solver::{Control, Outcome, Solver};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rules::connect::{Board, Rules};
use rules::{Game, Move, Seat};

/// A game in which each side wins or blocks if it can, and else plays as `picks` say.
fn game(rules: Rules, picks: &[usize]) -> (Game, Vec<Board>) {
    let (mut game, mut boards) = (Game::new(rules::Rules::Connect(rules)), vec![Board::new(rules)]);
    while game.ending().is_none() {
        let board = &boards[game.moves().len()];
        let legal = board.legal();
        let line = |seat| legal.iter().find(|&&cell| board.completes_line(cell, seat));
        let any = &legal[picks[game.moves().len()] % legal.len()];
        let cell = *line(board.mover()).or(line(board.mover().other())).unwrap_or(any);
        game.play(Move::Stone(cell)).unwrap();
        boards.push(board.after(cell));
    }
    (game, boards)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn with_enough_time_it_is_the_last_move_before_which_the_winner_had_no_win(
        (rows, cols, connect, gravity) in prop_oneof![Just((4, 5, 4, true)), Just((4, 4, 3, true)), Just((3, 3, 3, false))],
        given in 0..4usize,
        picks in prop::collection::vec(0..1000usize, 20),
    ) {
        let rules = Rules::new(rows, cols, connect, gravity).unwrap();
        let ((game, boards), solver) = (game(rules, &picks), Solver::new(rules, 0, 1).unwrap());
        let review = any::review(&(&game).into(), given, Duration::from_secs(600), 1).unwrap().unwrap();
        let expected = game.ending().unwrap().winner.map(|winner: Seat| {
            let is_open = |&index: &usize| {
                let won = if boards[index].mover() == winner { Outcome::Win } else { Outcome::Loss };
                solver.solve(&boards[index], true, &Control::default()).outcome() != Some(won)
            };
            let open = (given..game.moves().len()).rfind(is_open);
            (open.map_or(given, |index| index + 1), winner, open.is_none(), true)
        });
        let found = review.turning_point.map(|at| (at.number, at.winner, at.is_opening, at.is_proven));
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn with_little_time_it_is_still_a_marked_move_of_the_loser(
        (rows, cols, connect, gravity) in prop_oneof![Just((9, 9, 5, false)), Just((6, 7, 4, true)), Just((9, 9, 4, true)), Just((7, 7, 3, false))],
        picks in prop::collection::vec(0..1000usize, 81),
    ) {
        let (game, _) = game(Rules::new(rows, cols, connect, gravity).unwrap(), &picks);
        let review = any::review(&(&game).into(), 2, Duration::from_millis(30), 1).unwrap().unwrap();
        prop_assert_eq!(review.turning_point.map(|at| at.winner), game.ending().unwrap().winner);
        if let Some(at) = review.turning_point.filter(|at| !at.is_opening) {
            let mark = review.analysis.marks.iter().find(|mark| mark.number == at.number);
            prop_assert_eq!(mark.map(|mark| mark.after), Some(Some(Outcome::Loss)));
            prop_assert_ne!(mark.unwrap().better, game.moves()[at.number - 1]);
            prop_assert_eq!(at.number % 2, at.winner as usize);
        }
    }
}
