//! Moves a second on 15x15, beside a bare pipe and, given its path, c-gomoku-cli.
//!
//! `cargo bench --bench speed [-- PATH_OF_C_GOMOKU_CLI]`
//!
//! This program is also each runner's bots. They fill the board in reading order without parsing
//! the turn, so every game is the same 61 moves.

mod support;

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;
use std::{env, thread};

use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
use support::{say, timed};

const SIDE: usize = 15;
const MOVES: usize = 61;
const ROUNDS: usize = 7;
const FLOOR_BYTES: usize = 500;
/// The mean length of a turn in these games.
const TURN_BYTES: usize = 4850;

fn main() -> io::Result<()> {
    match env::args().skip(1).find(|word| word != "--bench").as_deref() {
        Some("echo") => echo(),
        Some("bot") => bot(),
        Some("gomocup") => gomocup_bot(),
        peer => compare(peer),
    }
}

fn compare(peer: Option<&str>) -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let bot = format!("\"'{}' bot\"", env::current_exe()?.display());
    let rate = |games: usize, jobs: usize| {
        let flags = format!(
            "--game gomoku --opening 0 --reuse --sandbox require --games {games} --jobs {jobs}"
        );
        let (score, time) = timed(folder, &format!("match {bot} {bot} {flags}"));
        assert_eq!([&score["wins"], &score["standings"][0]["forfeits"]], [games / 2, 0]);
        (games * MOVES) as f64 / time.as_secs_f64()
    };
    // The measures take turns, so that a change in the machine's mood reaches them all.
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let peer = peer.map(|peer| peer_rate(Path::new(peer), folder)).transpose()?;
        rounds.push([
            floor(FLOOR_BYTES, 1)?,
            floor(TURN_BYTES, 2)?,
            rate(2000, 1),
            rate(4000, 2),
            peer.unwrap_or(0.0),
        ]);
    }
    let [floor, turns, one, two, peer] = std::array::from_fn(|measure| {
        rounds.sort_by(|a, b| a[measure].total_cmp(&b[measure]));
        rounds[ROUNDS / 2][measure]
    });
    say(format_args!(
        "Medians of {ROUNDS} rounds, in the {} tier",
        timed(folder, "doctor").0["tier"]
    ));
    say(format_args!("pinned pipe floor          {floor:>8.0} round trips a second"));
    say(format_args!(
        "whole turns to two bots    {turns:>8.0} round trips a second, {:.0}% of the floor",
        100.0 * turns / floor
    ));
    say(format_args!(
        "match --reuse --jobs 1     {one:>8.0} moves a second, {:.0}% of the floor",
        100.0 * one / floor
    ));
    say(format_args!(
        "match --reuse --jobs 2     {two:>8.0} moves a second, {:.2} times one job",
        two / one
    ));
    if peer > 0.0 {
        say(format_args!(
            "c-gomoku-cli -sendbyboard  {peer:>8.0} moves a second; one job is {:.1} times that",
            one / peer
        ));
    }
    Ok(())
}

/// Round trips of so many `bytes` a second, to other processes on the same core in turn.
fn floor(bytes: usize, processes: usize) -> io::Result<f64> {
    const TRIPS: usize = 200_000;
    let pinned = move || {
        let mut core = CpuSet::new();
        core.set(sched_getcpu());
        sched_setaffinity(None, &core)?;
        let mut command = Command::new(env::current_exe()?);
        command.args(["echo", &bytes.to_string()]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut echoes = (0..processes).map(|_| command.spawn()).collect::<io::Result<Vec<_>>>()?;
        let (message, started) = (vec![b'.'; bytes], Instant::now());
        for trip in 0..TRIPS {
            let Child { stdin, stdout, .. } = &mut echoes[trip % processes];
            stdin.as_mut().expect("it is piped").write_all(&message)?;
            stdout.as_mut().expect("it is piped").read_exact(&mut [0; 1])?;
        }
        let rate = TRIPS as f64 / started.elapsed().as_secs_f64();
        echoes.iter_mut().try_for_each(|echo| echo.wait().map(drop)).map(|()| rate)
    };
    thread::spawn(pinned).join().expect("it does not panic")
}

fn peer_rate(peer: &Path, folder: &Path) -> io::Result<f64> {
    const GAMES: usize = 300;
    let engine = format!("cmd={} gomocup", env::current_exe()?.display());
    let mut command = Command::new(peer.canonicalize()?);
    command.args(["-each", "tc=0/10", "-engine", "name=a", &engine, "-engine", "name=b", &engine]);
    command.args(["-rule", "0", "-boardsize", "15", "-sendbyboard", "-games", &GAMES.to_string()]);
    let started = Instant::now();
    let report = command.current_dir(folder).output()?.stdout;
    let time = started.elapsed();
    let wins = String::from_utf8_lossy(&report).matches("win by five").count();
    assert_eq!(wins, GAMES, "{}", String::from_utf8_lossy(&report));
    Ok((GAMES * MOVES) as f64 / time.as_secs_f64())
}

fn echo() -> io::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let bytes = env::args().find_map(|word| word.parse().ok()).unwrap_or(FLOOR_BYTES);
    let mut message = vec![0; bytes];
    while input.read_exact(&mut message).is_ok() {
        output.write_all(b"\n")?;
    }
    Ok(())
}

/// Shows `answer` each line, in place, and sends what it writes.
fn serve(mut answer: impl FnMut(&[u8], &mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let (mut buffer, mut reply, mut filled) = (vec![0; 1 << 16], Vec::new(), 0);
    while let count @ 1.. = input.read(&mut buffer[filled..])? {
        filled += count;
        if buffer[filled - 1] == b'\n' {
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', &buffer[..std::mem::take(&mut filled)]) {
                answer(buffer[start..end].trim_ascii_end(), &mut reply)?;
                start = end + 1;
            }
            output.write_all(&reply)?;
            reply.clear();
        }
    }
    Ok(())
}

fn bot() -> io::Result<()> {
    let mut cell = 0;
    serve(|line, reply| {
        if line.starts_with(br#"{"type":"turn""#) {
            writeln!(reply, r#"{{"row":{},"col":{}}}"#, cell / SIDE, cell % SIDE)?;
            cell += 2;
        } else if line.starts_with(br#"{"type":"start""#) {
            cell = usize::from(memchr::memmem::find(line, br#""you":2"#).is_some());
            writeln!(reply, r#"{{"ready":true}}"#)?;
        }
        Ok(())
    })
}

fn gomocup_bot() -> io::Result<()> {
    let mut stones = 0;
    serve(|line, reply| {
        match line.split(|&byte| byte == b' ').next().unwrap_or_default() {
            b"START" | b"RESTART" => writeln!(reply, "OK")?,
            b"ABOUT" => writeln!(reply, "name=\"instant\"")?,
            b"BEGIN" => writeln!(reply, "0,0")?,
            b"BOARD" => stones = 0,
            b"DONE" => writeln!(reply, "{},{}", stones % SIDE, stones / SIDE)?,
            b"END" => std::process::exit(0),
            _ => stones += 1,
        }
        Ok(())
    })
}
