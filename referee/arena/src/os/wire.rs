//! What the referee and a keeper say to each other.
//!
//! An order is one byte. [`LAUNCH`] carries the bot's three pipes and is followed by a line of
//! JSON with the launch and the budget. Each report is a line of JSON.

use std::fmt;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize};

pub(super) const LAUNCH: u8 = b'L';
/// Ends the bot. It is ignored when the bot has ended by itself.
pub(super) const KILL: u8 = b'K';

/// What a program may use up.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Budget {
    pub(crate) memory_bytes: u64,
    pub(crate) scratch_bytes: u64,
    /// Processes and threads together.
    pub(crate) tasks: u64,
    pub(crate) open_files: u64,
    /// A build may start other programs in every tier.
    pub(crate) is_build: bool,
}

impl Budget {
    pub(crate) const BUILD: Budget = Budget {
        memory_bytes: 4 << 30,
        scratch_bytes: 1 << 30,
        tasks: 1024,
        open_files: 4096,
        is_build: true,
    };

    pub(crate) fn of_bot(memory_bytes: u64) -> Budget {
        Budget {
            memory_bytes,
            scratch_bytes: 256 << 20,
            tasks: 128,
            open_files: 256,
            is_build: false,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Report {
    /// Both ids are as the referee sees them.
    Started { keeper: i32, leader: i32 },
    /// The program cannot be run.
    Refused(String),
    /// The host cannot run any program just now.
    Failed(String),
    /// The program and all that it started are gone.
    Ended(Exit),
}

/// How a program ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Exit {
    Code(i32),
    Signal(i32),
    /// It was ended for going over its [`Budget`], with the limit.
    OverMemory(u64),
    OverTasks(u64),
    /// Its keeper was lost.
    Unknown,
}

impl Exit {
    pub(crate) fn is_success(self) -> bool {
        matches!(self, Exit::Code(0))
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Exit::Code(code) => write!(f, "exited with status {code}"),
            Exit::Signal(number) => match signal_hook::low_level::signal_name(number) {
                Some("SIGSEGV") => f.write_str("was killed by SIGSEGV (a bad memory access)"),
                Some(name) => write!(f, "was killed by {name}"),
                None => write!(f, "was killed by signal {number}"),
            },
            Exit::OverMemory(limit) => {
                write!(f, "went over its memory limit of {} MiB", limit >> 20)
            }
            Exit::OverTasks(limit) => write!(f, "went over its limit of {limit} threads"),
            Exit::Unknown => f.write_str("was killed"),
        }
    }
}

pub(super) fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("messages are plain data");
    line.push(b'\n');
    line
}

const SPACE: usize = rustix::cmsg_space!(ScmRights(3));

pub(super) fn send_order(socket: impl AsFd, order: u8, pipes: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(pipes));
    sendmsg(socket, &[IoSlice::new(&[order])], &mut control, SendFlags::empty())?;
    Ok(())
}

/// The next order with its pipes; `None` once the referee is gone.
pub(super) fn receive_order(socket: impl AsFd) -> Option<(u8, Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut order = [0];
    let received = rustix::io::retry_on_intr(|| {
        recvmsg(&socket, &mut [IoSliceMut::new(&mut order)], &mut control, RecvFlags::CMSG_CLOEXEC)
    });
    let pipes = control.drain().flat_map(|message| match message {
        RecvAncillaryMessage::ScmRights(pipes) => pipes.collect(),
        _ => Vec::new(),
    });
    (received.ok()?.bytes == 1).then(|| (order[0], pipes.collect()))
}
