//! The fair clock at a limit of 200 ms, on an idle host and on a busy one. It takes six minutes.
//!
//! `cargo bench --bench clock`

mod support;

use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use serde_json::Value;
use support::{referee, say, timed};

/// No busy loop lasts longer, even if the benchmark is killed.
const LONGEST_LOAD: Duration = Duration::from_secs(600);
const FLAGS: &str = "--time 200ms --opening 0 --sandbox require";

/// Busy loops on every core, each in a session of its own, until this is dropped.
struct Load(Vec<Child>);

impl Load {
    fn of(loops: usize) -> io::Result<Load> {
        let (allowed, mut load) = (sched_getaffinity(None)?, Load(Vec::new()));
        for core in (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)) {
            for _ in 0..loops {
                let mut command = Command::new(env::current_exe()?);
                load.0
                    .push(command.args(["spin", &core.to_string()]).stdin(Stdio::piped()).spawn()?);
            }
        }
        Ok(load)
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| _ = child.kill());
        self.0.iter_mut().for_each(|child| _ = child.wait());
    }
}

fn spin(core: usize) -> io::Result<()> {
    let mut only = CpuSet::new();
    only.set(core);
    sched_setaffinity(None, &only)?;
    rustix::process::setsid()?;
    // Its input ends when the benchmark does.
    std::thread::spawn(|| std::process::exit(io::stdin().lines().count() as i32));
    let started = Instant::now();
    while started.elapsed() < LONGEST_LOAD {}
    Ok(())
}

fn main() -> io::Result<()> {
    if env::args().nth(1).is_some_and(|word| word == "spin") {
        return spin(env::args().nth(2).and_then(|core| core.parse().ok()).unwrap_or(0));
    }
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bots/puppet.rs");
    let mut rustc = Command::new("rustc");
    assert!(
        rustc
            .args(["--edition=2024", "-O", "--out-dir"])
            .args([folder, &source])
            .status()?
            .success()
    );

    let cases = [
        (3, "computes for 50%", "burn=100", 28),
        (3, "computes for 130%", "burn=260", 20),
        (3, "spreads 130% over threads", "threads=260", 20),
        (3, "spreads 130% over children", "children=260", 20),
        (3, "naps for ever", "nap", 6),
        (3, "yields for ever", "yield", 6),
        (0, "sleeps for 130%", "sleep=260", 20),
        (0, "computes for 130%", "burn=260", 20),
        (0, "spreads 130% over threads", "threads=260", 20),
        (0, "spreads 130% over children", "children=260", 20),
    ];
    for (loops, what, action, games) in cases {
        let _load = Load::of(loops)?;
        let bot = format!("'./puppet turn:{action} turn:move'");
        let (score, _) = timed(folder, &format!("match {bot} {bot} --games {games} {FLAGS}"));
        let log = fs::read_to_string(
            folder.join(score["run"].as_str().unwrap_or_default()).join("games.jsonl"),
        )?;
        let records: Vec<Value> =
            log.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        let timeouts = records.iter().filter(|game| game["result"]["reason"] == "timeout").count();
        let moves = records.iter().flat_map(|game| game["moves"].as_array()).flatten();
        let charges: Vec<_> = moves.filter_map(|played| played["ms"].as_f64()).collect();
        let most = charges.iter().copied().fold(0.0, f64::max);
        say(format_args!(
            "{loops} busy loops a core, {what}: {timeouts} timeouts, {} moves in time, the longest charged {most:.0} ms",
            charges.len()
        ));
    }

    let _load = Load::of(30)?;
    let bot = "'./puppet turn:burn=150 turn:move'";
    let status = referee(folder, &format!("match {bot} {bot} --games 2 {FLAGS}")).output()?.status;
    say(format_args!("30 busy loops a core, computes for 75%: the run ends with {status}"));
    Ok(())
}
