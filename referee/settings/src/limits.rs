//! The limits on bots, as flags and as `[limits]`.

use std::num::NonZeroU16;
use std::path::Path;
use std::str::FromStr;

use arena::any::Limits;
use common::input::{self, Strings, Word};
use common::{Error, Result};
use entrants::sandbox::{Confinement, Mode};
use rules::any::{GameClock, Rules, TimeControl};
use rules::protocol::NO_LIMIT;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use crate::time::{ClockTime, Millis, TimeLimit, time_flag};

pub const USUAL_MARGIN_MS: u32 = 25;

#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[command(next_help_heading = "Limits")]
#[serde(deny_unknown_fields, expecting = "a [limits] section")]
pub struct LimitOptions {
    /// Per-move limit: 500ms, 2s, a number of seconds, or none [default: longer side / 4 seconds]
    #[arg(long, value_parser = TimeLimit::or_none)]
    time: Option<TimeLimit>,
    /// Time for a whole game in place of a limit for each move, and what each move adds: 60s or 60s+1s
    #[arg(long, value_name = "TIME", conflicts_with_all = ["time", "bank"])]
    clock: Option<ClockTime>,
    /// Time for each game that a move draws on when it runs over --time
    #[arg(long, value_name = "TIME")]
    bank: Option<Millis>,
    /// Lateness that is forgiven, and not told to the bot [default: 25ms]
    #[arg(long, value_name = "TIME")]
    margin: Option<Millis>,
    /// Time from launch to `ready` [default: 10s]
    #[arg(long, value_name = "TIME")]
    startup: Option<TimeLimit>,
    /// Memory for each bot: 512MiB or 2GiB [default: 1GiB]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Memory>,
    /// Cores for the bot whose move it is [default: 1]
    #[arg(long, value_name = "N")]
    cores: Option<NonZeroU16>,
    /// auto (the best that this host has), require (refuse a weak one) or off [default: auto]
    #[arg(long, value_name = "MODE")]
    sandbox: Option<Word<Mode>>,
    /// A file or folder that confined bots may read too; it can be given more than once
    #[arg(long, value_name = "PATH")]
    #[serde(default, deserialize_with = "paths")]
    #[schemars(with = "Strings")]
    allow_read: Vec<String>,
    /// Any output that is not the reply forfeits at once
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_name = "BOOL", hide_possible_values = true)]
    strict: Option<bool>,
}

fn paths<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Strings::deserialize(deserializer).map(Strings::into_list)
}

impl LimitOptions {
    /// The flags that ask for these options, except for [`LimitOptions::time_flag`].
    pub fn flags(&self) -> Vec<String> {
        let mut flags = Vec::from_iter(self.bank.map(|bank| format!("--bank={}ms", bank.0)));
        flags.extend(self.margin.map(|margin| format!("--margin={}ms", margin.0)));
        flags.extend(self.startup.map(|startup| format!("--startup={}ms", startup.0)));
        flags.extend(self.memory.map(|memory| format!("--memory={}KiB", memory.0 >> 10)));
        flags.extend(self.cores.map(|cores| format!("--cores={cores}")));
        flags.extend(self.sandbox.map(|mode| format!("--sandbox={:?}", mode.0).to_lowercase()));
        flags.extend(self.allow_read.iter().map(|path| format!("--allow-read={path}")));
        flags.extend(self.strict.filter(|&strict| strict).map(|_| "--strict".into()));
        flags
    }

    /// These options without those that depend on this machine: its sandbox and its paths.
    pub(crate) fn for_any_host(&self) -> LimitOptions {
        LimitOptions { sandbox: None, allow_read: Vec::new(), ..self.clone() }
    }

    /// Fills in from `file` whatever these options do not set. Call `anchored` on both first.
    /// `--time` replaces the file's clock, and `--clock` replaces both its time and its bank.
    pub(crate) fn over(self, file: LimitOptions) -> LimitOptions {
        LimitOptions {
            time: self.time.or(file.time.filter(|_| self.clock.is_none())),
            clock: self.clock.or(file.clock.filter(|_| self.time.is_none())),
            bank: self.bank.or(file.bank.filter(|_| self.clock.is_none())),
            margin: self.margin.or(file.margin),
            startup: self.startup.or(file.startup),
            memory: self.memory.or(file.memory),
            cores: self.cores.or(file.cores),
            sandbox: self.sandbox.or(file.sandbox),
            allow_read: [file.allow_read, self.allow_read].concat(),
            strict: self.strict.or(file.strict),
        }
    }

    /// Refuses a clock beside a time or a bank.
    pub(crate) fn check_clock(&self) -> Result<()> {
        let other = self.time.map(|_| "time").or(self.bank.map(|_| "bank"));
        let Some(other) = other.filter(|_| self.clock.is_some()) else { return Ok(()) };
        Err(Error::input(format!("the limits have both `clock` and `{other}`")).remedy(
            "a clock is all the time that a bot has: give `clock` alone, or `time` with `bank`",
        ))
    }

    /// Finds each path of `allow_read`, which is relative to `base`, and makes it absolute.
    pub fn anchored(mut self, base: &Path) -> Result<LimitOptions> {
        for text in &mut self.allow_read {
            let found = match text.strip_prefix("~/").zip(dirs::home_dir()) {
                Some((rest, home)) => input::find(&home, rest),
                None => input::find(base, text),
            };
            let cause = format!("bots cannot be allowed to read `{text}`, which does not exist");
            let found = found.and_then(|path| std::path::absolute(path).ok());
            let found = found.ok_or_else(|| Error::input(cause).remedy("correct the path"))?;
            *text = found.to_string_lossy().into_owned();
        }
        Ok(self)
    }

    pub fn is_unlimited(&self) -> bool {
        self.time.is_some_and(|time| time.0 == NO_LIMIT)
    }

    /// Fixes the time for moves: `own` if given, else what is set here, else the game's default.
    pub fn with_time(self, own: Option<u32>, rules: &Rules) -> LimitOptions {
        if own.is_none() && self.clock.is_some() {
            return self;
        }
        let time = Some(TimeLimit(own.unwrap_or(self.limits(rules).time.time_ms)));
        LimitOptions { time, clock: None, ..self }
    }

    /// The `--time` or `--clock` that is set.
    pub fn time_flag(&self) -> Option<String> {
        self.given_time().map(time_flag)
    }

    pub fn has_time(&self) -> bool {
        self.given_time().is_some()
    }

    fn given_time(&self) -> Option<TimeControl> {
        self.clock.map(|clock| clock.0).or(self.time.map(|time| TimeControl::per_move(time.0)))
    }

    pub fn memory_bytes(&self) -> u64 {
        self.memory.map_or(1 << 30, |memory| memory.0)
    }

    pub fn limits(&self, rules: &Rules) -> Limits {
        let usual_startup_ms = if self.is_unlimited() { NO_LIMIT } else { 10_000 };
        let usual_time = TimeControl::per_move(rules.default_time().as_millis() as u32);
        let mut time = self.given_time().unwrap_or(usual_time);
        let bank = self.bank.filter(|bank| bank.0 > 0 && !self.is_unlimited());
        time.game_clock = time.game_clock.or(bank.map(|bank| GameClock::Bank { bank_ms: bank.0 }));
        Limits {
            time,
            margin_ms: self.margin.map_or(USUAL_MARGIN_MS, |margin| margin.0),
            startup_ms: self.startup.map_or(usual_startup_ms, |startup| startup.0),
            memory_bytes: self.memory_bytes(),
            strict: self.strict.unwrap_or(false),
        }
    }

    pub fn confinement(&self) -> Confinement {
        Confinement {
            sandbox: self.sandbox.map_or(Mode::Auto, |mode| mode.0),
            allow_read: self.allow_read.clone(),
            cores: self.cores.filter(|cores| cores.get() > 1),
        }
    }
}

/// A number of bytes that a program can run in.
#[derive(Clone, Copy, Debug, JsonSchema)]
#[schemars(with = "String", inline)]
pub struct Memory(pub u64);

impl FromStr for Memory {
    type Err = String;

    fn from_str(text: &str) -> Result<Memory, String> {
        let wrong = |why| {
            format!("`{text}` is {why}, expected a size with its unit, such as 512MiB or 2GiB")
        };
        match text.trim().parse::<bytesize::ByteSize>().map_err(|_| wrong("not a size"))?.0 {
            ..4_000_000 => Err(wrong("under 4 MB")),
            bytes if bytes > 1 << 44 => Err(wrong("over 16 TiB")),
            bytes => Ok(Memory(bytes)),
        }
    }
}

impl<'de> Deserialize<'de> for Memory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Memory, D::Error> {
        input::text_or_number(deserializer)?.parse().map_err(de::Error::custom)
    }
}
