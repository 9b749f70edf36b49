//! Finding a program's descendants.

use std::fs;

use rustix::process::Pid;

/// The children of a process with one thread.
pub(super) fn children(parent: Pid) -> Vec<Pid> {
    let list = fs::read_to_string(format!("/proc/{parent}/task/{parent}/children"));
    let pid = |number: &str| Pid::from_raw(number.parse().ok()?);
    list.unwrap_or_default().split_whitespace().filter_map(pid).collect()
}
