//! What `reference` claims, and its opening book, against the solver.

use std::collections::HashMap;

use connectn_bots::solver::{Control, Outcome, Solver};
use connectn_bots::{Builtin, serve};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rules::connect::{Board, Cell, Rules};
use rules::protocol::Briefing;
use rules::{Game, Move};
use serde_json::Value;

const BOOK: &str = include_str!("../src/reference/book/connect4.txt");
/// A score beyond this is a claim that the game is won or lost.
const DECISIVE: i64 = 99_000_000;

/// The move of `bot`, and its `info`.
fn answer(bot: &str, rules: Rules, cells: &[Cell], time_ms: u32) -> (Cell, Value) {
    let mut game = Game::new(rules::Rules::Connect(rules));
    cells.iter().for_each(|&cell| game.play(Move::Stone(cell)).unwrap());
    let (mut turn, mut reply) = (Vec::new(), Vec::new());
    Briefing::new(game.rules(), game.mover(), time_ms, 1).write_turn(&mut game, &mut turn);
    serve(&Builtin::parse(bot).unwrap().unwrap(), &turn[..], &mut reply).unwrap();
    let mut reply: Value = serde_json::from_slice(&reply).unwrap();
    let [row, col] = ["row", "col"].map(|key| reply[key].as_u64().unwrap() as u8);
    (Cell { row, col }, reply["info"].take())
}

fn board(rules: Rules, cells: &[Cell]) -> Board {
    cells.iter().fold(Board::new(rules), |board, &cell| board.after(cell))
}

fn connect_four() -> Rules {
    Rules::new(6, 7, 4, true).unwrap()
}

/// The cells of moves that are columns from 1.
fn dropped(moves: &str) -> Vec<Cell> {
    let mut heights = [0; 7];
    let drop = |digit: u8| {
        heights[usize::from(digit - b'1')] += 1;
        Cell { row: 6 - heights[usize::from(digit - b'1')], col: digit - b'1' }
    };
    moves.bytes().map(drop).collect()
}

fn entries(book: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    book.lines().filter(|line| !line.starts_with('#')).map(|line| line.split_once(' ').unwrap())
}

fn word(outcome: Option<Outcome>) -> Value {
    serde_json::to_value(outcome).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Level 9 has no solver, so the claims are those of the search.
    #[test]
    fn a_win_or_loss_that_the_search_claims_in_free_placement_is_real(
        (rows, cols, connect) in prop_oneof![Just((5, 5, 4)), Just((4, 7, 4)), Just((6, 6, 4)), Just((5, 6, 5))],
        is_exact: bool,
        picks in prop::collection::vec(0..1000usize, 30),
    ) {
        let rules = Rules::new(rows, cols, connect, false).unwrap().with_exact(is_exact);
        let mut cells = Vec::new();
        for pick in &picks[..rules.cells() - 16] {
            let now = board(rules, &cells);
            // With no four on the board, the claim is seldom a plain one.
            let is_quiet = |cell: &Cell| {
                let next = now.after(*cell);
                !next.legal().into_iter().any(|cell| next.completes_line(cell, now.mover()))
            };
            let quiet: Vec<_> = now.legal().into_iter().filter(is_quiet).collect();
            cells.extend(quiet.get(pick % quiet.len().max(1)));
        }
        let (cell, info) = answer("reference:level=9", rules, &cells, 60_000);
        let (now, score) = (board(rules, &cells), info["score"].as_i64().unwrap());
        let (solver, control) = (Solver::new(rules, 1 << 20, 1).unwrap(), Control::default());
        prop_assert!(now.legal().contains(&cell));
        if score > DECISIVE {
            prop_assert_eq!(solver.solve_move(&now, cell, true, &control).outcome(), Some(Outcome::Win));
        } else if score < -DECISIVE {
            prop_assert_eq!(solver.solve(&now, true, &control).outcome(), Some(Outcome::Loss));
        }
    }
}

#[test]
fn a_win_by_open_threes_is_found_and_carried_through() {
    // X has no three, so it can make no four. Its own stones are far from the opponent's.
    let own = [(7, 7), (7, 8), (8, 7), (9, 9)];
    let other = [(0, 0), (0, 14), (14, 0), (0, 7)];
    let cells = own.into_iter().zip(other).flat_map(<[_; 2]>::from);
    let mut cells: Vec<_> = cells.map(|(row, col)| Cell { row, col }).collect();
    let rules = Rules::new(15, 15, 5, false).unwrap();
    let (_, info) = answer("reference", rules, &cells, 600_000);
    assert!(info["score"].as_i64().unwrap() > DECISIVE, "{info}");
    while !board(rules, &cells).legal().is_empty() {
        cells.push(answer("reference", rules, &cells, 600_000).0);
    }
    assert!(cells.len() % 2 == 1 && cells.len() < 40, "{cells:?}");
}

#[test]
fn every_move_is_legal_where_little_is_left_to_search() {
    for (rows, cols, connect) in [(1, 12, 4), (9, 2, 5), (4, 4, 4), (5, 5, 5), (1, 64, 6)] {
        let (rules, mut cells) = (Rules::new(rows, cols, connect, false).unwrap(), Vec::new());
        while !board(rules, &cells).legal().is_empty() {
            let (cell, _) = answer("reference", rules, &cells, 20);
            assert!(board(rules, &cells).legal().contains(&cell), "{rules}: {cells:?}");
            cells.push(cell);
        }
    }
}

#[test]
fn a_move_from_the_book_is_proved_in_either_mirror_image() {
    for (moves, cols, outcome) in [
        ("", &[3][..], "win"),
        ("4", &[0, 1, 2, 3, 4, 5, 6], "loss"),
        ("1", &[3], "win"),
        ("7", &[3], "win"),
        ("3", &[2, 3, 4, 5], "draw"),
        ("5", &[1, 2, 3, 4], "draw"),
    ] {
        // No search could prove anything in this time.
        let (cell, info) = answer("reference", connect_four(), &dropped(moves), 1);
        assert!(cols.contains(&cell.col) && info["proved"] == outcome, "{moves}: {cell:?} {info}");
    }
    assert!(answer("reference:level=9", connect_four(), &[], 1).1["proved"].is_null());
    assert!(answer("reference", connect_four().with_exact(true), &[], 1).1["proved"].is_null());
}

#[test]
fn no_reply_to_a_move_of_the_book_leads_to_a_worse_entry() {
    let stones = |moves: &str| {
        let mut stones: Vec<_> =
            dropped(moves).into_iter().zip([0, 1].into_iter().cycle()).collect();
        stones.sort();
        stones
    };
    let worth = |word| ["loss", "draw", "win"].iter().position(|known| *known == word).unwrap();
    let known: HashMap<_, _> = entries(BOOK)
        .map(|(moves, word)| (stones(&moves[..moves.len() - 1]), worth(word)))
        .collect();
    let mut compared = 0;
    for (moves, word) in entries(BOOK) {
        for reply in ('1'..='7').filter(|&col| moves.matches(col).count() < 6) {
            if let Some(&later) = known.get(&stones(&format!("{moves}{reply}"))) {
                assert!(later >= worth(word), "{moves} {word}, and then {reply}");
                compared += 1;
            }
        }
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn the_solver_agrees_with_the_longest_lines_of_the_book() {
    let (solver, control) = (Solver::new(connect_four(), 16 << 20, 1).unwrap(), Control::default());
    for (moves, outcome) in entries(BOOK).rev().take(6) {
        let cells = dropped(moves);
        let (&cell, before) = cells.split_last().unwrap();
        let before = board(connect_four(), before);
        assert_eq!(word(solver.solve(&before, true, &control).outcome()), outcome, "{moves}");
        assert_eq!(word(solver.solve_move(&before, cell, true, &control).outcome()), outcome);
    }
}

#[cfg(feature = "tools")]
#[test]
fn the_books_maker_finds_one_of_its_lines_again() {
    let (moves, outcome) = entries(BOOK).next_back().unwrap();
    let (start, mut made) = (&moves[..moves.len() - 1], Vec::new());
    connectn_bots::tools::make_book(start, 0, &mut made).unwrap();
    let (again, same) = entries(str::from_utf8(&made).unwrap()).next().unwrap();
    assert_eq!((&again[..start.len()], again.len(), same), (start, moves.len(), outcome));
}
