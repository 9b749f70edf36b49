//! The limits on bots, as flags and as `[limits]`.

use arena::Limits;
use rules::Rules;
use serde::Deserialize;

use super::time::{Allowance, Millis};

#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[command(next_help_heading = "Limits")]
#[serde(deny_unknown_fields, expecting = "a [limits] section")]
pub(crate) struct LimitOptions {
    /// Per-move limit: 500ms, 2s, or a number of seconds [default: longer side / 4 seconds]
    #[arg(long)]
    pub(super) time: Option<Allowance>,
    /// Lateness that is forgiven, and not told to the bot [default: 25ms]
    #[arg(long, value_name = "TIME")]
    margin: Option<Millis>,
    /// Time from launch to `ready` [default: 10s]
    #[arg(long, value_name = "TIME")]
    startup: Option<Allowance>,
    /// Any output that is not the reply forfeits at once
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_name = "BOOL", hide_possible_values = true)]
    strict: Option<bool>,
}

impl LimitOptions {
    /// These options, with `file`'s where they are silent.
    pub(super) fn over(self, file: LimitOptions) -> LimitOptions {
        LimitOptions {
            time: self.time.or(file.time),
            margin: self.margin.or(file.margin),
            startup: self.startup.or(file.startup),
            strict: self.strict.or(file.strict),
        }
    }

    pub(crate) fn limits(&self, rules: Rules) -> Limits {
        Limits {
            time_ms: self.time.map_or(rules.default_time().as_millis() as u32, |time| time.0),
            margin_ms: self.margin.map_or(25, |margin| margin.0),
            startup_ms: self.startup.map_or(10_000, |startup| startup.0),
            strict: self.strict.unwrap_or(false),
        }
    }
}
