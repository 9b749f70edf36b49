//! What the referee adds to each move of a rules program's game.
//!
//! `cargo bench --bench rules`
//!
//! This program is also the rules program and the bots, and none of them parses what it is sent.
//! The rules answer as Othello's do: ten legal moves, a board to view, and a picture.

mod support;

use std::io::{self, BufRead, Write};
use std::{env, fs};

use support::{say, timed};

const MOVES: usize = 60;
const GAMES: usize = 1000;
const ROUNDS: usize = 5;

fn main() -> io::Result<()> {
    match env::args().nth(1).as_deref() {
        Some("rules") => rules(),
        Some("bot") => serve(|line| match line.split('"').nth(3) {
            Some("turn") => "{\"row\":0,\"col\":3}\n",
            Some("start") => "{\"ready\":true}\n",
            _ => "",
        }),
        _ => measure(),
    }
}

fn measure() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let (folder, own) = (folder.path(), env::current_exe()?);
    fs::create_dir(folder.join("game"))?;
    fs::copy(&own, folder.join("game/program"))?;
    fs::write(folder.join("game/bot.toml"), "run = './program rules'")?;
    let bot = format!("\"'{}' bot\"", own.display());
    let flags =
        format!("--game game --opening 0 --reuse --sandbox require --games {GAMES} --jobs 1");
    let round = |_| {
        let (score, time) = timed(folder, &format!("match {bot} {bot} {flags}"));
        assert_eq!([&score["wins"], &score["standings"][0]["forfeits"]], [GAMES / 2, 0]);
        time.as_secs_f64() * 1e6 / (GAMES * MOVES) as f64
    };
    let mut times: Vec<_> = (0..ROUNDS).map(round).collect();
    times.sort_by(f64::total_cmp);
    let [least, median, most] = [0, ROUNDS / 2, ROUNDS - 1].map(|index| times[index]);
    say(format_args!(
        "{median:.0} us a move ({least:.0} to {most:.0} in {ROUNDS} rounds), with the bot's and the rules' own time"
    ));
    Ok(())
}

fn serve<'a>(answer: impl Fn(&str) -> &'a str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    io::stdin().lock().lines().try_for_each(|line| output.write_all(answer(&line?).as_bytes()))
}

fn rules() -> io::Result<()> {
    let answers: Vec<_> = (0..=MOVES).map(answer_after).collect();
    serve(|line| {
        let played = line.split_once("\"played\":").and_then(|(_, rest)| rest.split(',').next());
        &answers[played.and_then(|number| number.parse().ok()).map_or(0, |count: usize| count + 1)]
    })
}

fn answer_after(played: usize) -> String {
    let stone = |cell: usize| if cell < played { 1 + (cell + played / 4) % 2 } else { 0 };
    let board: Vec<Vec<_>> =
        (0..8).map(|row| (0..8).map(|col| stone(8 * row + col)).collect()).collect();
    let legal: Vec<_> = (0..10).map(|n| serde_json::json!({"row": n / 8, "col": n % 8})).collect();
    let result = (played == MOVES).then(|| serde_json::json!({"winner": 1}));
    let answer = serde_json::json!({
        "state": {"played": played, "board": board}, "mover": 1 + played % 2, "legal": legal,
        "view": {"board": board}, "picture": {"grid": board}, "result": result,
    });
    format!("{answer}\n")
}
