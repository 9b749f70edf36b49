//! Showing every line between the referee and its bots as it passes.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// What a traced line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// No line: the bot has been launched, and the text is its process id.
    Launched,
    /// To the bot's standard input.
    Sent,
    /// From its standard output.
    Heard,
    /// From its standard error.
    Logged,
}

/// One line between the referee and a bot.
#[derive(Clone, Copy, Debug)]
pub struct Traced<'a> {
    /// The bot.
    pub name: &'a str,
    /// Which way the line went.
    pub flow: Flow,
    /// The time since the game began.
    pub at: Duration,
    /// The line, without its ending.
    pub text: &'a str,
}

/// Whoever is shown the lines. It is called while clocks run, so it must be quick.
#[derive(Clone)]
pub struct Tracer(Arc<dyn Fn(Traced<'_>) + Send + Sync>);

impl Tracer {
    /// A tracer that hands each line to `show`.
    pub fn new(show: impl Fn(Traced<'_>) + Send + Sync + 'static) -> Tracer {
        Tracer(Arc::new(show))
    }
}

impl fmt::Debug for Tracer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Tracer")
    }
}

/// One bot's connection to the tracer, if there is one.
#[derive(Clone, Default)]
pub(crate) struct Tap(Option<(Tracer, Arc<str>, Instant)>);

impl Tap {
    pub(crate) fn new(tracer: Option<&Tracer>, name: &str) -> Tap {
        Tap(tracer.map(|tracer| (tracer.clone(), name.into(), Instant::now())))
    }

    pub(crate) fn is_on(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn show(&self, flow: Flow, lines: &[u8]) {
        if let Some((tracer, name, began)) = &self.0 {
            let at = began.elapsed();
            String::from_utf8_lossy(lines)
                .lines()
                .for_each(|text| tracer.0(Traced { name, flow, at, text }));
        }
    }
}
