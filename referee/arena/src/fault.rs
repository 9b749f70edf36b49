//! Every way to forfeit.

use rules::Reason;
use rules::protocol::Refusal;

use crate::Tier;
use crate::clock::Account;
use crate::os::Exit;
use crate::setup::Limits;

/// What a bot did wrong.
pub(crate) enum Fault {
    Unbuilt(String),
    Unlaunched(String),
    Overdue {
        account: Box<Account>,
        silence: Silence,
        /// The last debug line on standard output since the message was sent.
        stray: Option<Stray>,
    },
    /// Its output ended. It has exited too if there is a status.
    Gone(Option<Exit>),
    Overlong,
    /// A Gomocup engine's line that says that it cannot go on.
    Declined(String),
    /// A debug line, where those are forbidden.
    Stray(Stray),
    Refused {
        line: String,
        refusal: Refusal,
    },
}

/// What there was in place of an answer when the time ran out.
pub(crate) enum Silence {
    Total,
    /// The bot had not taken in the whole message.
    NotReading,
    /// The start of a line.
    Unfinished(String),
    /// The answer, too late.
    Late,
}

/// A line of standard output that was not the answer.
pub(crate) struct Stray {
    pub(crate) line: String,
    pub(crate) other_ply: bool,
}

/// What the bot owed when it failed.
#[derive(Clone, Copy)]
pub(crate) enum Owed {
    Ready,
    /// The move with this number, from 1.
    Move(usize),
}

impl Fault {
    pub(crate) fn reason(&self, owed: Owed) -> Reason {
        match (self, owed) {
            (Fault::Refused { refusal, .. }, _) => refusal.reason,
            (Fault::Gone(Some(Exit::OverMemory(_))), _) => Reason::Memory,
            (Fault::Overlong | Fault::Stray(_), _) => Reason::BadReply,
            (Fault::Declined(_), Owed::Move(_)) => Reason::BadReply,
            (Fault::Overdue { .. }, Owed::Move(_)) => Reason::Timeout,
            (Fault::Gone(_) | Fault::Unlaunched(_), Owed::Move(_)) => Reason::Crash,
            _ => Reason::NoStart,
        }
    }

    /// What happened to the bot, if that was the host's doing and no fault of its own.
    pub(crate) fn host_failure(&self, tier: Tier) -> Option<String> {
        match self {
            Fault::Gone(Some(exit)) => exit.host_failure(tier),
            _ => None,
        }
    }

    /// Java and Node.js are told the memory limit, and give up by themselves when they reach it.
    pub(crate) fn reconsider(&mut self, log: &str, limits: Limits) {
        let signs = ["OutOfMemoryError: Java heap space", "JavaScript heap out of memory"];
        if matches!(self, Fault::Gone(_)) && signs.iter().any(|sign| log.contains(sign)) {
            *self = Fault::Gone(Some(Exit::OverMemory(limits.memory_bytes)));
        }
    }
}
