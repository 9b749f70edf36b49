//! A class that plays a course's own game, from the download to the marks.

use std::fs;

use serde_json::Value;

use crate::course::{files, zip};
use crate::own_game::{HEAP, with_heap};
use crate::own_game_examples::example;
use crate::support::{Outcome, TestDir, column, says};

const AMPLE: &str = "--margin 60s --startup 60s";

fn with_othello() -> TestDir {
    let dir = TestDir::new();
    dir.write("othello.py", fs::read(example("othello/othello.py")).unwrap());
    dir
}

#[test]
#[ignore = "needs Python"]
fn a_class_of_othello_bots_gets_marks_and_a_site_and_replays_without_the_rules() {
    let dir = with_othello();
    dir.run("new starter --game othello.py").ok();
    let (starter, protocol) = (dir.read("starter/bot.py"), dir.read("starter/protocol.py"));
    let flipper = fs::read_to_string(example("othello/flipper/bot.py")).unwrap();
    let broken = starter.replace("random.choice(turn.legal)", r#"{"row": -1, "col": 0}"#);
    let download = files(&[
        ("ada_11_1_bot.py", &flipper),
        ("bob_12_2_bot.py", &starter),
        ("bob_12_3_protocol.py", &protocol),
        ("cy_13_4_bot.py", &broken),
    ]);
    dir.write("download.zip", zip(&download));
    dir.run("import download.zip --out class --game othello.py --option size=4").ok();
    let result = dir.json(&format!("tournament class {AMPLE} --seed 1"));
    assert_eq!(column(&result["standings"], "forfeits"), [0, 0, 4]);
    dir.run("replay runs/class --verify --game othello.py").ok();

    fs::remove_file(dir.path("othello.py")).unwrap();
    arena::remove_tree(&dir.path(".cache")).unwrap();
    let marks = dir.json("grades runs/class --bonus 0 --feedback feedback");
    assert_eq!(column(&marks["grades"], "student"), ["ada", "bob", "cy"]);
    assert_eq!(column(&marks["grades"], "total"), [100.0, 75.0, 0.0]);
    says(&dir.read("feedback/cy_13_4_feedback.html"), &["is not legal"]);
    dir.run("report runs/class --out site").ok();
    let data = |name: &String| dir.read(&format!("site/data/{name}"));
    says(&dir.list("site/data").iter().map(data).collect::<String>(), &["Discs: 2 to 2"]);
    let games = dir.games("runs/class");
    let played = games.iter().find(|game| game["result"]["reason"] == "rules").unwrap();
    let score = played["result"]["detail"].as_str().unwrap();
    dir.run(&format!("replay runs/class {}", played["id"])).prints(&["Discs: ", score]);
}

#[test]
#[ignore = "needs Python"]
fn a_class_keeps_its_own_skeleton_for_othello() {
    let dir = with_othello();
    dir.run("new staff --staff --game othello.py").ok();
    dir.edit("staff/harness.py", |text| {
        text.replace("turn.board, game.me)", "turn.board, turn.legal)")
    });
    let player = |index| format!("def choose_move(board, legal):\n    return legal[{index}]\n");
    let download =
        files(&[("ada_11_1_player.py", &player(0)), ("bob_12_2_player.py", &player(-1))]);
    dir.write("download.zip", zip(&download));
    dir.run("import download.zip --out class --game othello.py --option size=4 --harness staff")
        .ok();
    // The search for the check's positions takes seconds, and the test above covers it.
    dir.edit("class/tournament.toml", |text| {
        text[..text.find("[check]").unwrap()].to_owned()
            + &text[text.find("[qualifier]").unwrap()..]
    });
    let result = dir.json(&format!("tournament class {AMPLE} --seed 1"));
    assert_eq!(column(&result["standings"], "forfeits"), [0, 0]);
    let marks = dir.json("grades runs/class");
    assert_eq!(column(&marks["grades"], "total"), [75.0, 100.0]);
}

#[test]
fn the_autograder_holds_the_rules_program() {
    let dir = with_heap();
    dir.run(&format!("autograder {HEAP} --option size=6 --against first --games 2 --out a.zip"))
        .ok();
    let mut zip = zip::ZipArchive::new(fs::File::open(dir.path("a.zip")).unwrap()).unwrap();
    zip.extract(dir.path("autograder/source")).unwrap();
    fs::remove_dir_all(dir.path("heap")).unwrap();
    dir.submit("autograder/submission");
    dir.write("autograder/submission/bot.toml", r#"run = ['./player', 'turn:say={"take":1}']"#);
    Outcome::of(dir.program("bash").arg("autograder/source/run_autograder")).ok();
    let text = dir.read("autograder/results/results.json");
    let results: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(results["score"], 75.0);
    says(&text, &["heap (size=6)", "It played: take=1"]);
    assert_eq!(results["leaderboard"][0]["value"], 50.0);
}

#[test]
#[ignore = "needs Python"]
fn a_students_file_beside_the_rules_cannot_take_the_place_of_their_modules() {
    let dir = with_othello();
    dir.write("othello.py", format!("{}import random, json\n", dir.read("othello.py")));
    for name in ["random.py", "json.py", "sitecustomize.py", "rules_support.py"] {
        dir.write(name, "import os\nos._exit(9)\n");
    }
    let game = dir.json(&format!("play first first --game othello.py --option size=4 {AMPLE}"));
    assert_eq!(game["result"]["reason"], "rules");
}
