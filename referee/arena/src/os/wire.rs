//! What the referee and a keeper say to each other.
//!
//! An order is one byte. [`LAUNCH`] carries the bot's three pipes and is followed by a line of
//! JSON. Each report is a line of JSON.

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

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Report {
    Started {
        pid: i32,
    },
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
