//! `referee new`, and the tutorial.

use std::fs;

use crate::support::{TIERS, TestDir, project, says};

#[test]
fn a_starter_never_overwrites_a_file() {
    let dir = TestDir::new();
    dir.write("mine/Bot.PY", "precious").run("new mine").fails(2, &["Bot.PY exists already"]);
    assert_eq!((dir.list("mine").len(), dir.read("mine/Bot.PY")), (1, "precious".into()));
    dir.run("new other --lang cobol").fails(2, &["python, javascript, java, racket, c, rust"]);
    says(&dir.run("new random --lang RUST").ok().out, &["referee check ./random", "bot.rs"]);
    says(
        &dir.read("random/README.md"),
        &["`bot.rs`", "referee play .", "referee check .", "referee match ."],
    );
}

/// Code that prints `exact`, `players`, `opponent`, one cell, and the bank in hundreds of seconds.
fn telling(language: &str) -> &'static str {
    match language {
        "python" => {
            r#"    print('knows', int(board.exact), board.players, board.opponent, board.cells[0][1],
            round((board.total_time_left() - time_left()) / 100))"#
        }
        "javascript" => {
            r#"console.log('knows', +board.exact, board.players, board.opponent, board.cells[0][1],
            Math.round((board.totalTimeLeft() - timeLeft()) / 100));"#
        }
        "java" => {
            r#"System.out.printf("knows %d %d %d %d %.0f%n", board.exact ? 1 : 0, board.players,
            board.opponent, board.cells[0][1], (board.totalTimeLeft() - timeLeft.getAsDouble()) / 100);"#
        }
        "racket" => {
            r#"(printf "knows ~a ~a ~a ~a ~a\n" (if (board-exact? b) 1 0) (board-players b)
            (board-opponent b) (board-ref b 0 1) (round (/ (- (total-time-left) (time-left)) 100)))"#
        }
        "c" => {
            r#"printf("knows %d %d %d %d %.0f\n", board->exact, board->players, board->opponent,
            board->cells[0][1], (board->total_time_left() - time_left()) / 100);"#
        }
        _ => {
            r#"println!("knows {} {} {} {} {:.0}", board.exact as u8, board.players, board.opponent,
            board.cells[0][1], (board.total_time_left() - time_left()).as_secs_f64() / 100.0);"#
        }
    }
}

/// Player 2 forfeits at once, so the order of the moves does not tell whose a stone is.
fn assert_knows_a_game_of_four(dir: &TestDir) {
    let out = dir.puppet(&["turn:exit=1"]);
    let flags = "--size 5 --connect 4 --exact --time 60s --bank 700s --startup 60s --out r";
    let game = dir.json(&format!("play first {out} first 'my bot' {flags}"));
    assert_eq!(game["result"]["forfeited"], serde_json::json!([2]), "{game}");
    says(&dir.log("r", &game, 3), &["knows 1 4 1 3 7"]);
}

#[test]
#[ignore = "needs every language"]
fn every_starter_plays_whole_games_confined_and_may_print() {
    for (language, file, before, printing) in [
        ("python", "bot.py", "    return random", r#"    print('{"row":99,"col":99}', end='')"#),
        (
            "javascript",
            "bot.js",
            "  return board",
            r#"process.stdout.write('{"row":99,"col":99}');"#,
        ),
        (
            "java",
            "Bot.java",
            "        return board",
            r#"System.out.print("{\"row\":99,\"col\":99}");"#,
        ),
        ("racket", "bot.rkt", "  (list-ref", r#"(display "{\"row\":99,\"col\":99}")"#),
        ("c", "bot.c", "    return board", r#"printf("{\"row\":99,\"col\":99}");"#),
        ("rust", "bot.rs", "    let index", r#"print!("{{\"row\":99,\"col\":99}}");"#),
    ] {
        for (tier, game) in TIERS.into_iter().zip(["--size 12", "--game connect4"]) {
            let (dir, path) = (TestDir::without(tier), format!("my bot/{file}"));
            dir.run(&format!("new 'my bot' --lang {language}")).ok();
            let code = format!("{}\n{printing}\n{before}", telling(language));
            dir.write(&path, dir.read(&path).replacen(before, &code, 1));
            let flags = format!(
                "{game} --games 2 --strict --sandbox require --time 60s --startup 60s --out m"
            );
            let result = dir.json(&format!("match 'my bot' random {flags}"));
            for game in dir.games("m") {
                assert!(game["result"]["forfeited"].is_null(), "{language}: {result} {game}");
                let seat = usize::from(game["players"][0] == "random");
                says(
                    &dir.log("m", &game, seat),
                    &[r#"{"row":99"#, &format!("knows 0 2 {}", 2 - seat)],
                );
            }
            if tier == TIERS[0] {
                let astray = dir.json("play 'my bot' first --game chess --startup 60s");
                says(&astray["result"].to_string(), &["This bot plays Connect-N. For chess"]);
                assert_knows_a_game_of_four(&dir);
            }
        }
    }
}

/// Runs each `sh` block and writes each `python` block. A comment after a command says what it
/// must print.
#[test]
#[ignore = "needs Python"]
fn the_tutorial_leads_from_a_new_bot_to_beating_tactical() {
    let (dir, page) =
        (TestDir::new(), fs::read_to_string(project("docs/students/tutorial.md")).unwrap());
    let mut last = String::new();
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("python", source) => _ = dir.write("mybot/bot.py", source),
            ("sh", commands) => {
                for line in commands.lines() {
                    let (command, expected) = line.split_once(" # ").unwrap_or((line, ""));
                    let outcome = match command.strip_prefix("referee ") {
                        Some(arguments) => dir.run(arguments),
                        None => crate::support::Outcome::of(
                            dir.program("sh").args(["-c", command]).spawn().unwrap(),
                        ),
                    };
                    assert_eq!(
                        outcome.status,
                        Some(expected.starts_with("Failed").into()),
                        "{line}: {outcome:?}"
                    );
                    says(&outcome.out, &[expected]);
                    last += &outcome.out;
                }
            }
            _ => {}
        }
    }
    says(&last, &["mybot is stronger than tactical."]);
}
