//! A tournament's entrants and format.

use std::collections::BTreeMap;

use crate::{Playoff, Points, Qualifier};

/// A tournament's entrants and format.
#[derive(Clone, Debug)]
pub struct Tournament {
    /// In order.
    pub(crate) names: Vec<String>,
    pub(crate) staff: Vec<String>,
    pub(crate) staff_pairs: BTreeMap<String, u32>,
    pub(crate) takes_latecomers: bool,
    pub(crate) points: Points,
    pub(crate) seed: u64,
    pub(crate) qualifier: Qualifier,
    pub(crate) playoff: Playoff,
}

impl Tournament {
    /// A tournament among entrants with distinct names, given in any order.
    pub fn new(mut names: Vec<String>, seed: u64, qualifier: Qualifier, playoff: Playoff) -> Self {
        names.sort_unstable();
        let (staff, staff_pairs, points) = Default::default();
        Tournament {
            names,
            staff,
            staff_pairs,
            points,
            takes_latecomers: false,
            seed,
            qualifier,
            playoff,
        }
    }

    /// The same, in which these entrants play without taking a place.
    #[must_use]
    pub fn with_staff(self, staff: Vec<String>) -> Self {
        Tournament { staff, ..self }
    }

    /// The same, in which each of these staff bots plays so many pairs against each entrant. The
    /// pairs beyond the qualifier's own number score no points, and so change no rank.
    #[must_use]
    pub fn with_staff_pairs(self, staff_pairs: BTreeMap<String, u32>) -> Self {
        Tournament { staff_pairs, ..self }
    }

    /// The same, in which the qualifier's games are worth these `points`. Its standings are rated
    /// by [`Tournament::rate`].
    #[doc(hidden)]
    #[must_use]
    pub fn with_points(self, points: Points) -> Self {
        Tournament { points, ..self }
    }

    /// The same, in which entrants who missed a draw are added to it if `takes_latecomers` is
    /// true. See [`Tournament::next_late_pairing`].
    #[must_use]
    pub fn with_latecomers(self, takes_latecomers: bool) -> Self {
        Tournament { takes_latecomers, ..self }
    }
}
