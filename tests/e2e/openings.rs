//! `--openings`.

use serde_json::Value;

use crate::support::TestDir;

/// The stage, the pair and the opening of each game of a run, without repeats.
fn openings(dir: &TestDir, run: &str) -> Vec<String> {
    let describe = |game: &Value| {
        let given = &game["moves"].as_array()?[..game["opening"].as_u64()? as usize];
        let cells: Vec<_> =
            given.iter().map(|ply| format!("{},{}", ply["row"], ply["col"])).collect();
        Some(format!("{} {}: {}", game["stage"].as_str()?, game["pair"], cells.join(" ")))
    };
    let mut all: Vec<_> = dir.games(run).iter().filter_map(describe).collect();
    all.sort();
    all.dedup();
    all
}

#[test]
fn each_pair_takes_the_next_line_however_the_file_was_saved() {
    for text in [
        "7,7 6,9\n8,5\n",
        "\u{feff}# Two openings\r\n\r\n  7, 7;  6, 9 \r\n\r\n8,5",
        "\"7,7 6,9\",\r\"8,5\",\r",
        "0,0, 2,-1\n-2,1\n",
        "h8j7\nF9\n",
    ] {
        let dir = TestDir::basic();
        dir.write("o.txt", text);
        let said =
            dir.run("match first greedy --game gomoku --openings o.txt --games 6 --out r").ok().err;
        assert!(said.contains("the openings repeat after 4 games"), "{said}");
        assert_eq!(
            said.contains("is read as c-gomoku-cli's"),
            !text.contains('7') || text.contains('j')
        );
        assert_eq!(
            openings(&dir, "r"),
            ["match 1: 7,7 6,9", "match 2: 8,5", "match 3: 7,7 6,9"],
            "{text}"
        );
        dir.run("replay r --verify").prints(&["6 games judged again, 0 wrong"]);
    }
}

#[test]
fn every_game_takes_a_file_and_play_takes_its_first_line() {
    let dir = TestDir::basic();
    for (game, text, plies) in
        [("connect4", "3, 3, 4\n1", 3), ("chess", "e2e4 e7e5\n", 2), ("tictactoe", "1,1", 1)]
    {
        dir.write("o.txt", text);
        assert_eq!(
            dir.json(&format!("play first random --openings o.txt --game {game}"))["opening"],
            plies
        );
    }
}

#[test]
fn a_playoff_goes_on_through_the_list_unless_it_has_an_opening_of_its_own() {
    let dir = TestDir::basic();
    dir.write("o.txt", "0\n1\n2\n3\n").write("final.txt", "6\n");
    for (run, playoff, expected) in
        [("a", "", "5,2"), ("b", "openings = 'final.txt'", "5,6"), ("c", "opening = 0", "")]
    {
        let game = "[game]\npreset = 'connect4'\nopenings = 'o.txt'";
        let settings = format!("{game}\n[qualifier]\npairs = 2\n[playoff]\n{playoff}");
        dir.tournament(&settings, &[("a", "first"), ("b", "threats")]);
        dir.run(&format!("tournament t.toml --out {run}")).ok();
        let all = openings(&dir, run);
        assert_eq!(all[0], format!("playoff 1: {expected}"));
        assert_eq!(all[all.len() - 2..], ["qualifier 1: 5,0", "qualifier 2: 5,1"]);
    }
    dir.write("o.txt", "\r\n0\r\n1\r\n2\r\n3").run("tournament t.toml --out c").ok();
    dir.write("o.txt", "4\n")
        .run("tournament t.toml --out c")
        .fails(2, &["list of qualifier.openings has changed"]);
}

#[test]
fn a_wrong_file_is_refused_with_its_line() {
    let dir = TestDir::basic();
    for (text, phrases) in [
        ("1,1\n\n2,2 2,2\n", &["o.txt:3", "move 2 of the opening", "is taken"][..]),
        ("0,0 1,0 0,1 1,1 0,2\n", &["o.txt:1", "the game is over"]),
        ("0,0, 1,1\n0,0, 5,5\n", &["o.txt:2", "off the board", "offsets from the centre"]),
        ("0,0, 1,1, 0\n", &["o.txt:1", "not a list of moves"]),
        ("1,1 2,2\n0,0,1,1\n", &["o.txt:1", "not a list of moves", "offsets from the centre"]),
        ("a1b\n", &["o.txt:1", "not a list of moves", "`h8i7`"]),
        ("# none\n", &["0 openings"]),
    ] {
        dir.write("o.txt", text)
            .run("match first first --game tictactoe --openings o.txt")
            .fails(2, phrases);
    }
    dir.run("match first first --openings o.txt --opening 2").fails(2, &["cannot be used with"]);
    dir.tournament("[game]\nopenings = 'gone.txt'", &[("a", "first"), ("b", "first")]);
    dir.run("tournament t.toml").fails(2, &["there is no file `gone.txt`", "t.toml:2"]);
    assert!(dir.list("runs").is_empty());
}
