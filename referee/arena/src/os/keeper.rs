//! The keeper process: launches a program, waits for it, and leaves nothing of it behind.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{self, Pid, Signal, WaitOptions, WaitStatus};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::tree;
use super::wire::{self, Exit, Report};
use crate::Launch;

/// The hidden subcommand with which the binary must call [`run_keeper`].
pub const KEEPER_COMMAND: &str = "keeper";

/// Serves the referee at the other end of standard input, until it is gone.
pub fn run_keeper() -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    rustix::thread::set_name(c"bot-keeper")?;
    // Orphans become this process's children, wherever they have moved to.
    process::set_child_subreaper(Some(process::getpid()))?;
    let (signalled, signals) = UnixStream::pair()?;
    signalled.set_nonblocking(true)?;
    // The referee decides when to stop, so the last three only wake the keeper.
    for signal in [SIGCHLD, SIGHUP, SIGINT, SIGTERM] {
        signal_hook::low_level::pipe::register(signal, signals.try_clone()?)?;
    }
    let keeper = Keeper { socket, signalled };
    while let Some((order, pipes)) = wire::receive_order(&keeper.socket) {
        if order == wire::LAUNCH {
            let mut line = String::new();
            BufReader::new(&keeper.socket).read_line(&mut line)?;
            let pipes = pipes.try_into().map_err(|_| io::Error::other("pipes are missing"))?;
            keeper.tell(&keeper.keep(&serde_json::from_str(&line)?, pipes));
        }
    }
    Ok(())
}

struct Keeper {
    socket: UnixStream,
    /// Readable once a signal has come.
    signalled: UnixStream,
}

impl Keeper {
    /// Looks after one program for its whole life, and returns the last report on it.
    fn keep(&self, launch: &Launch, pipes: [OwnedFd; 3]) -> Report {
        let scratch = match tempfile::Builder::new().prefix("referee-bot-").tempdir() {
            Ok(scratch) => scratch,
            Err(error) => return Report::Failed(format!("cannot make a scratch folder: {error}")),
        };
        let leader = match spawn(launch, scratch.path(), pipes) {
            Ok(leader) => leader,
            Err(error) if is_shortage(&error) => return Report::Failed(error.to_string()),
            Err(error) => return Report::Refused(format!("{}: {error}", launch.argv[0].display())),
        };
        self.tell(&Report::Started { pid: leader.as_raw_pid() });
        let exit = self.watch(leader);
        kill_descendants(leader);
        Report::Ended(exit)
    }

    /// Returns when the leader has exited or must be ended.
    fn watch(&self, leader: Pid) -> Exit {
        loop {
            while let Ok(Some((pid, status))) = process::wait(WaitOptions::NOHANG) {
                if pid == leader {
                    return exit_of(status);
                }
            }
            let mut sources =
                [&self.socket, &self.signalled].map(|s| PollFd::new(s, PollFlags::IN));
            // Whatever the socket holds, an order to kill or its end, the program's time is up.
            if retry_on_intr(|| poll(&mut sources, None)).is_err()
                || !sources[0].revents().is_empty()
            {
                return Exit::Signal(Signal::KILL.as_raw());
            }
            let _ = (&self.signalled).read(&mut [0; 64]);
        }
    }

    /// If the referee is gone, the next read of the socket will say so.
    fn tell(&self, report: &Report) {
        let _ = (&self.socket).write_all(&wire::line(report));
    }
}

#[expect(unsafe_code)]
fn spawn(
    launch: &Launch,
    scratch: &Path,
    [input, output, errors]: [OwnedFd; 3],
) -> io::Result<Pid> {
    let mut command = Command::new(&launch.argv[0]);
    command.args(&launch.argv[1..]).current_dir(&launch.dir);
    command.envs(launch.env.iter().cloned()).env("HOME", scratch).env("TMPDIR", scratch);
    command.stdin(input).stdout(output).stderr(errors);
    let detach = || {
        process::setsid()?;
        Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?)
    };
    // SAFETY: the keeper has one thread, so the child may do anything between fork and exec.
    unsafe { command.pre_exec(detach) };
    Ok(Pid::from_child(&command.spawn()?))
}

/// Whether the host has run out of something, so that no program would have started.
fn is_shortage(error: &io::Error) -> bool {
    let shortages = [Errno::AGAIN, Errno::NOMEM, Errno::MFILE, Errno::NFILE];
    Errno::from_io_error(error).is_some_and(|errno| shortages.contains(&errno))
}

fn kill_descendants(leader: Pid) {
    let _ = process::kill_process_group(leader, Signal::KILL);
    // Each death hands its orphans to the keeper, so this works down the whole tree.
    loop {
        let children = tree::children(process::getpid());
        if children.is_empty() {
            return;
        }
        for &child in &children {
            let _ = process::kill_process(child, Signal::KILL);
        }
        for child in children {
            let _ = retry_on_intr(|| process::waitpid(Some(child), WaitOptions::empty()));
        }
    }
}

fn exit_of(status: WaitStatus) -> Exit {
    let by_signal = || status.terminating_signal().map_or(Exit::Unknown, Exit::Signal);
    status.exit_status().map_or_else(by_signal, Exit::Code)
}
