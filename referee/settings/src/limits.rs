//! The limits on bots, as flags and as `[limits]`.

use std::num::NonZeroU16;
use std::path::Path;
use std::str::FromStr;

use arena::Limits;
use common::input::{self, Strings, Word};
use common::{Error, Result};
use entrants::sandbox::{Confinement, Mode};
use rules::any::Rules;
use rules::protocol::NO_LIMIT;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use crate::time::{Millis, TimeLimit};

pub const USUAL_MARGIN_MS: u32 = 25;

#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[command(next_help_heading = "Limits")]
#[serde(deny_unknown_fields, expecting = "a [limits] section")]
pub struct LimitOptions {
    /// Per-move limit: 500ms, 2s, a number of seconds, or none [default: longer side / 4 seconds]
    #[arg(long, value_parser = TimeLimit::or_none)]
    pub(crate) time: Option<TimeLimit>,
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
    /// The flags that ask for these options, the time for a move excepted.
    pub fn flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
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
    pub(crate) fn over(self, file: LimitOptions) -> LimitOptions {
        LimitOptions {
            time: self.time.or(file.time),
            margin: self.margin.or(file.margin),
            startup: self.startup.or(file.startup),
            memory: self.memory.or(file.memory),
            cores: self.cores.or(file.cores),
            sandbox: self.sandbox.or(file.sandbox),
            allow_read: [file.allow_read, self.allow_read].concat(),
            strict: self.strict.or(file.strict),
        }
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

    /// Fixes the time for a move: `own` if given, else the time set here, else the game's default.
    pub fn with_time(self, own: Option<u32>, rules: &Rules) -> LimitOptions {
        LimitOptions { time: Some(TimeLimit(own.unwrap_or(self.limits(rules).time_ms))), ..self }
    }

    pub fn time_flag(&self) -> Option<String> {
        self.time.map(|time| Millis(time.0).as_time_flag())
    }

    pub fn has_time(&self) -> bool {
        self.time.is_some()
    }

    pub fn memory_bytes(&self) -> u64 {
        self.memory.map_or(1 << 30, |memory| memory.0)
    }

    pub fn limits(&self, rules: &Rules) -> Limits {
        let usual_startup_ms = if self.is_unlimited() { NO_LIMIT } else { 10_000 };
        Limits {
            time_ms: self.time.map_or(rules.default_time().as_millis() as u32, |time| time.0),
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
