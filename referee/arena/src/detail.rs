//! The words that explain a forfeit: one sentence, then the evidence.

use std::path::Path;
use std::time::Duration;

use rules::any::{Allowance, Game, GameClock};
use rules::text::excerpt;

use crate::bot::Remains;
use crate::clock::Account;
use crate::fault::{Fault, Owed, Silence, Stray};
use crate::os::Exit;
use crate::setup::Limits;
use crate::{Clock, Contestant, Dialect, Player, Tier, denial};

/// How many of a bot's last lines are shown when it dies, and how many frames of a stack.
const LAST_LINES: usize = 10;
const TOP_FRAMES: usize = 2;

/// The circumstances of a fault.
pub(crate) struct Case<'a> {
    pub(crate) contestant: Contestant<'a>,
    pub(crate) owed: Owed,
    pub(crate) game: &'a Game,
    /// How many of the game's moves were given.
    pub(crate) opening: usize,
    pub(crate) limits: Limits,
    /// The time that it had for a move.
    pub(crate) allowance: Allowance,
    pub(crate) tier: Tier,
    pub(crate) remains: &'a Remains,
    /// The log of `remains`, as text.
    pub(crate) log: &'a str,
}

impl Case<'_> {
    pub(crate) fn detail(&self, fault: &Fault) -> String {
        let mut lines = vec![format!("{} {}", self.contestant.name, self.story(fault))];
        match fault {
            Fault::Overdue { account, .. } => {
                lines.push(times(account));
                let is_silent = matches!(self.owed, Owed::Ready) && self.remains.strays.is_empty();
                lines.extend(self.last_lines().filter(|_| is_silent && !self.only_met_the_end()));
                lines.extend(self.denial(self.log));
            }
            Fault::Gone(Some(Exit::OverMemory(_))) => {}
            Fault::Gone(exit) => {
                // A file that ends quietly without a word of the protocol may be the wrong file.
                let is_quiet =
                    exit.is_some_and(Exit::is_success) && matches!(self.owed, Owed::Ready);
                lines.extend(self.command().filter(|_| is_quiet));
                lines.extend(self.last_lines());
                lines.extend(self.denial(self.log).or_else(|| self.of_missing_module()));
            }
            Fault::Unlaunched(why) => lines.extend(self.denial(why)),
            _ => {}
        }
        lines.extend(self.hint(fault));
        lines.join("\n")
    }

    fn story(&self, fault: &Fault) -> String {
        let ready = self.dialect().ready();
        let (answer, answering, limit) = match self.owed {
            Owed::Ready => {
                (format!("say {ready}"), format!("saying {ready}"), self.limits.startup_ms)
            }
            Owed::Move(number) => (
                format!("answer move {number}"),
                format!("answering move {number}"),
                self.allowance.limit_ms(),
            ),
        };
        match fault {
            Fault::Unbuilt(why) => format!("did not build: {why}"),
            Fault::Unlaunched(why) => format!("could not be launched: {why}"),
            Fault::Overdue { silence, stray, .. } => {
                let lead = stray.as_ref().map_or(String::new(), |stray| {
                    format!("printed `{}`, {}, and ", excerpt(&stray.line), self.why_not(stray))
                });
                format!(
                    "{lead}did not {answer} within {limit} ms{}{}",
                    self.source_of_time(),
                    clause(silence)
                )
            }
            Fault::Gone(Some(exit)) => format!("{exit} before {answering}"),
            Fault::Gone(None) => format!("closed its output before {answering}"),
            Fault::Declined(line) => format!("said `{}` in place of {answering}", excerpt(line)),
            Fault::Overlong => format!("printed a line of over 1 MiB before {answering}"),
            Fault::Stray(stray) => format!(
                "printed `{}` before {answering}; under --strict, debug output must go to standard error",
                excerpt(&stray.line)
            ),
            Fault::Refused { line, refusal } => {
                format!("sent `{}` in {answering}: {}", excerpt(line), refusal.why)
            }
        }
    }

    /// Where the time for a move came from, as a clause, if it was not the same for every move.
    fn source_of_time(&self) -> String {
        let time = self.limits.time;
        match (self.owed, time.game_clock) {
            (Owed::Ready, _) | (_, None) => String::new(),
            (_, Some(GameClock::Total { .. })) => format!(", all that it had left of {time}"),
            (_, Some(GameClock::Bank { .. })) => {
                let bank = self.allowance.limit_ms() - time.time_ms;
                format!(
                    ", which is {} ms for the move and the {bank} ms left in its bank",
                    time.time_ms
                )
            }
        }
    }

    fn why_not(&self, stray: &Stray) -> String {
        let error = serde_json::from_str::<serde::de::IgnoredAny>(&stray.line).err();
        match (error.filter(|_| stray.line.trim_start().starts_with('{')), self.owed) {
            _ if stray.other_ply => "whose \"ply\" is not this turn's".into(),
            _ if stray.line.trim() == "}" => {
                "where the whole JSON object must be on one line".into()
            }
            (Some(error), _) => format!("which is not valid JSON at column {}", error.column()),
            (None, Owed::Ready) => format!("which is not {}", self.dialect().ready()),
            (None, _) if self.dialect() == Dialect::Gomocup => "which is not `X,Y`".into(),
            (None, Owed::Move(_)) => {
                let example = serde_json::json!(self.game.legal().first());
                format!("which is not a move such as {}", excerpt(&example.to_string()))
            }
        }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.contestant.player.dialect()
    }

    fn command(&self) -> Option<String> {
        let Player::Bot(launch) = self.contestant.player else { return None };
        let program = Path::new(&launch.argv[0]).file_name()?;
        let words =
            [program].into_iter().chain(launch.argv[1..].last().map(|last| last.as_os_str()));
        let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
        Some(format!("What ran was `{}`.", excerpt(&words.join(" "))))
    }

    fn denial(&self, words: &str) -> Option<String> {
        let Player::Bot(launch) = self.contestant.player else { return None };
        denial::explain(self.tier, launch, words)
    }

    fn last_lines(&self) -> Option<String> {
        // Java and Node.js print the error first, so only the top of each stack is kept.
        let mut frames = 0;
        let is_kept = |line: &&str| {
            let is_frame = line.starts_with([' ', '\t']) && line.trim_start().starts_with("at ");
            frames = if is_frame { frames + 1 } else { 0 };
            frames <= TOP_FRAMES && !line.trim().is_empty()
        };
        let lines: Vec<_> = self.log.lines().filter(is_kept).collect();
        let last = lines[lines.len().saturating_sub(LAST_LINES)..].iter();
        let quoted = last.map(|line| format!("\n  {}", excerpt(&line.replace('\t', "    "))));
        (!lines.is_empty()).then(|| format!("Its last output:{}", quoted.collect::<String>()))
    }
}

fn clause(silence: &Silence) -> String {
    match silence {
        Silence::Total => String::new(),
        Silence::NotReading => ": it had not read the whole message".into(),
        Silence::Unfinished(start) => format!(": it printed `{start}` with no newline after it"),
        Silence::Late => ": its answer came too late".into(),
    }
}

/// The charge as a sum. Each part is rounded up, and the total is the sum of the parts as shown.
fn times(account: &Account) -> String {
    let ms = |time: Duration| time.as_micros().div_ceil(1000);
    if account.clock == Clock::Wall {
        return format!("It was charged {} ms, by the wall clock.", ms(account.charged()));
    }
    let (computing, idle) = match account.cores {
        1 => ("computing".into(), "idle"),
        cores => (
            format!("computing (its CPU time divided by {cores} cores)"),
            "in which it left those cores unused",
        ),
    };
    let stalling = if account.is_stalling { account.waited } else { Duration::ZERO };
    let usual = [(account.computing, computing.as_str()), (account.idle, idle)];
    let unusual = [
        (account.unread, "in which its short-lived processes or threads could not be read"),
        (account.debt, "computing between its turns"),
        (stalling, "of waiting that it caused itself, on a host that was not that busy"),
    ];
    let parts = usual.into_iter().chain(unusual.into_iter().filter(|(time, _)| !time.is_zero()));
    let total: u128 = parts.clone().map(|(time, _)| ms(time)).sum();
    let sum: Vec<_> = parts.map(|(time, what)| format!("{} ms {what}", ms(time))).collect();
    let mut text = format!("It was charged {total} ms: {}.", sum.join(" + "));
    if !account.is_stalling {
        text +=
            &format!(" It was not charged for {} ms of waiting for a core.", ms(account.waited));
    }
    text
}
