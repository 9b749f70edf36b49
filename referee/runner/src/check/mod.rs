//! Grading a bot on positions with known answers.

mod causes;
mod opponents;
mod own_rules;
mod positions;
mod report;
mod run;
mod single;
mod suite;
#[cfg(test)]
mod tests;

pub use self::opponents::{MatchReport, Opponents};
pub use self::own_rules::{RulesReport, check_rules};
pub(crate) use self::run::CheckRun;
pub use self::single::check_one;
pub use self::suite::CheckSuite;
