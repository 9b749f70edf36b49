//! Files of drawn positions.

use common::Result;
use settings::{CheckOptions, GameOptions};

use super::suite::CheckSuite;

const POSITIONS: &str = "# Ours\nname: Édge\nconnect: 3\n. X .\nO . .\n. . .\naccept: 0,0 2, 2\n\n\
    gravity: yes\nconnect: 3\n....\n....\nOX..\naccept: 2, 3\n";

fn suite_with(positions: &str) -> Result<CheckSuite> {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("p.txt");
    std::fs::write(&path, positions).unwrap();
    CheckSuite::new(&CheckOptions {
        game: GameOptions::named(Some("tictactoe".parse().unwrap())),
        limits: Default::default(),
        seed: 0,
        positions: Some(path),
        harness: None,
        is_for_students: false,
    })
}

#[test]
fn drawn_positions_are_checks_of_their_own_however_the_file_was_saved() {
    let pasted = POSITIONS
        .replace(". X .\nO . .\n. . .", "    0  1  2\n 0  .  X  .\n 1 (O) .  .\n\n 2  .  .  .");
    for file in [
        POSITIONS.to_owned(),
        format!("\u{feff}{}", POSITIONS.replace('\n', "\r\n")),
        POSITIONS.to_uppercase().replace('É', "E\u{301}"),
        pasted,
    ] {
        for (name, rules, accepted) in [
            ("édge", "connect 3 on 3x3", "0,0 2,2"),
            ("position-2", "connect 3 on 3x4 with gravity", "2 3"),
        ] {
            let suite = suite_with(&file).unwrap().only(name).unwrap();
            let question = &suite.cases[0].question;
            assert_eq!(
                (question.game.origin().to_string(), question.game.moves().len()),
                (rules.into(), 2)
            );
            assert_eq!(question.game.listed(&question.accepted), accepted);
        }
    }
}

#[test]
fn a_wrong_drawing_is_refused_with_its_line() {
    for (file, phrases) in [
        ("XX.\n...\n...\naccept: 0,2", ["p.txt:1", "2 X and 0 O"]),
        ("X..\n..\naccept: 0,2", ["p.txt:2", "this row has 2 cells"]),
        ("X..\n...\n...\naccept: 0,0", ["p.txt:4", "is taken"]),
        ("X..\n...\n...", ["p.txt:1", "no `accept:` line"]),
        ("1 0 0\naccept: 0,1", ["p.txt:1", "`1` is not a cell"]),
        ("conect: 3", ["p.txt:1", "did you mean `connect`"]),
        ("gravity: on\nX..\n...\naccept: 1", ["p.txt:1", "nothing beneath it"]),
        ("gravity: on\nX..\nO..\naccept: 1", ["p.txt:1", "take turns"]),
        ("XXX\nOO.\n...\naccept: 1,2", ["p.txt:1", "over already"]),
        ("name: time\n...\naccept: 0,0", ["p.txt:1", "already a check"]),
        ("", ["p.txt", "no position"]),
    ] {
        let error = suite_with(file).err().expect(file);
        assert!(error.is_input());
        assert!(phrases.iter().all(|phrase| error.summary().contains(phrase)), "{error:?}");
    }
}
