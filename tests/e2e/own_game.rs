//! A course's own game, with the rules program of `tests/bots/heap.rs`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{TestDir, column, says};

pub(crate) const HEAP: &str = "--game heap --margin 60s";

pub(crate) fn with_heap() -> TestDir {
    let dir = TestDir::basic();
    dir.heap("heap");
    dir
}

/// A bot that always takes two stones, and so always moves again.
fn taking_two(dir: &TestDir) -> String {
    dir.puppet(&["line:err=LINE", r#"turn:say={"take":2.0,"ply":PLY,"info":7}"#])
}

#[test]
fn a_bot_gets_the_view_and_the_record_says_who_moved() {
    let dir = with_heap();
    let bot = dir.puppet(&[
        "line:err=LINE",
        r#"turn1:say={"take":2.0,"info":7}"#,
        r#"turn:say={"take":1}"#,
    ]);
    let game =
        dir.json(&format!("play {bot} first {HEAP} --option Size=6 --option word=a --out g"));
    let rules = json!({"game": "heap", "options": {"Size": 6, "word": "a"}});
    assert_eq!(game["rules"], rules);
    assert_eq!(column(&game["moves"], "seat")[..4], [1, 1, 2, 1]);
    let ms = &game["moves"][0]["ms"];
    assert_eq!(game["moves"][0], json!({"seat": 1, "move": {"take": 2}, "ms": ms, "info": 7}));
    let winner = &game["moves"].as_array().unwrap().last().unwrap()["seat"];
    assert_eq!(
        game["result"],
        json!({"winner": winner, "reason": "rules", "detail": "took the last"})
    );

    let log = dir.log("g", &game, 0);
    let heard: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let turn = json!({
        "type": "turn", "rules": rules, "you": 1, "ply": 1, "time_ms": 2000, "seed": game["seeds"][0],
        "stones": heard[1]["stones"].as_u64().unwrap() - 2,
        "moves": [{"take": 2}], "legal": [{"take": 1}, {"take": 2}, {"take": 3}],
    });
    assert_eq!(heard[2].to_string(), turn.to_string());
    assert_eq!(
        heard[heard.len() - 1],
        json!({"type": "end", "result": {"winner": winner, "reason": "rules"}})
    );
}

#[test]
fn both_games_of_a_pair_start_alike_and_any_number_of_jobs_plays_the_same() {
    let dir = with_heap();
    let games = |jobs: u32| {
        dir.run(&format!(
            "match random first {HEAP} --seed 5 --games 12 --jobs {jobs} --out m{jobs}"
        ))
        .ok();
        let mut games = dir.games(&format!("m{jobs}"));
        games.sort_by_key(|game| (game["pair"].as_u64(), game["id"].to_string()));
        let played = |game: &Value| (game["pictures"][0].clone(), column(&game["moves"], "move"));
        games.iter().map(played).collect::<Vec<_>>()
    };
    let games_of_one = games(1);
    assert_eq!(games_of_one, games(2));
    for pair in games_of_one.chunks(2) {
        assert_eq!((&pair[0].0, &pair[0].1[..2]), (&pair[1].0, &pair[1].1[..2]));
    }
    assert!(games_of_one.iter().any(|game| game.0 != games_of_one[0].0));
}

#[test]
fn an_illegal_move_is_shown_beside_the_legal_ones() {
    let dir = with_heap();
    let legal = r#"the legal moves are {"take":1} {"take":2} {"take":3}"#;
    for (reply, phrase) in [
        (r#"{"take":4}"#, r#"{"take":4} is not legal"#),
        (r#"{"take":"1"}"#, r#"{"take":"1"} is not legal"#),
        (r#"{"take":1,"score":3}"#, r#"None has "score""#),
    ] {
        let bot = dir.puppet(&[r#"turn:say={"depth":3}"#, &format!("turn:say={reply}")]);
        let result = &dir.json(&format!("play {bot} first {HEAP}"))["result"];
        assert_eq!((&result["winner"], &result["reason"]), (&json!(2), &json!("illegal-move")));
        says(result["detail"].as_str().unwrap(), &[phrase, legal]);
    }
    dir.run("replay --verify --game heap").ok();
}

#[test]
fn a_run_replays_without_its_program_which_judges_it_only_when_it_is_named() {
    let dir = with_heap();
    let game = dir.json(&format!("play {} first {HEAP} --seed 1 --out g", taking_two(&dir)));
    let stones = game["pictures"][0]["text"].as_str().unwrap().split(' ').next().unwrap();
    for (wrong, fault) in [
        (game.to_string().replacen(r#"{"take":2}"#, r#"{"take":5}"#, 1), "move 1 is illegal"),
        (game.to_string().replacen(r#""seat":1"#, r#""seat":2"#, 1), "move 1 was player 1's"),
    ] {
        let trusted = dir.write("g.json", wrong).run("replay g.json --verify").ok();
        says(&trusted.err, &["taken on trust", "--game PATH"]);
        says(&dir.run("replay g.json --verify --game heap").faulted(), &[fault]);
    }
    assert_eq!(dir.run("replay g --verify --game heap").ok().err, "");
    dir.heap("other")
        .run("replay g --verify --game other")
        .fails(2, &["games of heap, and not of other"]);

    for folder in ["heap", "other", ".cache"] {
        arena::remove_tree(&dir.path(folder)).unwrap();
    }
    let start = dir.run(&format!("replay g {} --ply 0", game["id"])).ok().out;
    // The program's escape sequence is shown, and not obeyed.
    says(
        &start,
        &[
            &format!("{stones} left\\u{{1b}}[2J"),
            &" X ".repeat(stones.parse::<usize>().unwrap() - 1),
        ],
    );
    dir.run(&format!("replay g {} --logs", game["id"])).prints(&["2. X puppet plays take=2"]);
    dir.run("report g --out site").ok();
    dir.run("replay g --verify").ok();
}

#[test]
fn a_person_picks_from_the_legal_moves() {
    let typed = "4\ntake=9\n2\nundo\nTAKE=2\n{\"take\": 3}\nquit\n";
    with_heap().run_typing(&format!("play human first {HEAP}"), typed).prints(&[
        "\ntake=1  take=2  take=3\n",
        "`4` is not legal",
        "`take=9` is not legal",
        "1. X human plays take=2",
        "2. X human plays take=3",
        "3. O first plays take=1",
    ]);
}

#[test]
fn the_check_asks_for_legal_moves_and_wins_and_its_failures_can_be_repeated() {
    let dir = with_heap();
    let report: Value =
        serde_json::from_str(&dir.run(&format!("check first {HEAP} --format json")).faulted())
            .unwrap();
    assert_eq!(column(&report["checks"], "name"), ["protocol", "legal-moves", "time", "win"]);
    assert_eq!(column(&report["checks"], "passed"), [true, true, true, false]);
    let (shown, command) =
        report["checks"][3]["detail"].as_str().unwrap().split_once("To repeat: referee ").unwrap();
    says(shown, &["It played: take=1", "Right:     take="]);
    says(&dir.run(command).faulted(), &[shown.lines().last().unwrap()]);

    dir.write("p.txt", "name: opener\r\nMoves: 2 take=1\r\naccept: 3\r\n");
    says(
        &dir.run(&format!("check first {HEAP} --positions p.txt --only opener")).faulted(),
        &["player 2", "take=3"],
    );
    dir.write("p.txt", "X . .\naccept: 1\n");
    dir.run(&format!("check first {HEAP} --positions p.txt"))
        .fails(2, &["p.txt:1", "`moves:` line"]);
}

#[test]
fn a_changed_rule_or_option_is_noticed_on_resume() {
    let dir = TestDir::basic();
    dir.heap("class/heap")
        .write("class/tournament.toml", "[game]\nRules = 'HEAP'\n[game.options]\nmaxSize = 6\n");
    for name in ["ada", "bob"] {
        dir.submit(&format!("class/{name}")).edit(&format!("class/{name}/bot.toml"), |_| {
            r#"run = ['./player', 'turn:say={"take":1}']"#.into()
        });
    }
    let result = dir.json("tournament class --margin 60s");
    assert_eq!(column(&result["standings"], "forfeits"), [0, 0]);
    assert_eq!(
        dir.games("runs/class")[0]["rules"],
        json!({"game": "heap", "options": {"maxSize": 6}})
    );
    dir.run("tournament class --margin 60s --dry-run").ok();
    dir.run("tournament class --margin 60s --option maxSize=7")
        .fails(2, &["options.maxSize was 6, and is now 7"]);
    fs::write(dir.path("class/heap/notes.c"), "// a new rule").unwrap();
    dir.run("tournament class --margin 60s --update")
        .fails(2, &["the files of the rules program have changed", "--fresh"]);
}

#[test]
fn what_a_game_does_not_offer_is_refused_plainly() {
    let dir = with_heap();
    dir.run(&format!("play first first {HEAP}")).ok();
    dir.tournament("[game]\npreset = 'chess'\nrules = 'heap'", &[]);
    for (arguments, phrase) in [
        ("play reference first --game heap", "`reference` cannot play heap"),
        ("play gomocup:heap first --game heap", "Gomocup engine, and cannot play heap"),
        ("solve --game heap", "no solver for heap"),
        ("replay --analyse", "no analysis for heap"),
        ("report --analyse --out site", "no analysis for heap"),
        ("play first first --game heap --size 5", "--option size=VALUE"),
        ("play first first --option size=5", "for a rules program"),
        ("play first first --game heap --option size", "KEY=VALUE"),
        ("play first first --game gomok", "did you mean `gomoku`?"),
        ("play first first --game heap --moves 4", "`4` is not legal"),
        ("new bot --game heap --lang c", "--lang python or java"),
        ("check --game chess", "no bot to check"),
        ("tournament t.toml", "both `preset` and `rules`"),
    ] {
        dir.run(arguments).fails(2, &[phrase]);
    }
}

#[test]
fn a_presets_name_wins_over_a_files_and_a_program_may_still_have_that_name() {
    let dir = TestDir::basic();
    dir.heap("chess");
    assert_eq!(
        dir.json("play first first --game chess --margin 60s")["rules"],
        json!({"game": "chess"})
    );
    let own = dir.json("play first random --game ./chess --margin 60s --out own");
    assert_eq!(own["result"]["reason"], "rules");
    dir.run("replay own --reason rules").prints(&[own["id"].as_str().unwrap()]);
}
