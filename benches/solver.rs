//! The solver on a file of Connect Four positions, beside any other solvers.
//!
//! `cargo bench --bench solver -- FILE COUNT [COMMAND_OF_PEER...]`
//!
//! A line of the file is `moves score`. A peer reads a line of moves, and prints at once a line
//! whose second word is the score. Every score is checked.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

const ROUNDS: usize = 3;
/// A quick win. The clock starts once a solver has answered it, and so has started up.
const WARM_UP: (&str, &str) = ("4455", "18");

fn main() -> io::Result<()> {
    let arguments: Vec<_> = env::args().skip(1).filter(|word| word != "--bench").collect();
    let [file, count, peers @ ..] = &arguments[..] else {
        return writeln!(
            io::stdout(),
            "give a file of positions, how many to solve, and any peers"
        );
    };
    let text = fs::read_to_string(file)?;
    let lines = text.lines().take(count.parse().map_err(io::Error::other)?);
    let positions: Vec<_> = lines.filter_map(|line| line.trim().split_once(' ')).collect();
    let own =
        |threads| format!("'{}' solve --batch --threads {threads}", env!("CARGO_BIN_EXE_referee"));
    let solvers = [("one thread", own(1)), ("two threads", own(2))].into_iter();
    let solvers = solvers.chain(peers.iter().map(|peer| (peer.as_str(), peer.clone())));
    let mut solvers: Vec<_> = solvers.map(|(name, command)| (name, command, Vec::new())).collect();
    // The solvers take turns, so that a change in the machine's speed reaches them all.
    for _ in 0..ROUNDS {
        for (_, command, times) in &mut solvers {
            times.push(time(command, &positions)?);
        }
    }
    for (name, _, mut times) in solvers {
        times.sort();
        let mean = times[ROUNDS / 2].as_secs_f64() * 1000.0 / positions.len() as f64;
        writeln!(io::stdout(), "{name}: {mean:.3} ms a position, all {} right", positions.len())?;
    }
    Ok(())
}

/// How long one process takes for all the positions, without its start-up.
fn time(command: &str, positions: &[(&str, &str)]) -> io::Result<Duration> {
    let words = shell_words::split(command).map_err(io::Error::other)?;
    let mut solver = Command::new(&words[0]);
    solver.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut solver = solver.spawn()?;
    let (mut input, output) =
        solver.stdin.take().zip(solver.stdout.take()).expect("both are piped");
    let mut answers = BufReader::new(output).lines();
    let mut ask = |&(moves, score): &(&str, &str)| {
        input.write_all(format!("{moves}\n").as_bytes())?;
        let answer = answers.next().transpose()?.unwrap_or_default();
        assert_eq!(answer.split_whitespace().nth(1), Some(score), "`{command}` on {moves}");
        io::Result::Ok(())
    };
    ask(&WARM_UP)?;
    let started = Instant::now();
    positions.iter().try_for_each(ask)?;
    let time = started.elapsed();
    drop(input);
    solver.wait().map(|_| time)
}
