//! The built-ins, the solver and analysis under exact rules, against a search of every move.

use std::collections::BTreeMap;
use std::time::Duration;

use connectn_bots::solver::{Control, Solver};
use connectn_bots::{Builtin, analyse, check, serve};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rules::connect::{Board, Cell, Rules};
use rules::protocol::Briefing;
use rules::{Game, Move, Seat};

/// The score of a win at once, which `reference` lowers by one for each ply.
const WIN: i64 = 100_000_000;

fn exact(rows: u64, cols: u64, connect: u64, gravity: bool) -> Rules {
    Rules::new(rows, cols, connect, gravity).unwrap().with_exact(true)
}

fn board(game: &Game) -> &Board {
    game.position().connect().unwrap()
}

/// An unfinished game with `empties` cells left or more, in which both sides have liked long runs.
fn crowded(rules: Rules, empties: usize, rng: &mut ChaCha8Rng) -> Game {
    let mut game = Game::new(rules::Rules::Connect(rules));
    while rules.cells() - game.moves().len() > empties {
        let (board, looks) = (board(&game), rng.random_range(1..=3));
        let mut quiet = board.legal();
        quiet.retain(|&cell| !board.completes_line(cell, board.mover()));
        let block = quiet.iter().find(|&&cell| board.completes_line(cell, board.mover().other()));
        let long = quiet.sample(rng, looks).max_by_key(|&&c| board.longest_run(c, board.mover()));
        let Some(&cell) = block.or(long) else { break };
        game.play(Move::Stone(cell)).unwrap();
    }
    game
}

/// Plain minimax, which only remembers the positions that it has seen.
#[derive(Default)]
struct Minimax(BTreeMap<Vec<Option<u8>>, (Board, i64)>);

impl Minimax {
    fn after(&mut self, board: &Board, cell: Cell) -> i64 {
        let value = match board.completes_line(cell, board.mover()) {
            true => WIN,
            false => -self.value(&board.after(cell)),
        };
        value - value.signum()
    }

    fn value(&mut self, board: &Board) -> i64 {
        let stones: Vec<_> =
            board.rules().all_cells().map(|cell| board.at(cell).map(u8::from)).collect();
        if let Some(&(_, value)) = self.0.get(&stones) {
            return value;
        }
        let value = board.legal().into_iter().map(|c| self.after(board, c)).max().unwrap_or(0);
        self.0.insert(stones, (board.clone(), value));
        value
    }
}

/// A waiting move or a spoilt line decides few positions, so every position in each tree is solved.
/// They share a table, so that a key which leaves out too much is caught too.
#[test]
fn the_solver_agrees_with_minimax_on_narrow_boards_where_a_stone_can_harm() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (rules, empties, games) in [
        (exact(1, 10, 3, false), 10, 1),
        (exact(1, 16, 3, false), 7, 20),
        (exact(2, 9, 3, false), 6, 40),
        (exact(3, 8, 4, false), 6, 20),
        (exact(1, 9, 3, true), 9, 1),
        (exact(2, 8, 3, true), 8, 40),
        (exact(4, 8, 3, true), 8, 100),
        (exact(6, 7, 4, true), 8, 100),
    ] {
        let (solver, mut minimax) = (Solver::new(rules, 0, 1).unwrap(), Minimax::default());
        let games = std::iter::repeat_with(|| crowded(rules, empties, &mut rng)).take(games);
        for game in games.filter(|game| game.moves().len() + empties == rules.cells()) {
            minimax.value(board(&game));
        }
        assert!(minimax.0.len() > 500, "{rules}");
        for (board, truth) in minimax.0.values().filter(|(board, _)| !board.legal().is_empty()) {
            let value = solver.solve(board, false, &Control::default()).exact().unwrap();
            let worth = i64::from(value.score.signum()) * (WIN - i64::from(value.plies));
            assert_eq!(worth, *truth, "{board:?}");
        }
    }
}

#[test]
fn the_solver_does_not_count_on_a_winning_cell_that_its_owner_must_spoil() {
    for drawing in ["....O ...OX ...XX X..XO XOOOX", "...... OOO.X. XXX.O. OXX.O. OXXXOO"] {
        let cells = drawing.chars().filter(|&cell| cell != ' ');
        let stones: Vec<_> = cells.map(|cell| "XO".find(cell).map(|at| Seat::BOTH[at])).collect();
        let rules = exact(5, stones.len() as u64 / 5, 4, true);
        let game = check::moves_to(rules, &stones).unwrap();
        let value =
            Solver::new(rules, 0, 1).unwrap().solve(board(&game), false, &Control::default());
        assert_eq!(value.exact().map(|value| (value.score > 0, value.plies)), Some((true, 11)));
        assert_eq!(Minimax::default().value(board(&game)), WIN - 11);
    }
}

/// A bot's move, and the score that it reports.
fn reply(bot: &str, game: &Game) -> (Cell, i64) {
    let (mut turn, mut reply) = (Vec::new(), Vec::new());
    Briefing::new(game.rules(), game.mover(), 60_000, 1).write_turn(&mut game.clone(), &mut turn);
    serve(&Builtin::parse(bot).unwrap().unwrap(), &turn[..], &mut reply).unwrap();
    let reply: serde_json::Value = serde_json::from_slice(&reply).unwrap();
    let [row, col] = ["row", "col"].map(|key| reply[key].as_u64().unwrap() as u8);
    (Cell { row, col }, reply["info"]["score"].as_i64().unwrap_or(0))
}

#[test]
fn the_bots_win_and_block_and_claim_only_wins_that_are_there() {
    let (mut rng, mut lures, mut claims) = (ChaCha8Rng::seed_from_u64(2), 0, 0);
    for _ in 0..1000 {
        let (rows, cols) = (rng.random_range(2..=7), rng.random_range(7..=10));
        let rules = exact(rows, cols, rng.random_range(3..=6), rng.random_bool(0.3));
        let game = crowded(rules, rng.random_range(4..=12), &mut rng);
        let (board, own) = (board(&game), game.mover());
        let those = |test: &dyn Fn(Cell) -> bool| -> Vec<_> {
            board.legal().into_iter().filter(|&cell| test(cell)).collect()
        };
        let [wins, blocks] = [own, own.other()].map(|s| those(&|c| board.completes_line(c, s)));
        let doubles = those(&|cell| board.after(cell).can_force(own, 2));
        let is_at_sight = !wins.is_empty() || !blocks.is_empty();
        let urgent = [wins, blocks, doubles].into_iter().find(|cells| !cells.is_empty());
        let (threats, (reference, score)) =
            (reply("threats", &game).0, reply("reference:level=9", &game));
        if let Some(urgent) = urgent {
            // Below its top level, `reference` now and then only wins or blocks, and has no score.
            let is_careless = score == 0 && !is_at_sight;
            assert!(urgent.contains(&reference) || is_careless, "{rules} {:?}", game.moves());
            assert!(urgent.contains(&threats), "{rules} {:?}", game.moves());
        }
        if WIN - score <= 7 {
            let plies = (WIN - score) as u32;
            assert!(board.after(reference).can_force(own, plies - 1), "{rules} {:?}", game.moves());
            claims += 1;
        }
        lures += those(&|cell| board.longest_run(cell, own) > rules.connect().into()).len().min(1);
    }
    assert!(lures > 100 && claims > 100, "{lures} {claims}");
}

#[test]
fn greedy_makes_its_longest_run_that_is_not_too_long() {
    let cols = [0, 6, 1, 13, 3, 15, 4, 17, 10, 19, 11, 8];
    let moves = cols.map(|col| Move::Stone(Cell { row: 0, col }));
    for (is_exact, right) in [(false, &[2][..]), (true, &[5, 9, 12])] {
        let rules = rules::Rules::Connect(exact(1, 20, 4, false).with_exact(is_exact));
        let played = reply("greedy", &Game::after(rules, moves).unwrap()).0;
        assert!(right.contains(&played.col), "{played}");
    }
}

#[test]
fn analysis_marks_every_move_that_minimax_finds_to_change_the_outcome() {
    let (mut rng, mut changes) = (ChaCha8Rng::seed_from_u64(3), 0);
    for _ in 0..40 {
        let rules = exact(3, 8, rng.random_range(3..=4), rng.random());
        let mut game = crowded(rules, 8, &mut rng);
        let (given, mut minimax, mut truths) = (game.moves().len(), Minimax::default(), Vec::new());
        while let Some(&cell) = board(&game).legal().choose(&mut rng) {
            let board = board(&game).clone();
            let outcomes = [minimax.value(&board), minimax.after(&board, cell)].map(i64::signum);
            game.play(Move::Stone(cell)).unwrap();
            truths.push((game.moves().len(), outcomes, board));
        }
        let marks = analyse(&game, given, Duration::from_secs(600), 1).unwrap().marks;
        for (number, [before, after], board) in truths {
            let Some(mark) = marks.iter().find(|mark| mark.number == number) else {
                assert_eq!(before, after, "{rules} {:?}", game.moves());
                continue;
            };
            let told = [mark.before, mark.after].map(|outcome| outcome.unwrap() as i64 - 1);
            assert_eq!(told, [before, after]);
            assert_eq!(minimax.after(&board, mark.better.cell().unwrap()).signum(), before);
            changes += usize::from(before != after);
        }
    }
    assert!(changes > 20, "{changes}");
}
