//! `--clock` and `--bank`.

use serde_json::{Value, json};

use crate::support::{TestDir, column, says};

/// A board on which `first` against `first` fills all twelve cells.
const LONG_DRAW: &str = "--rows 1 --cols 12 --connect 3";

/// The messages that the puppet in a seat has logged.
fn heard(dir: &TestDir, run: &str, record: &Value, seat: usize) -> Vec<Value> {
    dir.log(run, record, seat).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn times(record: &Value, seat: usize) -> Vec<f64> {
    let own = column(&record["moves"], "ms").into_iter().skip(seat).step_by(2);
    own.map(|ms| ms.as_f64().unwrap()).collect()
}

#[test]
fn a_bot_that_spends_its_time_ms_never_loses_and_is_told_what_is_left() {
    for (flags, total, increment, per_move) in [
        ("--clock 600ms", 600.0, 0.0, 0.0),
        ("--clock 0.3+50ms", 300.0, 50.0, 0.0),
        ("--time 50ms --bank 300ms", 300.0, 0.0, 50.0),
    ] {
        let dir = TestDir::new();
        let bot = dir.puppet(&["line:err=LINE", "turn:spend=time_ms", "turn:move"]);
        let record = dir.json(&format!("play {bot} first {LONG_DRAW} {flags} --margin 1s --out r"));
        assert_eq!(record["result"]["reason"], "full-board");
        let (messages, mut left) = (heard(&dir, "r", &record, 0), total);
        assert_eq!((messages.len(), messages[0].get("time_left_ms")), (8, None));
        for (turn, ms) in messages[1..].iter().zip(times(&record, 0)) {
            let [advised, limit] =
                ["time_ms", "time_left_ms"].map(|key| turn[key].as_f64().unwrap());
            assert!(
                (limit - (per_move + f64::max(left, 0.0))).abs() <= 1.0 && advised <= limit,
                "{flags}: {turn}"
            );
            left += increment - (ms - per_move).max(0.0);
        }
        dir.run("replay r --verify").prints(&["0 wrong"]);
    }
}

#[test]
fn a_bot_that_overdraws_loses_and_is_told_why() {
    for (flags, why) in [
        ("--clock 200ms", "all that it had left of 200 ms a game"),
        ("--clock 200ms+10ms", "all that it had left of 200 ms a game plus 10 ms a move"),
        ("--time 50ms --bank 200ms", "which is 50 ms for the move and the "),
    ] {
        let dir = TestDir::new();
        let bot = dir.puppet(&["turn2:spend=time_left_ms", "turn2:sleep=500", "turn2:move"]);
        let record = dir.json(&format!("play {bot} first {flags} --margin 250ms --out r"));
        assert_eq!(
            [&record["result"]["reason"], &record["result"]["winner"]],
            [&json!("timeout"), &json!(2)]
        );
        says(record["result"]["detail"].as_str().unwrap(), &["did not answer move 3 within", why]);
        dir.run("replay r --verify").prints(&["0 wrong"]);
    }
}

#[test]
fn a_bot_cannot_play_on_within_the_margin_once_its_clock_has_run_out() {
    let dir = TestDir::new();
    let bot = dir.puppet(&["turn:sleep=200", "turn:move"]);
    let record = dir.json(&format!("play {bot} first {LONG_DRAW} --clock 200ms --margin 700ms"));
    assert_eq!(
        [&record["result"]["reason"], &record["result"]["winner"]],
        [&json!("timeout"), &json!(2)]
    );
}

#[test]
fn a_bank_forgives_a_slow_first_move_once() {
    let dir = TestDir::new();
    let slow_start = ["turn1:sleep=1500", "turn1:move"];
    let play = |script: &[&str], bank: &str| {
        let flags = format!("{LONG_DRAW} --time 10ms --margin 400ms --bank {bank}");
        dir.json(&format!("play {} first {flags}", dir.puppet(script)))["result"]["reason"].take()
    };
    assert_eq!(play(&slow_start, "2s"), "full-board");
    assert_eq!(play(&slow_start, "0"), "timeout");
    assert_eq!(play(&["turn:sleep=1500", "turn:move"], "2s"), "timeout");
}

#[test]
fn verifying_adds_up_the_times_of_a_game() {
    let dir = TestDir::new();
    for (flags, each_ms, fault) in [
        ("--clock 10s", 1600.0, None),
        ("--clock 10s", 3000.0, Some("move 7 was charged 3000 ms, of 1025 ms allowed")),
        ("--clock 10s+2s", 3000.0, None),
        // The margin is given once in a game, and not again for each move.
        ("--clock 40ms", 20.0, Some("move 7 was charged 20 ms, of 5 ms allowed")),
        ("--time 1s --bank 10s", 2500.0, None),
        ("--time 1s --bank 10s", 3000.0, Some("move 11 was charged 3000 ms, of 1025 ms allowed")),
    ] {
        let mut record = dir.json(&format!("play first first {LONG_DRAW} {flags}"));
        record["moves"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|ply| ply["ms"] = each_ms.into());
        dir.write("game.json", record.to_string());
        match fault {
            Some(fault) => says(&dir.run("replay game.json --verify").faulted(), &[fault]),
            None => dir.run("replay game.json --verify").prints(&["0 wrong"]),
        }
    }
}

#[test]
fn a_game_must_have_the_clock_of_its_run() {
    let dir = TestDir::new();
    dir.run("play first first --clock 60s --out r").ok();
    dir.edit("r/games.jsonl", |log| log.replace(r#""increment_ms":0"#, r#""increment_ms":5"#));
    says(&dir.run("replay r --verify").faulted(), &["and the run has 60 s a game"]);
}

#[test]
fn taking_a_move_back_gives_the_bot_its_time_back() {
    let dir = TestDir::new();
    let bot = dir.puppet(&["line:err=LINE", "turn1:sleep=50", "turn1:move"]);
    let play = format!("play human {bot} --game tictactoe --clock 60s --out r --format json");
    let record = dir.run_typing(&play, "2,0\nundo\n2,0\n2,1\n2,2\n").json();
    let left = column(&heard(&dir, "r", &record, 1).into(), "time_left_ms");
    assert_eq!(left[1..3], [60_000, 60_000]);
}

#[test]
fn every_game_has_clocks_and_a_built_in_keeps_to_them() {
    let dir = TestDir::new();
    dir.heap("heap");
    for game in [
        "reference negamax --game connect4",
        "reference random --game chess",
        "first random --game heap",
    ] {
        let record = dir.json(&format!("play {game} --clock 1s+5ms --margin 2s"));
        assert_eq!(record["game_clock"], json!({ "total_ms": 1000, "increment_ms": 5 }));
        assert_eq!(record["result"].get("forfeited"), None, "{game}");
    }
    dir.run("replay").prints(&["1 s a game plus 5 ms a move", " ms of 1 s"]);
}

#[test]
fn a_tournament_has_its_clock_in_every_stage_and_a_quarter_of_it_in_lightning_pairs() {
    let dir = TestDir::basic();
    let clocks = |limits: &str, flags: &str| {
        let settings = format!("[game]\npreset = 'tictactoe'\n[limits]\n{limits}");
        dir.tournament(&settings, &[("a", "first"), ("b", "first")]);
        let out = dir.json(&format!("tournament t.toml --fresh {flags}"))["run"].take();
        let games =
            dir.games(out.as_str().unwrap()).into_iter().filter(|line| line["type"] == "game");
        let mut all: Vec<_> =
            games.map(|game| json!([game["time_ms"], game["game_clock"]])).collect();
        all.sort_by_key(|times| std::cmp::Reverse(times[0].as_u64()));
        all.dedup();
        Value::from(all)
    };
    let clock = |total: u32, increment: u32| json!([total, { "total_ms": total, "increment_ms": increment }]);
    let bank = |time: u32, bank: u32| json!([time, { "bank_ms": bank }]);
    assert_eq!(clocks("clock = '80s + 4s'", ""), json!([clock(80_000, 4000), clock(20_000, 1000)]));
    assert_eq!(clocks("time = 40\nbank = 8", ""), json!([bank(40_000, 8000), bank(10_000, 2000)]));
    assert_eq!(
        clocks("time = 40\nbank = 8", "--clock 80"),
        json!([clock(80_000, 0), clock(20_000, 0)])
    );
    assert_eq!(clocks("clock = 80", "--time 40"), json!([[40_000, null], [10_000, null]]));
    let staged = clocks("clock = 80\n[playoff]\ntime = 40", "");
    assert_eq!(staged, json!([clock(80_000, 0), [40_000, null], [10_000, null]]));
}

#[test]
fn a_dry_run_counts_the_whole_clock_and_the_bank_once_for_each_bot() {
    let dir = TestDir::basic();
    dir.tournament(
        "[game]\npreset = 'tictactoe'\n[playoff]\nsize = 0",
        &[("a", "first"), ("b", "first")],
    );
    for (flags, a_game) in
        [("--time 1s", 9.0), ("--clock 60s+1s", 127.0), ("--time 1s --bank 30s", 69.0)]
    {
        let forecast = dir
            .json(&format!("tournament t.toml --dry-run --jobs 1 --margin 0 --startup 1s {flags}"));
        assert_eq!(forecast["worst_seconds"].as_f64(), Some(2.0 * (2.0 + a_game)), "{flags}");
    }
}

#[test]
fn a_clock_beside_a_time_or_a_bank_is_refused() {
    let dir = TestDir::basic();
    dir.run("play first first --clock 1s --time 1s").fails(2, &["--clock", "--time"]);
    dir.run("play first first --clock 1s --bank 1s").fails(2, &["--clock", "--bank"]);
    dir.run("play first first --clock 0+1s").fails(2, &["leaves no time", "60s+1s"]);
    dir.tournament("[limits]\ntime = 1\nclock = 60", &[("a", "first"), ("b", "first")]);
    dir.run("tournament t.toml").fails(2, &["both `clock` and `time`", "t.toml:3"]);
}

#[test]
fn a_failed_check_is_repeated_under_the_same_clock() {
    let dir = TestDir::basic();
    let report = dir.run("check first --game connect4 --only win-across --clock 20s+1s").faulted();
    says(&report, &["20 s a game plus 1 s a move", "--clock 20000ms+1000ms"]);
}

#[test]
fn the_check_tries_a_bot_on_a_clock_that_is_nearly_spent() {
    let dir = TestDir::new();
    let bot = dir.puppet(&["turn:sleep=700", "turn:move"]);
    let report = dir.run(&format!("check {bot} --game connect4 --only time --clock 8s")).faulted();
    says(&report, &["all that it had left of"]);
}

#[test]
fn a_gomocup_engine_is_told_its_time_for_the_game() {
    let dir = TestDir::new();
    let script = ["line:err=LINE", "start:say=OK", "turn:say=ERROR no more"];
    let engine = dir.puppet(&script).replacen('"', "\"gomocup:", 1);
    for (run, flags, [turn, game]) in
        [("a", "--clock 100s+1s", [5948, 100_000]), ("b", "--time 1s --bank 9s", [1000, 50_000])]
    {
        let record = dir.json(&format!("play {engine} first {flags} --out {run}"));
        let info = format!("INFO timeout_turn {turn}\nINFO timeout_match {game}\n");
        says(&dir.log(run, &record, 0), &[&info, &format!("INFO time_left {game}\nBEGIN")]);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_kaggle_agent_has_the_bank_as_its_overage() {
    let dir = TestDir::new();
    dir.write("a.py", "def agent(obs, config):\n    print(obs.remainingOverageTime, config.actTimeout)\n    return 0\n");
    let record = dir.json("play kaggle:a.py first --game connect4 --time 20s --bank 60s --out r");
    assert!(dir.log("r", &record, 0).starts_with("60.0 20.0\n60.0 20.0\n"));
}
