//! What the search leaves out, or looks at less deeply.
//!
//! A move's *place* counts from 0 in the order of rank, and it is *behind* by what its rank lacks
//! of the highest.

use super::network::RANK_UNIT;

/// Depths are in hundredths of a ply.
pub(super) const PLY: i32 = 100;

/// How far a search of this depth is thought able to raise the network's score.
pub(super) fn most_gain(depth: i32) -> i32 {
    150 + depth.max(0).pow(2) / (2 * PLY)
}

/// How far it is thought able to lower it.
pub(super) fn most_loss(depth: i32) -> i32 {
    100 + 60 * depth / PLY
}

/// Whether a move is left out.
pub(super) fn is_hopeless(depth: i32, place: i32, behind: i32) -> bool {
    place >= 4 + 2 * depth / PLY || behind > (3 * PLY + depth * 7 / 10) * RANK_UNIT / PLY
}

/// How many moves are tried at the root, unless all of those lose.
pub(super) fn root_width(depth: i32) -> usize {
    (8 + 3 * depth / PLY) as usize
}

/// How much less deeply a move is searched at first.
pub(super) fn reduction(depth: i32, place: i32, behind: i32) -> i32 {
    // It is twice the logarithm, for finer steps.
    let log = |number: i32| number.pow(2).max(1).ilog2() as i32;
    log(depth / PLY) * log(place + 1) * 30 / 4 + behind * 30 / RANK_UNIT
}
