//! Every way to forfeit, and the words that explain each.

use std::time::Duration;

use rules::Reason;
use rules::protocol::Refusal;
use rules::text::excerpt;

use crate::Limits;
use crate::os::Exit;

/// How many of a bot's last lines are shown when it dies.
const LAST_LINES: usize = 10;
const TOP_FRAMES: usize = 2;

/// What a bot did wrong.
pub(crate) enum Fault {
    Unbuilt(String),
    Unlaunched(String),
    Overdue {
        silence: Silence,
        /// The last debug line on standard output since the message was sent.
        stray: Option<Stray>,
    },
    /// Its output ended. It has exited too if there is a status.
    Gone(Option<Exit>),
    Overlong,
    /// A debug line, where those are forbidden.
    Stray(Stray),
    Refused {
        line: String,
        refusal: Refusal,
        /// Whether the line could be a second answer to the bot's previous turn.
        maybe_stale: bool,
    },
}

/// What there was in place of an answer when the time ran out.
pub(crate) enum Silence {
    Total,
    /// The bot had not taken in the whole message.
    NotReading,
    /// The start of a line.
    Unfinished(String),
    /// The answer, after this long.
    Late(Duration),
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
            (Fault::Overlong | Fault::Stray(_), _) => Reason::BadReply,
            (Fault::Overdue { .. }, Owed::Move(_)) => Reason::Timeout,
            (Fault::Gone(_), Owed::Move(_)) => Reason::Crash,
            _ => Reason::NoStart,
        }
    }

    /// One sentence, then any evidence on lines of its own.
    pub(crate) fn detail(&self, name: &str, owed: Owed, limits: Limits, log: &[u8]) -> String {
        let (answer, answering, awaited, limit) = match owed {
            Owed::Ready => {
                let ready = r#"{"ready":true}"#;
                (format!("say {ready}"), format!("saying {ready}"), "`ready`", limits.startup_ms)
            }
            Owed::Move(number) => (
                format!("answer move {number}"),
                format!("answering move {number}"),
                "a move",
                limits.time_ms,
            ),
        };
        let story = match self {
            Fault::Unbuilt(why) => format!("did not build: {why}"),
            Fault::Unlaunched(why) => format!("could not be launched: {why}"),
            Fault::Overdue { silence, stray } => {
                let lead = stray.as_ref().map_or(String::new(), |stray| {
                    format!("printed `{}`, {}, and ", excerpt(&stray.line), stray.why_not(awaited))
                });
                let evidence = if let Owed::Ready = owed { last_lines(log) } else { String::new() };
                format!("{lead}did not {answer} within {limit} ms{}{evidence}", silence.clause())
            }
            Fault::Gone(Some(exit)) => format!("{exit} before {answering}{}", last_lines(log)),
            Fault::Gone(None) => format!("closed its output before {answering}{}", last_lines(log)),
            Fault::Overlong => format!("printed a line of over 1 MiB before {answering}"),
            Fault::Stray(stray) => format!(
                "printed `{}` before {answering}; under --strict, debug output must go to standard error",
                excerpt(&stray.line)
            ),
            Fault::Refused { line, refusal, maybe_stale } => {
                let hint = if *maybe_stale {
                    "\nIf it printed two moves on its previous turn, this is the second of them: \
                     print one move a turn, or echo \"ply\" in each reply."
                } else {
                    ""
                };
                format!("sent `{line}` in {answering}: {}{hint}", refusal.why)
            }
        };
        format!("{name} {story}")
    }
}

impl Silence {
    fn clause(&self) -> String {
        match self {
            Silence::Total => String::new(),
            Silence::NotReading => ": it had not read the whole message".into(),
            Silence::Unfinished(start) => {
                format!(": it printed `{start}` with no newline after it")
            }
            Silence::Late(time) => format!(": its answer came after {} ms", time.as_millis()),
        }
    }
}

impl Stray {
    fn why_not(&self, awaited: &str) -> String {
        let error = serde_json::from_str::<serde::de::IgnoredAny>(&self.line).err();
        match error.filter(|_| self.line.trim_start().starts_with('{')) {
            _ if self.other_ply => "whose \"ply\" is not this turn's".into(),
            Some(error) => format!("which is not valid JSON at column {}", error.column()),
            None => format!("which is not {awaited}"),
        }
    }
}

fn last_lines(log: &[u8]) -> String {
    let log = String::from_utf8_lossy(log);
    // Java and Node.js print the error first, so only the top of each stack is kept.
    let mut frames = 0;
    let is_kept = |line: &&str| {
        let is_frame = line.starts_with([' ', '\t']) && line.trim_start().starts_with("at ");
        frames = if is_frame { frames + 1 } else { 0 };
        frames <= TOP_FRAMES && !line.trim().is_empty()
    };
    let lines: Vec<_> = log.lines().filter(is_kept).collect();
    let lines = &lines[lines.len().saturating_sub(LAST_LINES)..];
    if lines.is_empty() {
        return String::new();
    }
    let quoted = lines.iter().map(|line| format!("\n  {}", excerpt(&line.replace('\t', "    "))));
    format!("\nIts last output:{}", quoted.collect::<String>())
}
