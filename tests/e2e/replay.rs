//! `referee replay`, when its output is piped.

use serde_json::{Value, json};

use crate::support::{TestDir, column, says};

fn played() -> TestDir {
    let dir = TestDir::basic();
    let crasher = dir.puppet(&["turn2:err=boom", "turn2:exit=1"]);
    let bots = [("Zoë", "first"), ("bob", "tactical"), ("crasher", &crasher)];
    dir.tournament("seed = 2\n[limits]\ntime = 60\n[playoff]\nsize = 2", &bots);
    dir.run("tournament t.toml").ok();
    dir
}

#[test]
fn games_are_listed_and_filtered() {
    let dir = played();
    let count =
        |filter: &str| dir.json(&format!("replay runs/t {filter}")).as_array().unwrap().len();
    assert_eq!(count(""), dir.games("runs/t").len());
    assert_eq!(count("--stage qualifier"), 6);
    assert_eq!(count("--forfeits"), 4);
    assert_eq!(count("--reason crash --bot zoe\u{308}"), 2);
    assert_eq!(count("--bot bob --bot crasher"), 2);
    assert_eq!(count("--reason timeout"), 0);
    assert_eq!(dir.run("replay --forfeits --format csv").ok().out.lines().count(), 5);
    dir.run("replay runs/t --bot bobb").fails(2, &["did you mean `bob`"]);
}

#[test]
fn one_game_is_chosen_by_the_start_of_its_id() {
    let dir = played();
    let id = column(&dir.json("replay runs/t --forfeits"), "id")[0].as_str().unwrap().to_owned();
    let shown = dir.run(&format!("replay runs/t {} --logs", &id[..7])).ok().out;
    says(&shown, &[&id, "wins by forfeit (crash)", "crasher printed:\nboom", "printed nothing"]);
    let early = dir.run(&format!("replay runs/t {id} --ply 1")).ok().out;
    assert!(early.contains("(X)") && early.contains("After 1 of") && !early.contains("  2. "));
    dir.run("replay runs/t q").fails(2, &["6 games fit"]);
    dir.run("replay runs/t zz").fails(2, &["no game `zz`"]);
    dir.run(&format!("replay runs/t {id} --ply 99")).fails(2, &["--ply from 0"]);
}

#[test]
fn alone_it_shows_the_latest_game() {
    let dir = TestDir::basic();
    dir.run("replay").fails(2, &["no game", "referee play"]);
    dir.run("match first first --time 60s").ok();
    let record = dir.json("play random first --time 60s");
    assert_eq!(dir.json("replay"), record);
}

#[test]
fn verifying_finds_each_kind_of_wrong_record() {
    let dir = TestDir::basic();
    dir.run("play first first --game tictactoe --time 60s --out r").ok();
    dir.run("replay r --verify").prints(&["1 game judged again, 0 wrong"]);
    let honest = dir.games("r").remove(0);
    let tamperings: [(&str, Value, &str); 9] = [
        ("/result/winner", json!(2), "a win for player 1"),
        ("/result", json!({"winner": 1, "reason": "crash", "forfeited": [2]}), "the moves end in"),
        ("/result", json!({"winner": 1, "reason": "line", "forfeited": [2]}), "`forfeited`"),
        ("/moves/1/col", json!(0), "move 2 is illegal"),
        ("/moves/6/col", json!(1), "unfinished"),
        ("/moves/2/ms", json!(70000), "move 3 was charged"),
        ("/players/0", json!("other"), "the id"),
        ("/seeds/0", json!(0), "seeds"),
        ("/versions/1", json!("0"), "not an entrant"),
    ];
    for (pointer, value, phrase) in tamperings {
        let mut record = honest.clone();
        *record.pointer_mut(pointer).unwrap() = value;
        let verified = dir.write("r/games.jsonl", format!("{record}\n")).run("replay r --verify");
        assert_eq!(verified.status, Some(1), "{pointer}");
        says(&verified.out, &["games.jsonl:1", phrase]);
    }
}

#[test]
fn every_game_of_a_real_run_verifies() {
    let dir = played();
    let verified = dir.json("replay runs/t --verify");
    assert_eq!(verified, json!({"passed": true, "games": dir.games("runs/t").len(), "faults": []}));
}

#[test]
fn analysis_marks_each_kind_of_mistake_with_the_better_move() {
    let dir = TestDir::basic();
    let typed = "1,1\n0,1\n0,0\n1,0\n0,2\n2,0\n2,2\n";
    dir.run_typing("play human human --game tictactoe", typed).ok();
    let shown = dir.run("replay --analyse --budget 100s").ok().out;
    let phrases = [
        "move 2 turned a draw into a loss; 0,0 holds (proven)",
        "move 4 missed a block; 2,2 blocks (proven)",
        "move 5 missed a win; 2,2 wins at once (proven)",
        "proven at every move",
        "The turning point (proven) was move 2, after which X human had a won game to the end.",
    ];
    says(&shown, &phrases);
    let marks = dir.json("replay --analyse --budget 100s")["analysis"]["marks"].take();
    assert_eq!(column(&marks, "move"), [2, 4, 5]);
    assert_eq!(marks[0]["better"], json!({"row": 0, "col": 0}));
}

#[test]
fn analysis_says_when_a_game_was_lost_from_the_opening() {
    let dir = TestDir::basic();
    dir.run("play reference reference --game tictactoe --moves '1,1 0,1' --time 60s").ok();
    dir.run("replay --analyse --budget 100s")
        .prints(&["lost from the opening", "after the 2 moves"]);
    let found = dir.json("replay --analyse --budget 100s")["analysis"]["turning_point"].take();
    assert_eq!(found, json!({"move": 2, "winner": 1, "opening": true, "proven": true}));
}

#[test]
fn analysis_says_how_far_its_proof_reaches() {
    let dir = TestDir::basic();
    dir.run("play first random --game gomoku --seed 1 --time 60s").ok();
    let shown = dir.run("replay --analyse --budget 300ms").ok().out;
    says(&shown, &["missed a block", "is not proven for move", "--budget"]);
}

#[test]
fn any_valid_json_in_a_recorded_info_is_printed_with_the_analysis() {
    let dir = TestDir::basic();
    dir.run("play first first --game tictactoe --time 60s --out r").ok();
    let mut record = dir.games("r").remove(0);
    record["moves"][0]["info"] = json!("INFO");
    let deep = "[".repeat(200) + &"]".repeat(200);
    for info in ["1e999", r#""\ud800""#, &deep] {
        dir.write("r/games.jsonl", record.to_string().replace(r#""INFO""#, info) + "\n");
        let shown = dir.run("replay r --analyse --budget 1ms --format json").ok().out;
        says(&shown, &[&format!(r#""info":{info}"#), r#""analysis":{"#]);
    }
}
