//! The solver and `negamax`, against known values and against plain minimax.

use connectn_bots::solver::{self, Control, Outcome, Solver};
use connectn_bots::{Builtin, serve};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rules::connect::{Board, Cell, Rules};
use rules::protocol::Briefing;
use rules::{Game, Move};
use serde_json::Value;

fn rules(rows: u64, cols: u64, connect: u64, gravity: bool) -> Rules {
    Rules::new(rows, cols, connect, gravity).unwrap()
}

#[test]
fn solved_games_come_out_as_published() {
    let games = [
        (rules(3, 3, 3, true), Outcome::Draw, Some(9)),
        (rules(3, 4, 3, true), Outcome::Win, Some(9)),
        (rules(4, 5, 3, true), Outcome::Win, Some(9)),
        (rules(4, 4, 4, true), Outcome::Draw, Some(16)),
        (rules(4, 6, 4, true), Outcome::Loss, Some(24)),
        (rules(3, 3, 3, false), Outcome::Draw, Some(9)),
        (rules(4, 4, 4, false), Outcome::Draw, Some(16)),
        (rules(5, 5, 5, false), Outcome::Draw, Some(25)),
        (rules(3, 4, 3, false), Outcome::Win, None),
    ];
    for (rules, outcome, plies) in games {
        let solver = Solver::new(rules, 16 << 20, 2).unwrap();
        let value = solver.solve(&Board::new(rules), false, &Control::default()).exact().unwrap();
        assert_eq!(
            (value.outcome, value.plies),
            (outcome, plies.unwrap_or(value.plies)),
            "{rules}"
        );
    }
}

#[test]
fn reachable_positions_are_counted_as_published() {
    let count = |rules, depth| {
        solver::count(&Board::new(rules), depth, 1 << 30, &Control::default()).unwrap()
    };
    for (rules, total) in [
        (rules(3, 3, 3, true), 694),
        (rules(3, 4, 3, true), 7157),
        (rules(4, 5, 3, true), 613_459),
        (rules(4, 4, 4, true), 161_029),
        (rules(3, 3, 3, false), 5478),
    ] {
        assert_eq!(count(rules, usize::MAX).iter().sum::<u64>(), total, "{rules}");
    }
    assert_eq!(count(rules(6, 7, 4, true), 8), [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184_275]);
}

/// A game played on by `picks`, avoiding its end, until at most `empties` cells are left.
fn position(rules: Rules, empties: usize, picks: &[usize]) -> Option<(Board, Vec<Cell>)> {
    let (mut board, mut moves) = (Board::new(rules), Vec::new());
    while rules.cells() - moves.len() > empties {
        let mut quiet = board.legal();
        quiet.retain(|&cell| !board.after(cell).legal().is_empty());
        // Blocking is preferred, or nearly every position would be won at once.
        let block = quiet.iter().find(|&&cell| board.completes_line(cell, board.mover().other()));
        let cell = *block.or(quiet.get(picks[moves.len()] % quiet.len().max(1)))?;
        board = board.after(cell);
        moves.push(cell);
    }
    Some((board, moves))
}

/// The worth of `cell` by the classroom utility, looking `depth` plies ahead, and the positions seen.
fn minimax(
    board: &Board,
    cell: Cell,
    ply: i64,
    depth: usize,
    leaf: &dyn Fn(&Board) -> i64,
) -> (i64, u64) {
    let next = board.after(cell);
    if board.completes_line(cell, board.mover()) {
        return (10_000 * board.rules().cells() as i64 / (ply + 1), 1);
    }
    if next.legal().is_empty() || depth == 1 {
        return (if next.legal().is_empty() { 0 } else { -leaf(&next) }, 1);
    }
    let value = |reply| minimax(&next, reply, ply + 1, depth - 1, leaf);
    let replies: Vec<_> = next.legal().into_iter().map(value).collect();
    (
        -replies.iter().map(|reply| reply.0).max().unwrap(),
        1 + replies.iter().map(|reply| reply.1).sum::<u64>(),
    )
}

fn evaluate(eval: &str, board: &Board) -> i64 {
    let rules = board.rules();
    let worth = |seat| {
        let at = |row: i64, col: i64| {
            let inside =
                (0..rules.rows().into()).contains(&row) && (0..rules.cols().into()).contains(&col);
            inside.then(|| board.at(Cell { row: row as u8, col: col as u8 }))
        };
        let from = |(cell, (down, right)): (Cell, (i64, i64))| {
            let along =
                |n: i64| at(i64::from(cell.row) + n * down, i64::from(cell.col) + n * right);
            let line: Option<Vec<_>> = (0..rules.connect().into()).map(along).collect();
            let run = (0..).take_while(|&n| along(n) == Some(Some(seat))).count();
            let flanks = [along(-1), along(rules.connect().into())];
            match (eval, line) {
                ("runs", _) if rules.is_exact() && run > rules.connect().into() => 0,
                ("open", _) if rules.is_exact() && flanks.contains(&Some(Some(seat))) => 0,
                ("runs", _) if along(-1) != Some(Some(seat)) => [0, 0, 3, 10][run.min(3)],
                ("open", Some(line)) if !line.contains(&Some(seat.other())) => {
                    line.iter().flatten().count().pow(2) as i64
                }
                _ => 0,
            }
        };
        let directions = |cell| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|step| (cell, step));
        rules.all_cells().flat_map(directions).map(from).sum::<i64>()
    };
    worth(board.mover()) - worth(board.mover().other())
}

fn reply(bot: &str, rules: Rules, moves: &[Cell]) -> Value {
    let rules = rules::Rules::Connect(rules);
    let mut game = Game::after(rules, moves.iter().copied().map(Move::Stone)).unwrap();
    let (mut turn, mut reply) = (Vec::new(), Vec::new());
    Briefing::new(rules, game.mover(), 60_000, 1).write_turn(&mut game, &mut turn);
    serve(&Builtin::parse(bot).unwrap().unwrap(), &turn[..], &mut reply).unwrap();
    serde_json::from_slice(&reply).unwrap()
}

fn any_rules() -> impl Strategy<Value = Rules> {
    let any = (1..9u64, 1..10u64, 1..6u64, any::<bool>());
    let any = any.prop_map(|(rows, cols, connect, gravity)| {
        rules(rows, cols, connect.min(rows.max(cols)), gravity)
    });
    let any =
        prop_oneof![3 => any, 1 => Just(rules(6, 7, 4, true)), 1 => Just(rules(4, 4, 4, false))];
    (any, prop::bool::ANY).prop_map(|(rules, is_exact)| rules.with_exact(is_exact))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 600, ..ProptestConfig::default() })]

    #[test]
    fn the_solver_agrees_with_minimax(rules in any_rules(), picks in prop::collection::vec(0..1000usize, 72)) {
        let Some((board, moves)) = position(rules, if rules.gravity() { 10 } else { 7 }, &picks) else { return Ok(()) };
        let (solver, control) = (Solver::new(rules, 0, 1).unwrap(), Control::default());
        let utility = |value: solver::Value| {
            i64::from(value.score.signum()) * (10_000 * rules.cells() as i64 / (moves.len() as i64 + i64::from(value.plies)))
        };
        let truths: Vec<_> = board.legal().into_iter().map(|cell| (cell, minimax(&board, cell, moves.len() as i64, 99, &|_| 0).0)).collect();
        let truth = truths.iter().map(|&(_, truth)| truth).max().unwrap();
        let outcome = solver.solve(&board, true, &control).outcome();
        let value = solver.solve(&board, false, &control).exact().unwrap();
        prop_assert_eq!((utility(value), outcome), (truth, Some(value.outcome)));
        for (cell, own) in truths {
            prop_assert_eq!(solver.keeps(&board, cell, value.score, &control), Some(own == truth));
            prop_assert_eq!(utility(solver.solve_move(&board, cell, false, &control).exact().unwrap()), own);
        }
    }

    #[test]
    fn every_setting_of_negamax_agrees_with_minimax(
        rules in any_rules(),
        picks in prop::collection::vec(0..1000usize, 72),
        depth in 1..5usize,
        eval in prop::sample::select(&["outcome", "runs", "open"][..]),
    ) {
        let Some((board, moves)) = position(rules, if rules.gravity() { 12 } else { 7 }, &picks) else { return Ok(()) };
        let search = |cell| minimax(&board, cell, moves.len() as i64, depth, &|leaf| evaluate(eval, leaf));
        let truths: Vec<_> = board.legal().into_iter().map(|cell| (serde_json::json!([cell.row, cell.col]), search(cell))).collect();
        let truth = truths.iter().map(|(_, (score, _))| *score).max().unwrap();
        let best: Vec<_> = truths.iter().filter(|(_, (score, _))| *score == truth).map(|(cell, _)| cell).collect();
        for switches in 0..16 {
            let [prune, table, order, threads] = [0, 1, 2, 3].map(|bit| switches >> bit & 1);
            let [prune, table, order] = [prune, table, order].map(|switch| ["off", "on"][switch]);
            let bot = format!("negamax:depth={depth},eval={eval},prune={prune},table={table},order={order},threads={}", 1 + 2 * threads);
            let reply = reply(&bot, rules, &moves);
            let played = serde_json::json!([reply["row"], reply["col"]]);
            prop_assert_eq!(&reply["info"]["score"], truth, "{}", bot);
            prop_assert!(if order == "on" { best.contains(&&played) } else { *best[0] == played }, "{}", bot);
            if prune == "off" && table == "off" {
                prop_assert_eq!(&reply["info"]["nodes"], 1 + truths.iter().map(|(_, (_, nodes))| nodes).sum::<u64>());
                prop_assert_eq!([&reply["info"]["prunings"], &reply["info"]["table_size"]], [0, 0]);
            }
        }
    }
}

fn columns(rules: Rules, columns: &[u8]) -> Vec<Cell> {
    let mut board = Board::new(rules);
    let drop = |&col: &u8| {
        let cell = board.legal().into_iter().find(|cell| cell.col == col).unwrap();
        board = board.after(cell);
        cell
    };
    columns.iter().map(drop).collect()
}

#[test]
fn the_classroom_example_is_worth_20000() {
    let rules = rules(6, 7, 4, true);
    let moves = columns(rules, &[0, 3, 0, 4, 0, 0, 5, 4, 1, 5, 4, 5, 1, 6, 1, 1, 3, 6]);
    let reply = reply("negamax:depth=5,order=off", rules, &moves);
    assert_eq!([&reply["info"]["score"], &reply["info"]["depth"], &reply["col"]], [20_000, 5, 2]);
}

#[test]
fn the_simple_bots_keep_their_rules() {
    let rules = rules(6, 7, 4, true);
    let cases: [(&str, &[u8], &[u8], &str); 7] = [
        ("greedy", &[6, 0, 6, 0, 3, 0], &[6], "makes its run, and does not block"),
        ("threats", &[6, 0, 6, 0, 6, 0], &[6], "wins before it blocks"),
        ("threats", &[6, 0, 6, 0, 3, 0], &[0], "blocks"),
        ("threats", &[2, 2, 3, 3], &[1, 4], "makes a double threat"),
        ("threats", &[2, 2, 3], &[1, 4], "stops a double threat"),
        (
            "threats",
            &[0, 0, 1, 1, 6, 2, 6, 2],
            &[0, 1, 2, 4, 5, 6],
            "does not play under a winning cell",
        ),
        ("negamax", &[2, 2, 3, 3], &[1, 4], "deepens until it sees the win"),
    ];
    for (bot, moves, right, why) in cases {
        let played = reply(bot, rules, &columns(rules, moves))["col"].as_u64().unwrap();
        assert!(right.contains(&(played as u8)), "{bot} {why}, but played {played}");
    }
}

#[test]
fn a_search_that_is_out_of_time_looks_at_no_position() {
    for rules in [rules(6, 7, 4, true), rules(64, 64, 2, false)] {
        let (solver, board) = (Solver::new(rules, 0, 2).unwrap(), Board::new(rules));
        let control = Control::until(Some(std::time::Instant::now()));
        assert_eq!(solver.solve(&board, false, &control).outcome(), None);
        assert_eq!(solver.keeps(&board, board.legal()[0], 0, &control), None);
        assert!(control.is_stopped() && control.positions() == 0);
    }
}
