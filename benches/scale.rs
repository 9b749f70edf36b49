//! A round robin of 300 confined built-ins: memory, pace, files, and the time of `standings`.
//!
//! `cargo bench --bench scale [-- ENTRANTS]`

mod support;

use std::fs::{self, File};
use std::io::{self, Read};
use std::time::{Duration, Instant};

use support::{referee, say, timed};

fn main() -> io::Result<()> {
    let entrants: usize = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(300);
    let games = entrants * (entrants - 1);
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    fs::write(folder.join("t.toml"), "[[bots]]\nrun = 'random'\n".repeat(entrants))?;

    let started = Instant::now();
    let mut command = referee(folder, "tournament t.toml --seed 1 --sandbox require");
    let mut run = command.stdout(File::create(folder.join("result.json"))?).spawn()?;
    let (mut peak_kib, mut played, mut log) = (0, 0, None);
    // When each fifth of the qualifier was over.
    let mut marks = vec![Duration::ZERO];
    while run.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap_or_default();
        let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
        peak_kib = peak.and_then(|kib| kib.parse().ok()).unwrap_or(peak_kib);
        log = log.or_else(|| File::open(folder.join("runs/t/games.jsonl")).ok());
        let mut new = Vec::new();
        log.as_mut().map(|log| log.read_to_end(&mut new)).transpose()?;
        played += new.iter().filter(|&&byte| byte == b'\n').count();
        marks.extend((played * 5 >= games * marks.len()).then(|| started.elapsed()));
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(run.wait()?.success());

    let pace = |span: &[Duration]| {
        format!("{:.0}", games as f64 / 5.0 / (span[1] - span[0]).as_secs_f64())
    };
    let paces: Vec<_> = marks.windows(2).map(pace).collect();
    let files = walkdir::WalkDir::new(folder.join("runs/t"))
        .into_iter()
        .flatten()
        .filter(|e| e.path().is_file());
    let sizes: Vec<_> = files.filter_map(|file| Some(file.metadata().ok()?.len())).collect();
    say(format_args!(
        "{entrants} entrants, {games} qualifier games, {:.0} s",
        started.elapsed().as_secs_f64()
    ));
    say(format_args!("the referee's peak memory: {:.1} MB", f64::from(peak_kib) * 1024.0 / 1e6));
    say(format_args!("games a second in each fifth: {}", paces.join(", ")));
    say(format_args!(
        "run folder: {} files, {} MB",
        sizes.len(),
        sizes.iter().sum::<u64>() / 1_000_000
    ));
    let (standings, time) = timed(folder, "standings runs/t");
    say(format_args!("standings of {} games: {:.2} s", standings["games"], time.as_secs_f64()));
    Ok(())
}
