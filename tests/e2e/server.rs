//! `referee serve`, spoken to over loopback.

use std::io::{Read, Write};
use std::net::TcpStream;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::formats::class;
use crate::support::{Outcome, Process, TIMEOUT, TestDir, column, says, signal, wait_until};

/// A server that this test has started.
pub(crate) struct Server {
    process: Process,
    pub(crate) address: String,
}

impl Server {
    pub(crate) fn new(dir: &TestDir, arguments: &str) -> Server {
        let mut process = dir.start(&format!("serve --port 0 {arguments}"));
        let address = process.wait_for(0, "\n").trim().replace("0.0.0.0", "127.0.0.1");
        Server { process, address }
    }

    /// The status and the body. `headers` come before the usual ones, and take their place.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let host = self.address.trim_start_matches("http://").trim_end_matches('/');
        let usual = [format!("Host: {host}\r\n"), "Content-Type: application/json\r\n".into()];
        let usual: String =
            usual.into_iter().filter(|line| !headers.contains(&line[..5])).collect();
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), Vec::new());
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        let head = format!(
            "{request} HTTP/1.1\r\n{headers}{usual}Connection: close\r\nContent-Length: {}",
            body.len()
        );
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        // A body that is refused unread can end the connection with a reset.
        let _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET {path}"), "", "")
    }

    fn post(&self, path: &str, body: &Value) -> (u16, String) {
        self.send(&format!("POST {path}"), "", &body.to_string())
    }

    fn json(&self, path: &str) -> Value {
        let (status, body) = self.get(path);
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    /// The key of the first bot on offer.
    fn bot(&self) -> Value {
        self.json("/api/games")["offer"]["bots"][0]["key"].clone()
    }

    /// Starts a game of the visitor `ada` against a bot, and returns its path.
    fn game(&self, bot: Value) -> String {
        self.start(&new_game(bot))
    }

    fn start(&self, game: &Value) -> String {
        let (_, answer) = self.post("/api/games?visitor=ada", game);
        format!(
            "/api/games/{}?visitor=ada",
            serde_json::from_str::<Value>(&answer).unwrap()["token"].as_str().expect(&answer)
        )
    }

    /// Waits until a game's state holds `text`.
    fn shows(&self, game: &str, text: &str) {
        wait_until(text, || self.get(game).1.contains(text));
    }

    /// Waits until it is a person's turn after `ply` moves, and makes a move.
    fn play(&self, game: &str, ply: usize, text: &str) {
        let order = json!({ "action": "move", "ply": ply, "text": text });
        wait_until(text, || self.get(game).0 == 200 && self.post(game, &order).1 == "true");
    }
}

fn new_game(bot: Value) -> Value {
    json!({ "game": { "preset": "tictactoe" }, "players": [{ "bot": null, "name": "../../x" }, { "bot": bot }] })
}

#[test]
fn requests_from_other_sites_paths_commands_and_large_bodies_are_refused() {
    let dir = TestDir::new();
    dir.run("play first first").ok();
    let server = Server::new(&dir, "--allow-host class.example");
    assert!(server.address.starts_with("http://127.0.0.1:"));
    let game = new_game(server.bot()).to_string();
    for (request, headers, body, status) in [
        ("GET /", "Host: localhost:1\r\n", "", 200),
        ("GET /data/run.js", "Host: CLASS.example\r\n", "", 200),
        ("GET /data/run.js", "Host: rebound.example\r\n", "", 403),
        ("POST /api/games", "Origin: http://other.example\r\n", &game, 403),
        ("POST /api/games", "Origin: null\r\n", &game, 403),
        ("POST /api/games", "Content-Type: text/plain\r\n", &game, 403),
        ("GET /data/../run.json", "", "", 404),
        ("GET /data/%ff.js", "", "", 404),
        ("GET /data/games-..%2f..%2frun.js", "", "", 404),
        ("POST /api/games", "", &new_game("touch x".into()).to_string(), 400),
        ("GET /api/games/..%2f..%2fruns", "", "", 404),
        ("POST /api/games", "", &new_game("first".into()).to_string(), 400),
        ("POST /api/games", "", &new_game(0.into()).to_string(), 400),
        ("POST /api/games", "", &game.replace("\"preset\":\"tictactoe\"", "\"size\":65"), 400),
        ("POST /api/games", "", &" ".repeat(66_000), 413),
    ] {
        assert_eq!(server.send(request, headers, body).0, status, "{request} {headers}");
    }
    let first = server.game(Value::Null);
    (1..8).for_each(|_| _ = server.game(Value::Null));
    assert_eq!(server.post("/api/games", &new_game(Value::Null)).0, 429);
    server.post(&first, &json!({ "action": "leave" }));
    wait_until("there is room", || server.post("/api/games", &new_game(Value::Null)).0 == 200);
    assert_eq!(server.get(&first).0, 429, "a game that is taken up again needs room too");
}

#[test]
fn a_page_cannot_name_a_rules_program_by_its_path() {
    let dir = TestDir::basic();
    dir.heap("heap").heap("other");
    let asking_for =
        |game: Value| json!({ "game": game, "players": [{ "bot": null }, { "bot": null }] });
    let plain = Server::new(&dir, "");
    for path in ["other".into(), dir.path("other").display().to_string()] {
        for key in ["rules", "preset"] {
            let status = plain.post("/api/games", &asking_for(json!({ key: path }))).0;
            assert!((400..500).contains(&status), "{key} = {path}: {status}");
        }
    }
    assert!(dir.cached("rules").is_empty());
    drop(plain);

    let server = Server::new(&dir, "--game heap");
    let game = asking_for(json!({ "rules": "other", "options": { "fault": "crash" } }));
    let started: Value = serde_json::from_str(&server.post("/api/games", &game).1).unwrap();
    let state = server.json(&format!("/api/games/{}", started["token"].as_str().unwrap()));
    assert_eq!(state["rules"], json!({ "game": "heap", "options": {} }));
}

#[test]
fn off_loopback_it_only_shows_results_unless_playing_is_switched_on() {
    let dir = TestDir::new();
    dir.run(&format!("play {} first", dir.puppet(&["turn:err=LOGGED", "turn:exit=1"]))).ok();
    dir.run("serve --bind 0.0.0.0 --private").fails(2, &["would see the private data"]);
    let server = Server::new(&dir, "--bind 0.0.0.0");
    let (status, game) =
        server.get(&format!("/data/games-{}.js", dir.json("replay")["id"].as_str().unwrap()));
    assert!(status == 200 && game.contains("crash") && !game.contains("LOGGED"));
    assert_eq!(server.post("/api/games", &new_game(Value::Null)).0, 403);
    assert_eq!(
        Server::new(&dir, "--bind 0.0.0.0 --allow-play")
            .post("/api/games", &new_game(Value::Null))
            .0,
        200
    );
}

#[test]
fn with_a_game_and_no_run_it_points_to_the_play_page() {
    let dir = TestDir::new();
    Server::new(&dir, "--game gomoku").process.wait_for(1, "/#/play\n");
    Server::new(&dir, "").process.wait_for(1, "/#/projector\n");
}

#[test]
fn a_game_is_judged_and_recorded_and_an_order_sent_twice_counts_once() {
    let dir = TestDir::new();
    let server = Server::new(
        &dir,
        &format!("--margin 60s --bot {}", dir.puppet(&[r#"turn2:say={"row":0,"col":0}"#])),
    );
    let game = server.game(server.bot());
    let slip = json!({ "action": "move", "ply": 0, "text": "99,0" });
    wait_until("the slip is taken", || server.post(&game, &slip).1 == "true");
    wait_until("it says why", || {
        server.get(&game).1.contains(r#""objection":"that is off the board"#)
    });
    for (ply, text) in [(0, "0,0"), (2, "2,2")] {
        let order = json!({ "action": "move", "ply": ply, "text": text });
        wait_until("the move is taken", || server.post(&game, &order).1 == "true");
        server.post(&game, &order);
    }
    wait_until("it is over", || server.get(&game).1.contains("illegal-move"));
    let record = &dir.games("runs/browser")[0];
    assert_eq!(record["moves"].as_array().unwrap().len(), 3);
    assert_eq!(record["players"][0], "../../x");
    says(&server.get(&game.replace("games", "played")).1, &["is taken"]);
}

#[test]
fn the_bots_of_a_closed_page_and_of_a_stopped_server_are_ended() {
    let dir = TestDir::new();
    let server = Server::new(&dir, &format!("--bot {}", dir.puppet(&[])));
    let game = server.game(server.bot());
    for is_stopped in [false, true] {
        wait_until("the bot is ready", || !server.get(&game).1.contains(r#""legal":[]"#));
        assert_eq!(dir.puppets_running().len(), 1);
        if is_stopped {
            signal(&server.process, Signal::INT);
        }
        wait_until("the bot is gone", || dir.is_tidy());
    }
    assert_eq!(Outcome::of(server.process).status, Some(130));
    assert_eq!(dir.list("runs"), [".browser-unfinished"]);
}

#[test]
fn a_game_outlives_a_killed_server_and_a_bot_that_does_not_start_again() {
    let dir = TestDir::new();
    let flag = dir.write("flags/other", "").path("flags/broken");
    let reply = r#"turn:say={"row":ROW,"col":COL,"info":{"ply":PLY}}"#;
    let spin = format!("launch:spin-while={}", flag.display());
    let bot = dir.puppet(&[&spin, "turn:err=at PLY", reply]);
    let arguments = format!("--margin 60s --startup 2s --allow-read flags --bot {bot}");
    let server = Server::new(&dir, &arguments);
    let game = server.game(server.bot());
    server.play(&game, 0, "1,0");
    server.shows(&game, r#"{\"ply\":1}"#);
    let before = server.json(&game);
    signal(&server.process, Signal::KILL);
    Outcome::of(server.process);
    let moves = format!("runs/.browser-unfinished/{}/moves.jsonl", &game[11..43]);
    dir.edit(&moves, |text| text + r#"{"row":2,"#);

    Server::new(&dir, "").shows(&game, "the server no longer offers puppet");
    dir.write("flags/broken", "");
    let server = Server::new(&dir, &arguments);
    server.shows(&game, "a bot did not start again");
    std::fs::remove_file(flag).unwrap();
    server.post(&game, &json!({ "action": "leave" }));
    server.play(&game, 2, "1,1");
    server.play(&game, 4, "1,2");
    server.shows(&game, r#""reason":"line""#);
    let record = &dir.games("runs/browser")[0];
    assert_eq!((&record["opening"], &record["moves"][1]["info"]["ply"]), (&json!(0), &json!(1)));
    assert_eq!(server.json(&game)["ms"][1], before["ms"][1]);
    assert_eq!(dir.list("runs/.browser-unfinished"), [""; 0]);
    dir.run("replay runs/browser --verify").ok();
}

#[test]
fn a_player_stays_out_and_the_clocks_go_on_when_a_game_is_taken_up_again() {
    let dir = TestDir::new();
    let crashes = dir.puppet(&["launch:err=launched", "turn:exit=1"]);
    let slow = dir.puppet(&["turn:err=LINE", "turn:sleep=30", "turn:move"]);
    let arguments = format!("--clock 600s --bot {crashes} --bot {slow}");
    let server = Server::new(&dir, &arguments);
    let bots = server.json("/api/games")["offer"]["bots"].take();
    let players = json!([{ "bot": null }, { "bot": bots[0]["key"] }, { "bot": bots[1]["key"] }]);
    let game = server.start(&json!({ "game": { "preset": "tictactoe" }, "players": players }));
    server.play(&game, 0, "2,0");
    server.shows(&game, r#""seats":[1,3]"#);
    let before = server.json(&game);
    let left = before["last_limits_ms"][2].as_u64().unwrap();
    assert!(left < 600_000 - 10, "{left}");
    assert_eq!(before["out"], json!([{ "seat": 2, "ply": 1, "reason": "crash", "detail": "" }]));

    server.post(&game, &json!({ "action": "leave" }));
    server.shows(&game, r#""legal":[{"#);
    let after = server.json(&game);
    for field in ["out", "seats", "mover", "limits_ms", "last_limits_ms"] {
        assert_eq!(after[field], before[field], "{field}");
    }
    assert_eq!(server.post(&game, &json!({ "action": "undo", "ply": 2, "to": 0 })).1, "false");
    server.play(&game, 2, "2,1");
    server.play(&game, 4, "2,2");
    server.shows(&game, r#""reason":"line""#);

    let record = &dir.games("runs/browser")[0];
    assert_eq!(column(&record["moves"], "seat"), [1, 3, 1, 3, 1]);
    assert_eq!(dir.log("runs/browser", record, 1).matches("launched").count(), 1);
    let log = dir.log("runs/browser", record, 2);
    let turn: Value = serde_json::from_str(log.lines().last().unwrap()).unwrap();
    assert_eq!([&turn["time_left_ms"], &server.json(&game)["limits_ms"][3]], [left, left]);
    dir.run("replay runs/browser --verify").prints(&["0 wrong"]);
}

#[test]
fn on_a_shared_server_a_game_and_its_logs_belong_to_one_visitor() {
    for (flags, is_logged) in [("--private", true), ("", false)] {
        let dir = TestDir::new();
        let bot = dir.puppet(&["start:err=LOGGED", "start:ready", "turn:exit=1"]);
        let server = Server::new(&dir, &format!("--allow-host class.example {flags} --bot {bot}"));
        let game = server.game(server.bot());
        let others = [game.replace("=ada", "=bob"), game.replace("?visitor=ada", "")];
        for other in &others {
            assert_eq!(server.get(other).0, 403);
            for action in ["leave", "discard"] {
                assert_eq!(server.post(other, &json!({ "action": action })).0, 403);
            }
        }
        server.shows(&game, if is_logged { "LOGGED" } else { r#""legal":[{"# });
        assert_eq!(server.get(&game).1.contains("LOGGED"), is_logged);
        server.play(&game, 0, "0,0");
        server.shows(&game, r#""reason":"crash""#);
        for (path, is_own) in [(&game, true), (&others[0], false), (&others[1], false)] {
            for path in [path, &path.replace("games", "played")] {
                assert_eq!(server.json(path).to_string().contains("LOGGED"), is_logged && is_own);
            }
            let list = server.json(&format!("/api/games{}", &path[43..]));
            assert_eq!(list["games"].as_array().unwrap().len(), usize::from(is_own));
        }
    }
}

#[test]
fn the_list_has_games_that_were_recorded_without_a_note_and_their_number_is_limited() {
    let dir = TestDir::new();
    dir.run("play first first --out runs/browser-2").ok();
    dir.write("runs/browser-3/run.json", "{").write("runs/browser-3/games.jsonl", "damaged\n");
    let games = Server::new(&dir, "runs/browser-2").json("/api/games")["games"].clone();
    assert_eq!(games.as_array().unwrap().len(), 1);
    let server = Server::new(&dir, "runs/browser-2");
    let replay = server.json(&format!("/api/played/{}", games[0]["token"].as_str().unwrap()));
    assert_eq!(replay["players"], json!(["first", "first-2"]));
    (4..2002).for_each(|n| std::fs::create_dir(dir.path(&format!("runs/browser-{n}"))).unwrap());
    says(&server.post("/api/games", &new_game(Value::Null)).1, &["holds 2000 games"]);
}

#[test]
fn it_follows_games_rulings_and_updates() {
    let dir = TestDir::new();
    class(&dir, "[playoff]\nsize = 0\n", 3, &[]);
    dir.run("tournament t.toml").ok();
    let server = Server::new(&dir, "runs/t");
    let shows = |text| wait_until(text, || server.get("/data/run.js").1.contains(text));
    shows(r#""played":6,"remaining":0"#);
    class(&dir, "[playoff]\nsize = 0\n", 4, &[]);
    dir.run("tournament t.toml --update").ok();
    shows(r#""played":12,"remaining":0"#);
    dir.run("rule runs/t disqualify b0 --reason x").ok();
    shows("b0 is disqualified");
}

#[test]
fn it_moves_on_to_a_fresh_run_and_not_to_one_that_gets_a_ruling() {
    let dir = TestDir::basic();
    let play = |count| {
        class(&dir, "[playoff]\nsize = 0\n", count, &[]);
        dir.run("tournament t.toml --fresh").ok();
    };
    play(2);
    play(3);
    let servers = ["", "runs/t-2"].map(|run| Server::new(&dir, run));
    let show = |text| {
        servers.iter().for_each(|it| wait_until(text, || it.get("/data/run.js").1.contains(text)))
    };
    dir.run("rule runs/t disqualify b0 --reason x").ok();
    dir.run("rule runs/t-2 disqualify b2 --reason x").ok();
    show("b2 is disqualified");
    play(4);
    show(r#""played":12"#);
    Server::new(&dir, "runs/t").process.wait_for(1, "runs/t-3 is a later run");
}
