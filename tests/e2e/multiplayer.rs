//! Connect-N for three or four.

use serde_json::{Value, json};

use crate::support::{TestDir, column, says};

#[test]
fn two_people_and_a_bot_finish_a_game_that_verifies_and_replays() {
    let dir = TestDir::new();
    let play = "play human human first --game connect4 --connect 3 --out r";
    let shown = dir.run_typing(play, "6\n5\n6\nundo\n4\n5\n4\n5\n").ok().out;
    let board = " 3  .  .  .  .  . (O) .\n 4  #  .  .  .  X [O] .\n 5  #  .  .  .  X [O] X\n";
    let heading =
        "X human against O human-2 against # first: connect 3 on 6x7 with gravity for 3 players";
    for text in [shown, dir.run("replay r g").ok().out] {
        says(&text, &[heading, board, "O human-2 wins with a line after 8 moves."]);
    }
    let record = &dir.games("r")[0];
    assert_eq!((&record["rules"]["players"], &record["result"]["winner"]), (&json!(3), &json!(2)));
    assert_eq!(column(&record["moves"], "seat"), [1, 2, 3, 1, 2, 3, 1, 2]);
    dir.run("replay r --verify").prints(&["1 game judged again, 0 wrong"]);
}

#[test]
fn a_player_who_forfeits_is_out_and_its_stones_stay() {
    let dir = TestDir::new();
    let crashes = dir.puppet(&["turn2:err=oops", "turn2:exit=1"]);
    let listens = dir.puppet(&["line:err=LINE"]);
    let record = dir.json(&format!(
        "play first {crashes} first {listens} --rows 1 --cols 9 --connect 3 --out r"
    ));
    assert_eq!(column(&record["moves"], "seat"), [1, 2, 3, 4, 1, 3, 4, 1, 3]);
    assert_eq!(
        record["result"],
        json!({ "winner": null, "reason": "full-board", "forfeited": [2] })
    );
    let out = &record["out"][0];
    assert_eq!(json!([out["seat"], out["ply"], out["reason"]]), json!([2, 5, "crash"]));
    says(out["detail"].as_str().unwrap(), &["answering move 6", "oops"]);
    let log = dir.log("r", &record, 3);
    let turn: Value = serde_json::from_str(log.lines().nth(2).unwrap()).unwrap();
    assert_eq!(json!([turn["you"], turn["rules"]["players"], turn["out"]]), json!([4, 4, [2]]));
    assert_eq!(turn["board"], json!([[1, 2, 3, 4, 1, 3, 0, 0, 0]]));
    dir.run("replay r --logs")
        .prints(&["O puppet is out (crash).\n  6. # first-2", "puppet printed:\noops"]);
    dir.run("replay r --verify").prints(&["0 wrong"]);
    assert!(dir.is_tidy());
}

#[test]
fn the_last_player_left_wins_whenever_the_others_forfeit() {
    let dir = TestDir::new();
    let [dead, illegal] =
        [dir.puppet(&["launch:exit=1"]), dir.puppet(&[r#"turn:say={"row":99,"col":0}"#])];
    for (players, winner, forfeited, headline) in [
        (
            format!("{dead} {illegal} first"),
            json!(3),
            json!([1, 2]),
            "# first wins as the last player left.",
        ),
        (
            format!("{illegal} first {dead} {dead}"),
            json!(2),
            json!([1, 3, 4]),
            "O first wins as the last",
        ),
        (
            format!("{dead} {dead} {dead}"),
            json!(null),
            json!([1, 2, 3]),
            "Everyone forfeits (no-start).",
        ),
    ] {
        let result = dir.json(&format!("play {players}"))["result"].take();
        assert_eq!([&result["winner"], &result["forfeited"]], [&winner, &forfeited]);
        dir.run("replay").prints(&[headline]);
        dir.run("replay --verify").prints(&["0 wrong"]);
    }
}

#[test]
fn a_move_from_before_a_forfeit_is_not_taken_back() {
    let dir = TestDir::new();
    let play = format!("play human {} first --game connect4", dir.puppet(&["turn:exit=1"]));
    dir.run_typing(&play, "3\nundo\nquit\n").prints(&["is out (crash)", "cannot be taken back"]);
}

#[test]
fn the_built_ins_win_and_else_block_whoever_moves_sooner() {
    let dir = TestDir::basic();
    for bot in ["tactical", "threats"] {
        for (moves, best) in [("0 2 4 0 2 4", 0), ("0 2 4 6 2 4", 2), ("0 2 4 6 6 4", 4)] {
            let play =
                format!("play {bot} first first --game connect4 --connect 3 --moves '{moves}'");
            assert_eq!(dir.json(&play)["moves"][6]["col"], best, "{bot} after {moves}");
        }
    }
    for seed in 0..4 {
        dir.run(&format!(
            "play greedy random threats tactical --exact --connect 4 --opening 5 --seed {seed}"
        ))
        .ok();
        dir.run("replay --verify").prints(&["0 wrong"]);
    }
}

#[test]
fn a_record_that_has_been_tampered_with_is_found_out() {
    let dir = TestDir::new();
    let record = dir.json(&format!(
        "play first {} first --rows 1 --cols 7 --connect 3",
        dir.puppet(&["turn2:exit=1"])
    ));
    for (place, value, status, phrase) in [
        ("/moves/2/seat", json!(1), 1, "move 3 was player 3's to make"),
        ("/out/0/seat", json!(3), 1, "player 3 cannot have forfeited"),
        ("/out/0/ply", json!(99), 1, "player 2 cannot have forfeited"),
        ("/result/winner", json!(3), 1, "the moves end in a draw"),
        ("/result/forfeited", json!([]), 1, "`forfeited` does not go"),
        ("/result/winner", json!(4), 2, "has no seat 4"),
        ("/moves/2/seat", json!(4), 2, "moves[2]"),
        ("/players", json!(["a", "b"]), 2, "`players` has 2 items"),
        ("/rules/players", json!(5), 2, "2 to 4 players"),
    ] {
        let mut wrong = record.clone();
        *wrong.pointer_mut(place).unwrap() = value;
        let outcome = dir.write("game.json", wrong.to_string()).run("replay game.json --verify");
        assert_eq!(outcome.status, Some(status), "{place}");
        says(&(outcome.out + &outcome.err), &[phrase]);
    }
}

#[test]
fn what_is_only_for_two_says_so() {
    let dir = TestDir::basic();
    dir.run("play first first first --out r").ok();
    dir.tournament("[game]\nplayers = 3", &[("a", "first"), ("b", "first")]);
    for (command, phrase) in [
        ("match first first first", "a match is between two bots"),
        ("tournament t.toml", "are for two players"),
        ("solve --players 3", "are for two players"),
        ("standings r", "standings are for games of two"),
        ("report r --out site", "standings are for games of two"),
        ("replay r --analyse", "there is no analysis"),
        ("play first first reference", "a search needs a game of two"),
        ("play first first first --game chess", "chess is for two players"),
        ("play first first first first first", "2 to 4 players, not 5"),
    ] {
        dir.run(command).fails(2, &[phrase]);
    }
    dir.run("report r g --out game.html").prints(&["game.html"]);
}
