//! A course's own game, whose rules are a program that answers each line with one line.

mod answer;
mod listed;
mod state;

use std::any::Any;
use std::fmt::Debug;

pub(super) use self::answer::compact;
pub(super) use self::listed::one_word;
pub(super) use self::state::ProgramState;

/// The most moves that a game may have.
pub const MOST_MOVES: usize = 4096;

/// The way to a running rules program. Whoever implements this does the I/O.
pub trait Program: Any + Debug + Send + Sync {
    /// Sends one line, and returns the line that answers it. Neither has its newline. If the answer
    /// does not come at once, this calls `on_delay`.
    fn ask(&self, request: &str, on_delay: &mut dyn FnMut()) -> Result<String, NoAnswer>;
}

/// Why a request has no answer.
#[derive(Clone, Debug)]
pub enum NoAnswer {
    /// The referee is stopping.
    Interrupted,
    /// What the program did, as in "exited with status 1", and then any evidence on further lines.
    Failed(String),
}

/// A line to or from a rules program, as a message quotes it.
pub fn quoted(line: &str) -> String {
    const SHOWN_CHARS: usize = 2000;
    let shown = match line.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("{}… ({} bytes in all)", &line[..end], line.len()),
        None => line.into(),
    };
    format!("  {}", crate::text::printable(&shown))
}
