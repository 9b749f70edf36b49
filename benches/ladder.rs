//! The built-ins against each other at 100 ms a move, or `reference` against a Gomocup engine at
//! 200 ms, from level openings.
//!
//! `cargo bench --bench ladder [-- PATH_OF_ENGINE [GAMES]]`

mod support;

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use support::{say, timed};

const GAMES: [&str; 3] = ["connect-n", "connect4", "gomoku"];

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let score = |bots: &str, flags: &str| {
        let (result, _) = timed(folder.path(), &format!("match {bots} --seed 1 --reuse {flags}"));
        let [wins, draws, games] =
            ["wins", "draws", "games"].map(|key| result[key].as_f64().unwrap_or(0.0));
        let forfeits = [0, 1].map(|row| result["standings"][row]["forfeits"].as_u64().unwrap_or(0));
        let note =
            if forfeits == [0, 0] { String::new() } else { format!(" (forfeits: {forfeits:?})") };
        format!("{:.0}%{note}", 100.0 * (wins + draws / 2.0) / games)
    };
    let arguments: Vec<_> = env::args().skip(1).filter(|word| word != "--bench").collect();
    if let Some(engine) = arguments.first() {
        let bots = format!("reference 'gomocup:{}'", Path::new(engine).canonicalize()?.display());
        let games: usize =
            arguments.get(1).map_or(Ok(200), |n| n.parse()).map_err(io::Error::other)?;
        let mut openings = Command::new(env!("CARGO_BIN_EXE_referee"));
        openings.args(["openings", "--game", "gomoku", "--count", &games.div_ceil(2).to_string()]);
        fs::write(folder.path().join("level.txt"), openings.output()?.stdout)?;
        // The wide margin leaves the result to the board.
        let flags = "--game gomoku --openings level.txt --time 200ms --margin 1s";
        say(score(&bots, &format!("{flags} --games {games}")));
        return Ok(());
    }
    let rungs = [
        ("greedy", "random"),
        ("tactical", "random"),
        ("threats", "greedy"),
        ("threats", "tactical"),
    ];
    let level = |level: u32| format!("reference:level={level}");
    let mut pairs: Vec<_> = rungs.iter().map(|&(a, b)| (a.to_owned(), b.to_owned(), 200)).collect();
    pairs.extend(
        (3..=10).map(|high| (level(high), level(high - 2), if high < 9 { 100 } else { 30 })),
    );
    pairs.push(("reference".into(), "threats".into(), 30));
    say(format_args!("| Bot | Against | Games | `{}` |", GAMES.join("` | `")));
    for (a, b, games) in pairs {
        let scores = GAMES.map(|game| {
            score(&format!("{a} {b}"), &format!("--game {game} --time 100ms --games {games}"))
        });
        say(format_args!("| `{a}` | `{b}` | {games} | {} |", scores.join(" | ")));
    }
    Ok(())
}
