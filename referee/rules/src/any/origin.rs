//! Where any game begins.

use std::fmt;

use super::Rules;
use crate::{Pairing, Seat, Start, derive_seed};

/// The rules of a game, and all else that decides its first position.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    /// The game.
    pub rules: Rules,
    /// It has no effect unless [`Rules::can_be_set_up`].
    pub start: Option<Start>,
    /// What a rules program draws its random start and its dice from. It is below 2^31.
    pub seed: u32,
}

impl From<Rules> for Origin {
    fn from(rules: Rules) -> Origin {
        Origin { rules, start: None, seed: 0 }
    }
}

impl From<crate::Origin> for Origin {
    fn from(crate::Origin { rules, start }: crate::Origin) -> Origin {
        Origin { rules: rules.into(), start, seed: 0 }
    }
}

impl Origin {
    /// This origin with the seed that both games of a pair share.
    #[must_use]
    pub fn for_pair(self, pairing: &Pairing<'_>, run_seed: u64) -> Origin {
        self.seeded(pairing.opening_seed(run_seed))
    }

    /// This origin with a seed that follows from `seed`.
    #[must_use]
    pub fn seeded(self, seed: u64) -> Origin {
        Origin { seed: (derive_seed(seed, &["setup"]) >> 33) as u32, ..self }
    }

    /// The seat that tables list as moving first. A rules program may still begin with the other.
    pub fn first_seat(&self) -> Seat {
        self.built_in().map_or(Seat::First, |origin| origin.seat_of(0))
    }

    /// The origin, if it is that of a built-in game.
    pub fn built_in(&self) -> Option<crate::Origin> {
        Some(crate::Origin { rules: self.rules.built_in()?, start: self.start })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.built_in() {
            Some(origin) => origin.fmt(f),
            None => self.rules.fmt(f),
        }
    }
}
