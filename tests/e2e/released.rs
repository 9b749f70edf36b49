//! What a released version has written still opens, means the same, and can be resumed.

use serde_json::Value;

use crate::support::{TestDir, column, project};

const RESUMED: [(&str, &str); 3] = [
    ("class", "tournament class"),
    ("swiss", "tournament swiss.toml"),
    ("match", "match first random --game tictactoe --margin 60s --games 4 --out runs/match"),
];

fn released() -> TestDir {
    let (dir, root) = (TestDir::new(), project("tests/released/0.1.0"));
    for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
            dir.write(name, std::fs::read(entry.path()).unwrap());
        }
    }
    dir
}

/// Checks that `today` has all that the released version printed. It may have further fields.
#[track_caller]
fn assert_keeps(dir: &TestDir, printed: &str, today: &Value) {
    fn compare(before: &Value, today: &Value, place: &str) {
        match (before, today) {
            (Value::Object(fields), Value::Object(_)) => {
                for (key, value) in fields {
                    compare(value, today.get(key).expect(key), &format!("{place}.{key}"));
                }
            }
            (Value::Array(before), Value::Array(today)) if before.len() == today.len() => {
                before.iter().zip(today).for_each(|(before, today)| compare(before, today, place));
            }
            _ => assert_eq!(before, today, "{place}"),
        }
    }
    let before = serde_json::from_str(&dir.read(&format!("printed/{printed}.json"))).unwrap();
    compare(&before, today, printed);
}

#[test]
fn its_runs_are_read_as_it_read_them() {
    let dir = released();
    for (run, _) in RESUMED {
        assert_keeps(&dir, &format!("standings-{run}"), &dir.json(&format!("standings {run}")));
    }
    assert_keeps(&dir, "grades-class", &dir.json("grades class"));
    assert_keeps(&dir, "replay-chess", &dir.json("replay chess")[0]);
    assert_keeps(&dir, "replay-chess", &dir.json("replay printed/replay-chess.json"));
    for run in dir.list("runs") {
        dir.run(&format!("replay runs/{run} --verify")).ok();
        dir.run(&format!("report runs/{run} --out site-{run}")).ok();
    }
}

#[test]
fn its_finished_runs_have_nothing_left_to_play() {
    let dir = released();
    for (run, command) in RESUMED {
        let games = dir.games(&format!("runs/{run}"));
        assert_keeps(&dir, &format!("standings-{run}"), &dir.json(command));
        assert_eq!(dir.games(&format!("runs/{run}")), games);
    }
}

#[test]
fn its_unfinished_runs_end_as_they_would_have() {
    let dir = released();
    for (run, command) in RESUMED {
        let path = format!("runs/{run}/games.jsonl");
        let log = dir.read(&path);
        let last = log.lines().rfind(|line| line.starts_with(r#"{"type":"game""#)).unwrap();
        dir.write(&path, log.replace(&format!("{last}\n"), ""));
        assert_keeps(&dir, &format!("standings-{run}"), &dir.json(command));
        let (before, again): (Value, _) =
            (serde_json::from_str(last).unwrap(), dir.games(&format!("runs/{run}")).pop().unwrap());
        for key in ["id", "versions", "seeds", "result"] {
            assert_eq!(again[key], before[key], "{run}");
        }
    }
}

#[test]
fn its_import_is_not_changed_by_the_same_download() {
    let dir = released();
    let report = &dir.json("import download --out class --no-trial")["submissions"];
    assert_eq!(column(report, "status"), ["unchanged"; 4]);
}

/// Copies the files of a released starter that have changed since, except for `without`.
fn write_starter(dir: &TestDir, folder: &str, to: &str, without: &str) {
    for entry in std::fs::read_dir(project(&format!("bots/starters/released/{folder}"))).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if name != without {
            dir.write(&format!("{to}/{name}"), std::fs::read(&path).unwrap());
        }
    }
}

#[test]
#[ignore = "needs Python and Node.js"]
fn its_untouched_starters_are_recognised() {
    let dir = TestDir::new();
    for folder in "python javascript java racket c rust chess/python chess/java".split(' ') {
        write_starter(&dir, folder, &format!("d/{}", folder.replace('/', "-")), "");
    }
    let report = &dir.json("import d --out class --no-trial")["submissions"];
    assert_eq!(column(report, "untouched_starter"), [true; 8]);
}

#[test]
#[ignore = "needs Java and a C compiler"]
fn a_part_of_its_starter_is_given_a_protocol_file_that_fits() {
    for (folder, without) in [("java", "Protocol.java"), ("c", "protocol.c")] {
        let dir = TestDir::new();
        write_starter(&dir, folder, "ada", without);
        let game = dir.json("play ada first --game connect4 --clock 600s --startup 60s");
        assert!(game["result"]["forfeited"].is_null(), "{folder}: {game}");
    }
}
