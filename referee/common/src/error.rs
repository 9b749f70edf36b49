//! Why a command could not do its job: the cause, its place and the remedy.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitCode;

use arena::Halt;
use rules::any::Failure;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Input,
    Host,
    Interrupted,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: Kind,
    pub cause: String,
    /// `file:line`, and perhaps that line's text below it.
    pub place: Option<String>,
    pub remedy: Option<String>,
}

impl Error {
    fn new(kind: Kind, cause: impl Display) -> Error {
        Error { kind, cause: cause.to_string(), place: None, remedy: None }
    }

    /// Something that the user gave is wrong.
    pub fn input(cause: impl Display) -> Error {
        Error::new(Kind::Input, cause)
    }

    /// The referee or its host failed.
    pub fn host(cause: impl Display) -> Error {
        Error::new(Kind::Host, cause)
    }

    pub fn interrupted() -> Error {
        Error::new(Kind::Interrupted, "interrupted")
    }

    pub fn reading(path: &Path) -> impl Fn(io::Error) -> Error {
        move |error| Error::input(format!("cannot read {}: {error}", path.display()))
    }

    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Error {
        move |error| {
            let cause = format!("cannot write {}: {error}", path.display());
            match error.kind() {
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                    Error::host(cause).remedy("free some space")
                }
                _ => Error::host(cause),
            }
        }
    }

    /// The error for a place that the user chose. It is bad input, unless the disk is full.
    pub fn unusable(path: &Path) -> impl Fn(io::Error) -> Error {
        move |error| match Error::writing(path)(error) {
            full if full.remedy.is_some() => full,
            other => {
                Error { kind: Kind::Input, ..other }.remedy("choose another place, as with --out")
            }
        }
    }

    /// Gives the error a place, unless it has a more exact one already.
    pub fn at(mut self, place: impl Display) -> Error {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }

    /// Adds a line to the remedy.
    pub fn remedy(mut self, remedy: impl Display) -> Error {
        let earlier = self.remedy.map_or(String::new(), |earlier| earlier + "\n");
        self.remedy = Some(format!("{earlier}{remedy}"));
        self
    }

    pub fn is_input(&self) -> bool {
        self.kind == Kind::Input
    }

    pub fn is_interrupted(&self) -> bool {
        self.kind == Kind::Interrupted
    }

    pub fn status(&self) -> ExitCode {
        ExitCode::from(match self.kind {
            Kind::Input => 2,
            Kind::Host => 3,
            Kind::Interrupted => 130,
        })
    }

    /// The place, cause and remedy run together, for use in a list of things that went wrong.
    pub fn summary(&self) -> String {
        let place = self.place.as_deref().and_then(|place| place.lines().next());
        let place = place.map_or(String::new(), |place| format!("{place}: "));
        let remedy = self.remedy.as_ref().map_or(String::new(), |remedy| format!("; {remedy}"));
        format!("{place}{}{remedy}", self.cause)
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Error {
        match halt {
            Halt::Stopped => Error::interrupted(),
            Halt::Overloaded => Error::host(
                "this host is too busy for a fair game: three times in a row it stretched a move \
                 to over ten times its limit",
            )
            .remedy("wait until it is quieter, or use fewer --jobs"),
            Halt::Host(error) => match error.downcast::<Failure>() {
                Ok(failure) => failure.into(),
                Err(error) => Error::host(format!("cannot run bots: {error}")).remedy(
                    "if the host is short of something, use fewer --jobs; `referee doctor` checks it",
                ),
            },
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        match failure {
            Failure::Interrupted => Error::interrupted(),
            Failure::Broken(story) => Error::host(story).remedy(
                "no bot is blamed; `referee check --game PATH` tests the rules by themselves",
            ),
        }
    }
}

/// "did you mean `x`?", if one of `known` is close to `word`.
pub fn did_you_mean<S: AsRef<str>>(
    word: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<String> {
    let word = word.to_lowercase();
    let scored = known.into_iter().map(|k| (strsim::jaro(&word, &k.as_ref().to_lowercase()), k));
    let (_, best) = scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!("did you mean `{}`?", best.as_ref()))
}
