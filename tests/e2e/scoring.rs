//! `--scoring`.

use serde_json::{Value, json};

use crate::support::{TestDir, column};

/// Plays a round robin, and rules that `steady` draws every game and that `bold` beats `weak` twice
/// and loses twice to `strong`.
fn ruled(dir: &TestDir, run: &str, flags: &str) -> Value {
    let bots = ["bold", "steady", "strong", "weak"].map(|name| (name, "first"));
    dir.tournament("seed = 1\n[game]\npreset = 'tictactoe'\n[playoff]\nsize = 0", &bots);
    dir.run(&format!("tournament t.toml --out {run} {flags}")).ok();
    for game in dir.games(run) {
        let plays = |name: &&str| game["players"].as_array().unwrap().contains(&json!(name));
        let outcome = match ["steady", "strong", "bold"].into_iter().find(plays).unwrap() {
            "steady" => "--draw".into(),
            winner => format!("--winner {winner}"),
        };
        dir.run(&format!("rule {run} result {} {outcome} --reason test", game["id"])).ok();
    }
    dir.json(&format!("standings {run}"))["standings"].take()
}

#[test]
fn points_and_places_follow_the_scoring_and_ratings_do_not() {
    let dir = TestDir::basic();
    let [usual, football] =
        [("a", ""), ("b", "--scoring 3,1,0")].map(|(run, flags)| ruled(&dir, run, flags));
    assert_eq!(column(&usual, "points"), [5.0, 3.0, 3.0, 1.0]);
    assert_eq!(column(&football, "points"), [14.0, 8.0, 6.0, 2.0]);
    assert_eq!(column(&football, "name"), ["strong", "bold", "steady", "weak"]);
    assert!(usual[1]["tiebreak"].is_string() && football[1]["tiebreak"].is_null());
    for key in ["elo", "elo_low", "elo_high"] {
        assert_eq!(column(&usual, key), column(&football, key));
    }
    let worth = "3 for a win, 1 for a draw and 0 for a loss";
    dir.run("standings b").prints(&[worth]);
    dir.run("standings b --explain bold").prints(&["bold scored 8 from 6 games", worth]);
    assert!(!dir.read("a/run.json").contains("scoring"));
    dir.run("tournament t.toml --out b").fails(2, &["scoring was [3.0,1.0,0.0]"]);
}

#[test]
fn a_bye_of_a_swiss_is_worth_two_wins_and_marks_count_the_possible_points() {
    let dir = TestDir::basic();
    let bots = ["a", "b", "c"].map(|name| (name, "first"));
    for scoring in ["[3, 2, 1]", "'3-2-1'", "' 3, 2, 1 '"] {
        let qualifier = format!("[qualifier]\nformat = 'swiss'\nscoring = {scoring}");
        dir.tournament(
            &format!("[game]\npreset = 'tictactoe'\n{qualifier}\n[playoff]\nsize = 0"),
            &bots,
        );
        // Each has one bye, and wins the two games in which it moves first.
        assert_eq!(column(&dir.json("tournament t.toml")["standings"], "points"), [14.0; 3]);
    }
    let grades = dir.json("grades --points 0 --by-score 18 --out g.csv");
    assert_eq!(column(&grades["grades"], "score"), [14.0; 3]);
}

#[test]
fn a_scoring_that_makes_no_sense_is_refused() {
    let dir = TestDir::basic();
    for (scoring, phrase) in [
        ("3,1", "as in 3,1,0"),
        ("0,1,3", "the win first"),
        ("1,1,1", "worth more"),
        ("1,0.3,0", "whole or half"),
        ("1,0,-1", "from 0 to 1000"),
        ("nan,1,0", "whole or half"),
    ] {
        dir.run(&format!("tournament --demo --scoring {scoring}")).fails(2, &[phrase]);
    }
}
