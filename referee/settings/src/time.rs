//! Lengths of time as people write them.

use std::str::FromStr;
use std::time::Duration;

use rules::any::{GameClock, TimeControl};
use rules::protocol::NO_LIMIT;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);

/// A time: "500ms", "2s", or a number of seconds.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "this is not a time, expected \"500ms\", \"2s\" or a number")]
#[schemars(rename = "Time")]
enum Written {
    Seconds(f64),
    Text(String),
}

impl Written {
    fn into_text(self) -> String {
        match self {
            Written::Seconds(seconds) => seconds.to_string(),
            Written::Text(text) => text,
        }
    }
}

/// A whole number of milliseconds, up to a day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(with = "Written", inline, description = "")]
pub struct Millis(pub u32);

impl FromStr for Millis {
    type Err = String;

    fn from_str(text: &str) -> Result<Millis, String> {
        let plain = text.to_lowercase().replace(char::is_whitespace, "");
        let time = match plain.parse() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
            Err(_) => humantime::parse_duration(&plain).ok(),
        };
        let wrong = |why| format!("`{text}` is {why}, expected 500ms, 2s or a number of seconds");
        let time = time.ok_or_else(|| wrong("not a time"))?;
        if time > LONGEST {
            return Err(wrong("more than a day"));
        }
        Ok(Millis((time.as_secs_f64() * 1000.0).round() as u32))
    }
}

impl<'de> Deserialize<'de> for Millis {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Millis, D::Error> {
        Written::deserialize(deserializer)?.into_text().parse().map_err(de::Error::custom)
    }
}

/// A time that something must be done in, so at least a millisecond.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Millis")]
#[schemars(inline, description = "")]
pub struct TimeLimit(pub u32);

impl TryFrom<Millis> for TimeLimit {
    type Error = String;

    fn try_from(Millis(ms): Millis) -> Result<TimeLimit, String> {
        (ms > 0).then_some(TimeLimit(ms)).ok_or("that leaves no time, expected 1ms or more".into())
    }
}

impl FromStr for TimeLimit {
    type Err = String;

    fn from_str(text: &str) -> Result<TimeLimit, String> {
        text.parse::<Millis>()?.try_into()
    }
}

impl TimeLimit {
    /// The time for a move, which on the command line may be `none`.
    pub(crate) fn or_none(text: &str) -> Result<TimeLimit, String> {
        let is_none = text.trim().eq_ignore_ascii_case("none");
        if is_none { Ok(TimeLimit(NO_LIMIT)) } else { text.parse() }
    }
}

/// A total for the whole game, and what each move adds: "60s", or "60s+1s".
#[derive(Clone, Copy, Debug, JsonSchema)]
#[schemars(with = "Written", inline, description = "")]
pub(crate) struct ClockTime(pub(crate) TimeControl);

impl FromStr for ClockTime {
    type Err = String;

    fn from_str(text: &str) -> Result<ClockTime, String> {
        let (total, increment) = text.split_once('+').unwrap_or((text, "0"));
        let read = || {
            Ok(TimeControl::per_game(total.parse::<TimeLimit>()?.0, increment.parse::<Millis>()?.0))
        };
        read()
            .map(ClockTime)
            .map_err(|why: String| format!("{why}; a clock is as in 60s, or 60s+1s"))
    }
}

impl<'de> Deserialize<'de> for ClockTime {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<ClockTime, D::Error> {
        Written::deserialize(deserializer)?.into_text().parse().map_err(de::Error::custom)
    }
}

/// The `--time` or `--clock` that asks for `time`. A bank has a flag of its own.
pub fn time_flag(time: TimeControl) -> String {
    match time.game_clock {
        Some(GameClock::Total { total_ms, increment_ms }) => {
            format!("--clock={total_ms}ms+{increment_ms}ms")
        }
        _ if time.time_ms == NO_LIMIT => "--time=none".into(),
        _ => format!("--time={}ms", time.time_ms),
    }
}

/// The share of a move's time that a bot can use and still be in time on a slower machine.
pub const SAFE_SHARE: f64 = 0.8;

/// The warning for a bot that took this share of a move's time.
pub fn close_call(name: &str, share: f64) -> String {
    let (used, safe) = ((100.0 * share).ceil(), 100.0 * SAFE_SHARE);
    format!(
        "{name} used {used:.0}% of its time for a move, and will lose on time on a slower machine. \
         Have it answer by {safe:.0}%."
    )
}
