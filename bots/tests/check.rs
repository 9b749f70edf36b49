//! The generated questions are sound, and catch every bot that has a blind spot.

use connectn_bots::check::{self, Question};
use proptest::prelude::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rules::connect::{Board, Cell};
use rules::{Game, Move, Origin, Rules, Seat};

const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

fn rules(rows: u64, cols: u64, connect: u64, gravity: bool) -> Rules {
    Rules::Connect(rules::connect::Rules::new(rows, cols, connect, gravity).unwrap())
}

fn exact(rules: Rules) -> Rules {
    Rules::Connect(rules.connect().unwrap().with_exact(true))
}

fn board(game: &Game) -> Board {
    let board = game.position().connect().unwrap();
    board.clone()
}

/// The questions of one seed on: mixed boards, Connect Four, and one board with free placement.
struct Suites(u64, [Vec<Question>; 3]);

fn judge_every_bot_at(seed: u64) {
    let mixed = [(9, 9, 5), (9, 9, 4), (7, 7, 5), (12, 12, 5), (6, 10, 4), (10, 6, 5), (9, 9, 6)];
    let mixed = mixed.map(|(rows, cols, connect)| rules(rows, cols, connect, false));
    let kinds = [&mixed[..], &[rules(6, 7, 4, true)], &[rules(9, 9, 5, false)]];
    let suites = Suites(seed, kinds.map(|games| check::questions(games, seed)));
    a_bot_that_wins_and_blocks_passes(&suites);
    every_blind_spot_in_wins_or_in_blocks_is_caught(&suites);
    faults_of_judgement_and_of_size_are_caught(&suites);
}

#[test]
fn a_sound_bot_passes_and_every_flawed_one_is_caught() {
    judge_every_bot_at(0);
}

#[test]
#[ignore = "slow"]
fn a_sound_bot_passes_and_every_flawed_one_is_caught_at_every_seed() {
    (1..20).for_each(judge_every_bot_at);
}

/// A line that a stone would complete, as a bot that wins and blocks sees it.
struct Sight<'a> {
    board: &'a Board,
    cell: Cell,
    is_own: bool,
    direction: usize,
    /// The stones before the cell and after it.
    runs: (i32, i32),
    /// Its first and last cells.
    ends: [(i32, i32); 2],
}

impl Sight<'_> {
    fn last(&self) -> (i32, i32) {
        (i32::from(self.board.rules().rows()) - 1, i32::from(self.board.rules().cols()) - 1)
    }
}

/// The cells that a bot with this eye takes for wins of its own, and for the opponent's.
fn seen(board: &Board, sees: &dyn Fn(&Sight<'_>) -> bool) -> [Vec<Cell>; 2] {
    let rules = board.rules();
    [board.mover(), board.mover().other()].map(|seat| {
        let completes = |&cell: &Cell| {
            DIRECTIONS.iter().enumerate().any(|(direction, (down, right))| {
                let at = |count: i32| {
                    (i32::from(cell.row) + down * count, i32::from(cell.col) + right * count)
                };
                let is_own = |(row, col): (i32, i32)| {
                    (0..rules.rows().into()).contains(&row)
                        && (0..rules.cols().into()).contains(&col)
                        && board.at(Cell { row: row as u8, col: col as u8 }) == Some(seat)
                };
                let run =
                    |sign: i32| (1..).take_while(|count| is_own(at(sign * count))).count() as i32;
                let runs = (run(-1), run(1));
                let ends = [at(-runs.0), at(runs.1)];
                let (length, wanted) = (runs.0 + runs.1 + 1, rules.connect().into());
                (length == wanted || (length > wanted && !rules.is_exact()))
                    && sees(&Sight {
                        board,
                        cell,
                        is_own: seat == board.mover(),
                        direction,
                        runs,
                        ends,
                    })
            })
        };
        board.legal().into_iter().filter(completes).collect()
    })
}

/// Whether a bot fails a required question. Where it has no `choice`, it plays at random.
fn fails(questions: &[Question], choice: impl Fn(&Board) -> Option<Cell>) -> bool {
    let mut rng = ChaCha8Rng::seed_from_u64(questions.len() as u64);
    questions.iter().filter(|question| question.topic.is_required).any(|question| {
        let board = board(&question.game());
        let cell = choice(&board).unwrap_or_else(|| *board.legal().choose(&mut rng).unwrap());
        !question.accepted.contains(&Move::Stone(cell))
    })
}

impl Suites {
    #[track_caller]
    fn catch(&self, what: &str, kinds: &[usize], choice: impl Fn(&Board) -> Option<Cell>) {
        for &kind in kinds {
            assert!(fails(&self.1[kind], &choice), "`{what}` passed {kind} at seed {}", self.0);
        }
    }
}

fn with_eye(sees: impl Fn(&Sight<'_>) -> bool) -> impl Fn(&Board) -> Option<Cell> {
    move |board| seen(board, &sees).concat().first().copied()
}

fn a_bot_that_wins_and_blocks_passes(suites: &Suites) {
    for suite in &suites.1 {
        assert!(!fails(suite, with_eye(|_| true)));
        assert!(!fails(suite, |board| seen(board, &|_| true)
            .into_iter()
            .find_map(|mut cells| cells.pop())));
    }
}

fn every_blind_spot_in_wins_or_in_blocks_is_caught(suites: &Suites) {
    type Spot = (&'static str, fn(&Sight<'_>) -> bool);
    let spots: [Spot; 17] = [
        ("across", |s| s.direction == 0),
        ("down", |s| s.direction == 1),
        ("diagonal", |s| s.direction == 2),
        ("antidiagonal", |s| s.direction == 3),
        ("inside", |s| s.runs.0 > 0 && s.runs.1 > 0),
        ("first end", |s| s.runs.0 == 0),
        ("last end", |s| s.runs.1 == 0),
        ("top row", |s| s.ends.iter().any(|end| end.0 == 0)),
        ("bottom row", |s| s.ends.iter().any(|end| end.0 == s.last().0)),
        ("left column", |s| s.ends.iter().any(|end| end.1 == 0)),
        ("right column", |s| s.ends.iter().any(|end| end.1 == s.last().1)),
        ("corner", |s| {
            [0, s.last().0].contains(&s.cell.row.into())
                && [0, s.last().1].contains(&s.cell.col.into())
        }),
        ("first seat", |s| s.board.mover() == Seat::First),
        ("second seat", |s| s.board.mover() == Seat::Second),
        ("overline", |s| s.runs.0 + s.runs.1 >= s.board.rules().connect().into()),
        ("early", |s| {
            s.board.rules().all_cells().filter(|&c| s.board.at(c).is_some()).count() < 14
        }),
        ("late", |s| {
            let rules = s.board.rules();
            4 * rules.all_cells().filter(|&c| s.board.at(c).is_none()).count() < rules.cells()
        }),
    ];
    for (what, is_blind) in spots {
        for is_own in [true, false] {
            let eye = with_eye(|sight| sight.is_own != is_own || !is_blind(sight));
            suites.catch(&format!("{what}, own {is_own}"), &[0, 1, 2], eye);
        }
    }
}

fn faults_of_judgement_and_of_size_are_caught(suites: &Suites) {
    let all = |board: &Board| seen(board, &|_| true);
    suites.catch("blocks first", &[0, 1, 2], |b| all(b).into_iter().rev().flatten().next());
    suites.catch("takes the first found", &[0, 1, 2], |b| all(b).concat().into_iter().min());
    suites.catch("gives up", &[0, 1, 2], |board| {
        let [wins, threats] = all(board);
        wins.first().or(threats.first().filter(|_| threats.len() == 1)).copied()
    });
    suites.catch("9x9", &[0], with_eye(|s| s.ends.iter().all(|end| end.0 < 9 && end.1 < 9)));
    suites.catch("five", &[0], with_eye(|s| s.runs.0 + s.runs.1 >= 4));
    suites.catch("square", &[0], with_eye(|s| s.ends.iter().all(|end| end.1 <= s.last().0)));
    suites.catch("negative indices", &[0, 1, 2], |board| {
        let cols = board.rules().cols();
        let wraps = |&Cell { row, col }: &Cell| {
            let is_own = |col: &u8| board.at(Cell { row, col: *col }) == Some(board.mover());
            let left = (0..col).rev().chain((col + 1..cols).rev()).take_while(is_own).count();
            left + (col + 1..cols).take_while(is_own).count() + 1 >= board.rules().connect().into()
        };
        board.legal().into_iter().find(wraps).or_else(|| all(board).concat().first().copied())
    });
}

#[test]
fn a_bot_that_misjudges_a_line_that_is_too_long_fails_only_that_check() {
    let runs = |board: &Board, is_win: &dyn Fn([usize; 4], usize) -> bool| {
        [board.mover(), board.mover().other()].into_iter().find_map(|seat| {
            let wins =
                |&cell: &Cell| is_win(board.runs(cell, seat), board.rules().connect().into());
            board.legal().into_iter().find(wins)
        })
    };
    let takes_longer = |board: &Board| runs(board, &|runs, n| runs.iter().any(|&run| run >= n));
    let sees_longest = |board: &Board| runs(board, &|runs, n| runs.into_iter().max() == Some(n));
    for (seed, game) in
        (0..).zip([rules(15, 15, 5, false), rules(9, 9, 4, false), rules(6, 7, 4, true)])
    {
        let questions = check::questions(&[exact(game)], seed);
        assert!(!fails(&questions, with_eye(|_| true)));
        let (overlines, rest): (Vec<_>, Vec<_>) =
            questions.into_iter().partition(|question| question.topic.name == "overlines");
        assert!(fails(&overlines, takes_longer) && !fails(&rest, takes_longer), "{game}");
        assert!(fails(&overlines, sees_longest) && !fails(&rest, sees_longest), "{game}");
        let headings = rest.iter().chain(&overlines).flat_map(|question| &question.traits);
        assert!(
            headings.into_iter().all(|(heading, _)| !check::remedy(heading).contains("accept"))
        );
        for direction in 0..4 {
            assert!(fails(&rest, with_eye(|sight| sight.direction != direction)), "{game}");
        }
    }
}

/// Whether `attacker` wins within `plies`, by trying every move.
fn forces(board: &Board, attacker: Seat, plies: u32) -> bool {
    if !board.winning_cells().is_empty() {
        return board.mover() != attacker;
    }
    let legal = board.legal();
    let mut after = legal.iter().map(|&cell| forces(&board.after(cell), attacker, plies - 1));
    plies > 0
        && !legal.is_empty()
        && if board.mover() == attacker { after.any(|won| won) } else { after.all(|won| won) }
}

#[test]
fn advisory_answers_are_those_of_a_search_of_every_move() {
    let free = check::questions(&[rules(4, 5, 4, false)], 1);
    let mut seen = Vec::new();
    let dropped = (0..4).flat_map(|seed| check::questions(&[rules(6, 7, 4, true)], seed));
    let exact = [rules(6, 7, 4, true), rules(2, 8, 3, false), rules(3, 6, 4, false)].map(exact);
    let exact = exact.into_iter().flat_map(|game| check::questions(&[game], 2));
    for question in dropped.chain(free).chain(exact).filter(|q| !q.topic.is_required) {
        let board = board(&question.game());
        let (own, other) = (board.mover(), board.mover().other());
        let is_right = |&cell: &Cell| match question.topic.name {
            "not-under-a-win" => !forces(&board.after(cell), other, 1),
            "stop-double-threat" => !forces(&board.after(cell), other, 3),
            "make-double-threat" => forces(&board.after(cell), own, 2),
            _ => forces(&board.after(cell), own, 4),
        };
        let right: Vec<_> = board.legal().into_iter().filter(is_right).map(Move::Stone).collect();
        assert_eq!(question.accepted, right, "{question:?}");
        seen.push(question.topic.name);
    }
    seen.sort_unstable();
    seen.dedup();
    assert_eq!(seen.len(), 4);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: proptest::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_board_gets_sound_questions(rows in 1..8u64, cols in 1..8u64, line in 0..7u64, gravity: bool, seed: u64) {
        let questions = check::questions(&[rules(rows, cols, 1 + line % rows.max(cols), gravity)], seed);
        prop_assert!(!fails(&questions, with_eye(|_| true)));
        prop_assert!(questions.iter().all(|q| q.game().ending().is_none() && !q.accepted.is_empty()));
    }

    #[test]
    fn any_board_gets_sound_questions_under_exact_rules(rows in 1..8u64, cols in 1..8u64, line in 0..5u64, gravity: bool, seed: u64) {
        let questions = check::questions(&[exact(rules(rows, cols, 1 + line % rows.max(cols), gravity))], seed);
        prop_assert!(!fails(&questions, with_eye(|_| true)));
        prop_assert!(questions.iter().all(|q| q.game().ending().is_none() && !q.accepted.is_empty()));
    }

    #[test]
    fn a_drawn_board_with_lines_that_are_too_long_is_reached_again(plies in 30..48usize, gravity: bool, seed: u64) {
        let (mut drawn, mut rng) = (board(&Game::new(exact(rules(5, 10, 4, gravity)))), ChaCha8Rng::seed_from_u64(seed));
        for _ in 0..plies {
            let mut quiet = drawn.legal();
            quiet.retain(|&cell| !drawn.completes_line(cell, drawn.mover()));
            let Some(&cell) = quiet.iter().find(|&&cell| drawn.longest_run(cell, drawn.mover()) > 4).or(quiet.choose(&mut rng)) else { break };
            drawn = drawn.after(cell);
        }
        let stones = |board: &Board| board.rules().all_cells().map(|cell| board.at(cell)).collect::<Vec<_>>();
        let reached = check::moves_to(drawn.rules(), &stones(&drawn)).unwrap();
        prop_assert_eq!(stones(&board(&reached)), stones(&drawn));
    }

    #[test]
    fn a_drawn_board_is_reached_again(plies in 0..40usize, gravity: bool, seed: u64) {
        let (game, mut rng) = (rules(6, 7, 5, gravity), ChaCha8Rng::seed_from_u64(seed));
        let drawn = board(&Game::after(game, Origin::from(game).opening(plies, rng.random())).unwrap());
        let stones = |board: &Board| board.rules().all_cells().map(|cell| board.at(cell)).collect::<Vec<_>>();
        let reached = check::moves_to(drawn.rules(), &stones(&drawn)).unwrap();
        prop_assert_eq!(stones(&board(&reached)), stones(&drawn));
    }
}
