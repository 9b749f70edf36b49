//! What the benchmarks share.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

/// Prints a line of the report.
pub(crate) fn say(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

/// The referee, set to work in `folder` and print JSON.
pub(crate) fn referee(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_referee"));
    command.args(shell_words::split(arguments).expect("the quotes are closed"));
    command.args(["--format", "json"]).current_dir(folder);
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

/// Runs the referee, and returns what it printed and how long it took.
pub(crate) fn timed(folder: &Path, arguments: &str) -> (Value, Duration) {
    let started = Instant::now();
    let output = referee(folder, arguments).output().expect("the referee starts");
    assert!(output.status.success(), "`referee {arguments}` ended with {}", output.status);
    (serde_json::from_slice(&output.stdout).expect("it prints JSON"), started.elapsed())
}
