//! The example rules programs, and how they compare with OpenSpiel.

use std::path::Path;

use serde_json::Value;

use crate::support::{Outcome, TestDir, column, full_python, project};

pub(crate) fn example(path: &str) -> String {
    project(&format!("tournaments/examples/{path}")).display().to_string()
}

/// Runs a tournament with the Python that has OpenSpiel. Every game must end by the rules.
#[track_caller]
fn plays_out(dir: &TestDir, name: &str, flags: &str) -> Vec<Value> {
    let python = full_python();
    let folder = Path::new(&python).parent().unwrap().display();
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    let run = format!("run-{}", dir.list("").len());
    let flags = format!("{flags} --margin 60s --startup 60s --jobs 1 --out {run} --format json");
    let mut command = dir.command(&format!("tournament '{}' {flags}", example(name)));
    let (result, games) = (Outcome::of(command.env("PATH", path)).json(), dir.games(&run));
    let entrants = column(&result["standings"], "name").len();
    assert_eq!(games.len(), entrants * (entrants - 1), "{flags}");
    for game in &games {
        assert_eq!(game["result"]["reason"], "rules", "{flags}: {}", game["result"]);
        assert!(game["pictures"][0].is_object(), "{flags}");
    }
    games
}

#[test]
#[ignore = "needs OpenSpiel"]
fn othello_and_kalah_agree_with_openspiel_over_500_games_each() {
    for (game, rare) in [("othello", "passes"), ("kalah", "extra_turns")] {
        let dir = TestDir::basic();
        let mut peer = dir.program(&full_python());
        peer.arg(project("tests/peers/openspiel_agreement.py")).args([game, "500"]);
        peer.args([full_python(), "-B".into(), example(&format!("{game}/{game}.py"))]);
        let counts = Outcome::of(peer.env("PYTHONPATH", project("bots/rules/python"))).json();
        assert_eq!(counts["games"], 500);
        assert!(counts[rare].as_u64() > Some(100) && counts["draws"] != 0, "{counts}");
    }
}

#[test]
#[ignore = "needs OpenSpiel"]
fn each_example_plays_its_tournament() {
    let dir = TestDir::new();
    for name in ["othello", "kalah", "openspiel"] {
        assert_eq!(plays_out(&dir, name, "")[0]["rules"]["game"], name);
    }
}

#[test]
#[ignore = "needs OpenSpiel"]
fn ten_openspiel_games_each_play_a_tournament() {
    let dir = TestDir::basic();
    for game in [
        "tic_tac_toe",
        "nim",
        "dots_and_boxes",
        "havannah(board_size=3)",
        "pig(winscore=20)",
        "clobber",
        "y(board_size=6)",
        "hex(board_size=5)",
        "connect_four",
        "einstein_wurfelt_nicht",
    ] {
        let games = plays_out(&dir, "openspiel", &format!("--option 'game={game}'"));
        assert_eq!(games[0]["rules"]["options"]["game"], game);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_person_picks_a_cell_by_its_number_in_the_list() {
    let othello = crate::support::project("tournaments/examples/othello/othello.py");
    let play = format!("play human first --game '{}'", othello.display());
    TestDir::new().run_typing(&play, "5\n2\nquit\n").prints(&[
        "[1] 2,3  [2] 3,2",
        "numbered from 1 to 4",
        "plays 3,2",
    ]);
}
