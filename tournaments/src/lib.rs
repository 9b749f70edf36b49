//! Pairing, brackets and standings, as pure functions of the settings and the results so far.
//!
//! Nothing here does I/O or reads a clock, and nothing depends on the order in which entrants
//! were listed or games were played.

mod duel;
mod elo;
mod fixture;
mod groups;
mod knockout;
mod latecomers;
mod points;
mod qualifier;
mod ratings;
mod results;
mod schedule;
mod scorecard;
mod standings;
mod swiss;
mod tiebreak;
mod tournament;

pub use duel::Duel;
pub use elo::{Estimate, Pairs, Sprt};
pub use fixture::{Fixture, match_fixtures};
pub use knockout::{Decider, Match, Playoff, Side};
#[doc(hidden)]
pub use points::Points;
pub use qualifier::{Format, Qualifier};
pub use ratings::{Rating, rate};
pub use results::{Results, Round, Score, Tally, Variety};
pub use standings::{InGroup, Row, Standings};
pub use tiebreak::{Settled, Split, Tiebreak};
pub use tournament::Tournament;

/// The text of a tournament file for seven built-in bots.
pub const DEMO: &str = include_str!("../examples/demo.toml");
