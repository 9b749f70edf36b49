//! What the referee makes of a bot's lines.

use connectn_rules::protocol::{Line, is_ready};
use connectn_rules::{Game, Rules, connect};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A 3x4 board with one stone, at the bottom left.
fn game(gravity: bool) -> Game {
    let mut game = Game::new(Rules::Connect(connect::Rules::new(3, 4, 3, gravity).unwrap()));
    game.play(game.read_typed("2,0").unwrap()).unwrap();
    game
}

fn judge(line: &str, gravity: bool) -> String {
    match Line::judge(line, &game(gravity)) {
        Line::Move(reply) => game(false).notation(reply.played),
        Line::Refused(refusal) => refusal.reason.to_string(),
        Line::OtherPly => "other ply".into(),
        Line::Stray => "stray".into(),
    }
}

#[test]
fn lines_get_their_verdicts() {
    let table = [
        // The line; its verdict with free placement; with gravity.
        (r#"{"row":2,"col":1}"#, "2,1", "2,1"),
        (r#" {"col": 1.0, "row": "2", "extra": [1]} "#, "2,1", "2,1"),
        (r#"{"row":2e0,"col":"1.0","ply":"1"}"#, "2,1", "2,1"),
        (r#"{"row":2,"col":0,"col":1,"ply":null}"#, "2,1", "2,1"),
        (r#"{"col":0}"#, "bad-reply", "1,0"),
        (r#"{"row":0}"#, "bad-reply", "bad-reply"),
        (r#"{"row":0,"col":1}"#, "0,1", "illegal-move"),
        (r#"{"row":2,"col":0}"#, "illegal-move", "illegal-move"),
        (r#"{"row":3,"col":0}"#, "illegal-move", "illegal-move"),
        (r#"{"row":2,"col":-1}"#, "illegal-move", "illegal-move"),
        (r#"{"row":2,"col":257}"#, "illegal-move", "illegal-move"),
        (r#"{"row":2,"col":99999999999999999999999}"#, "illegal-move", "illegal-move"),
        (r#"{"row":2,"col":1e999}"#, "illegal-move", "illegal-move"),
        (r#"{"row":2,"col":1.5}"#, "bad-reply", "bad-reply"),
        (r#"{"row":2,"col":true}"#, "bad-reply", "bad-reply"),
        (r#"{"row":2,"col":"inf"}"#, "bad-reply", "bad-reply"),
        (r#"{"row":2,"col":[1]}"#, "bad-reply", "bad-reply"),
        (r#"{"row":null,"col":null}"#, "bad-reply", "bad-reply"),
        (r#"{"row":9,"col":9,"ply":0}"#, "other ply", "other ply"),
        (r#"{"depth":3}"#, "stray", "stray"),
        (r#"{'row': 2, 'col': 1}"#, "stray", "stray"),
        (r#"[2, 1]"#, "stray", "stray"),
        ("", "stray", "stray"),
    ];
    for (line, free, gravity) in table {
        assert_eq!([judge(line, false), judge(line, true)], [free, gravity], "{line}");
    }
}

#[test]
fn only_ready_true_is_ready() {
    assert!(is_ready(r#"{"name": "x", "ready": true}"#));
    assert!(!is_ready(r#"{"ready":false}"#) && !is_ready("ready"));
}

fn recorded_info(info: &str) -> Option<String> {
    match Line::judge(&format!(r#"{{"col":1,"info":{info}}}"#), &game(true)) {
        Line::Move(reply) => reply.info.map(|info| info.get().to_owned()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn info_is_kept_compact_and_cut_to_a_kibibyte() {
    assert_eq!(recorded_info(r#"{"depth": 7, "a": 1}"#).unwrap(), r#"{"depth":7,"a":1}"#);
    assert_eq!(recorded_info("null"), None);
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let long = |piece: &str| format!("\"{}\"", piece.repeat(3000));
    for info in [long("é"), long("\\\""), nested(126), nested(100_000), "1e999".into()] {
        let kept = recorded_info(&info).unwrap();
        assert!(kept.len() <= 1024);
        assert!(serde_json::from_str::<String>(&kept).unwrap().ends_with('…'));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn an_accepted_move_is_legal(row in -2..6i64, col in -2..6i64, gravity: bool) {
        let game = game(gravity);
        let line = serde_json::json!({"row": row, "col": col});
        let legal = game.position().legal().iter().any(|m| serde_json::json!(m) == line);
        prop_assert_eq!(matches!(Line::judge(&line.to_string(), &game), Line::Move(_)), legal);
    }
}
