//! The `reference` bot: iterative-deepening alpha-beta on any Connect-N board.

mod field;
mod search;

use std::time::{Duration, Instant};

use rand::Rng;
use rules::connect::{Board, Cell};
use serde::Serialize;

/// What the bot reports with its move.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Info {
    /// The deepest search that was finished, in plies.
    depth: u32,
    nodes: u64,
    /// For the mover.
    score: i32,
}

/// The share of the limit spent searching. The rest covers the pipes and a busy host.
const SHARE: f64 = 0.6;
/// Beyond this, a longer limit only keeps people waiting.
const LONGEST_SEARCH: Duration = Duration::from_secs(60);

pub(crate) fn choose(
    board: &Board,
    received: Instant,
    time_ms: u32,
    rng: &mut impl Rng,
) -> (Cell, Info) {
    let budget = Duration::from_millis(time_ms.into()).mul_f64(SHARE).min(LONGEST_SEARCH);
    let (index, info) = search::deepen(field::Field::new(board), received + budget, rng);
    let cols = usize::from(board.rules().cols());
    (Cell { row: (index / cols) as u8, col: (index % cols) as u8 }, info)
}
