//! A rules program, so that tests can play a course's own game with only Rust installed.
//!
//! Players take 1 to 3 stones from a heap of 9 to 12, and whoever takes the last wins. Whoever takes
//! 2 moves again. The option `fault` names what goes wrong at the second move.

use std::io::{self, BufRead, Write};
use std::time::Duration;
use std::{process, thread};

fn main() -> io::Result<()> {
    for (count, line) in io::stdin().lock().lines().enumerate() {
        let line = line?;
        let field = |key: &str| {
            let rest = line.split_once(&format!("\"{key}\":")).map_or("", |(_, rest)| rest);
            rest.split([',', '}']).next().unwrap_or_default().trim_matches('"')
        };
        let number = |key| field(key).parse::<usize>().unwrap_or(0);
        let (fault, taken) = (field("fault"), number("take"));
        let (stones, mover, played) = match field("type") {
            "setup" => (9 + number("seed") % 4, 1, 0),
            _ if fault == "endless" => (9, 1, 0),
            _ => {
                let next = if taken == 2 { number("mover") } else { 3 - number("mover") };
                (number("stones") - taken, next, number("played") + 1)
            }
        };
        let mut answer = answer(stones, mover, played, fault);
        match fault {
            _ if played != 2 => {}
            "crash" => {
                writeln!(io::stderr(), "Traceback: the heap fell over")?;
                process::exit(7);
            }
            "hang" => thread::sleep(Duration::from_secs(100)),
            "slow" => thread::sleep(Duration::from_millis(1500)),
            "chatter" => answer.insert_str(0, "thinking\n"),
            "twice" => answer = answer.repeat(2),
            "flood" => answer = "x".repeat(2 << 20),
            "stuck" => answer = answer.replace("\"legal\": [", "\"legal\": [], \"was\": ["),
            "moody" => {
                answer = answer.replace("\"played\"", &format!("\"n\": {count}, \"played\""))
            }
            _ => {}
        }
        if stones == 0 {
            let result = format!(r#"{{"winner": {}, "detail": "took the last"}}"#, number("mover"));
            answer =
                format!("{{\"result\": {result}, \"picture\": {{\"text\": \"none left\"}}}}\n");
        }
        io::stdout().write_all(answer.as_bytes())?;
    }
    Ok(())
}

fn answer(stones: usize, mover: usize, played: usize, fault: &str) -> String {
    let legal: Vec<_> = (1..=stones.min(3)).map(|n| format!(r#"{{"take": {n}}}"#)).collect();
    let heap: Vec<_> = (0..12).map(|place| if place < stones { mover } else { 0 }).collect();
    let state =
        format!(r#""played": {played}, "stones": {stones}, "mover": {mover}, "fault": "{fault}""#);
    let picture = format!(r#""grid": [{heap:?}], "text": "{stones} left\u001b[2J""#);
    format!(
        r#"{{"state": {{{state}}}, "mover": {mover}, "legal": [{}], "view": {{"stones": {stones}}}, "picture": {{{picture}}}}}"#,
        legal.join(", ")
    ) + "\n"
}
