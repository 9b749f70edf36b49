//! Two promises of `reference`: that it never gives up a won or drawn game of Connect Four, and that
//! it is never late, even on the largest board. The benchmark fails if one is broken.
//!
//! `cargo bench --bench reference [-- connect4|late]`
//!
//! This program is also the opponent in Connect Four.

mod support;

use std::io::{self, BufRead};
use std::{env, fs};

use bots::Builtin;
use bots::solver::{Control, Solver};
use rules::connect::{Board, Cell, Rules};
use serde_json::Value;
use support::{say, timed};

/// The opponent plays at random for up to this many of its moves, as the game's seed decides.
const MOST_RANDOM_MOVES: u64 = 5;

fn main() -> io::Result<()> {
    match env::args().skip(1).find(|word| word != "--bench").as_deref() {
        Some("opponent") => opponent(),
        Some("connect4") => connect_four(),
        Some("late") => lateness(),
        _ => connect_four().and_then(|()| lateness()),
    }
}

/// The records of a match.
fn games(arguments: &str) -> io::Result<Vec<Value>> {
    let folder = tempfile::tempdir()?;
    timed(folder.path(), &format!("match {arguments} --seed 1 --out run"));
    let log = fs::read_to_string(folder.path().join("run/games.jsonl"))?;
    let lines: Vec<Value> = log.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    Ok(lines.into_iter().filter(|line| line["type"] == "game").collect())
}

fn moves(game: &Value) -> impl Iterator<Item = &Value> {
    game["moves"].as_array().into_iter().flatten()
}

fn connect_four() -> io::Result<()> {
    let opponent = format!("\"'{}' opponent\"", env::current_exe()?.display());
    let games = games(&format!("{opponent} reference --game connect4 --games 100 --opening 0"))?;
    let rules = Rules::new(6, 7, 4, true).map_err(io::Error::other)?;
    let solver = Solver::new(rules, 2 << 30, num_cpus::get()).map_err(io::Error::other)?;
    let control = Control::default();
    let (mut played, mut proved, mut worse) = (0, 0, 0);
    for game in &games {
        assert!(game["result"]["forfeited"].is_null(), "{game}");
        let seat = usize::from(game["players"][0] != "reference");
        let mut board = Board::new(rules);
        for (ply, record) in moves(game).enumerate() {
            let [row, col] = ["row", "col"].map(|key| record[key].as_u64().unwrap_or(0) as u8);
            let cell = Cell { row, col };
            if ply % 2 == seat {
                let before = solver.solve(&board, true, &control).outcome();
                worse +=
                    usize::from(solver.solve_move(&board, cell, true, &control).outcome() < before);
                proved += usize::from(record["info"]["proved"].is_string());
                played += 1;
            }
            board = board.after(cell);
        }
    }
    say(format_args!(
        "Connect Four: in {} games, {worse} of its {played} moves made the outcome worse; \
         {proved} had `proved`",
        games.len()
    ));
    assert_eq!(worse, 0);
    Ok(())
}

fn lateness() -> io::Result<()> {
    never_late("64x64", "reference --rows 64 --cols 64 --connect 5")?;
    // Each of these games starts the solver in a new process, whose memory is yet to be supplied.
    never_late("Connect Four", "random --game connect4")
}

fn never_late(name: &str, opponent_and_game: &str) -> io::Result<()> {
    let games = games(&format!("reference {opponent_and_game} --time 20ms --games 200"))?;
    let forfeits = games.iter().filter(|game| !game["result"]["forfeited"].is_null()).count();
    let times: Vec<_> = games.iter().flat_map(moves).filter_map(|ply| ply["ms"].as_f64()).collect();
    say(format_args!(
        "{name} at 20 ms: {forfeits} forfeits in {} games; the longest of {} moves took {:.1} ms",
        games.len(),
        times.len(),
        times.iter().copied().fold(0.0, f64::max)
    ));
    assert_eq!(forfeits, 0);
    Ok(())
}

fn opponent() -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        let line = line?;
        let message: Value = serde_json::from_str(&line)?;
        let [ply, seed] = ["ply", "seed"].map(|key| message[key].as_u64().unwrap_or(0));
        let is_early = ply / 2 <= seed % MOST_RANDOM_MOVES;
        let name = if is_early { "random" } else { "negamax:depth=10,eval=open" };
        let bot = Builtin::parse(name).expect("it is a built-in").map_err(io::Error::other)?;
        bots::serve(&bot, line.as_bytes(), io::stdout()).map_err(io::Error::other)?;
    }
    Ok(())
}
