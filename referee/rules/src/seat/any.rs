//! The seats of any game, of which there are two to four.

use std::fmt;
use std::ops::{Index, IndexMut};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most players that a game can have.
pub const MOST_PLAYERS: usize = 4;

/// A player's place in the order of play, written as a number from 1.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(into = "u8", try_from = "u8")]
#[schemars(extend("enum" = [1, 2, 3, 4]))]
pub struct Seat(u8);

impl Seat {
    /// Player 1.
    pub const FIRST: Seat = Seat(0);

    /// The seats of a game of this many players, in the order of play.
    pub fn all(players: usize) -> impl Iterator<Item = Seat> + Clone {
        (0..players as u8).map(Seat)
    }

    /// Its place in a list, from 0.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The seat, if a game of two has it.
    pub fn of_two(self) -> Option<crate::Seat> {
        crate::Seat::BOTH.get(self.index()).copied()
    }
}

impl From<crate::Seat> for Seat {
    fn from(seat: crate::Seat) -> Seat {
        Seat(seat as u8)
    }
}

impl PartialEq<crate::Seat> for Seat {
    fn eq(&self, other: &crate::Seat) -> bool {
        self.of_two() == Some(*other)
    }
}

impl From<Seat> for u8 {
    fn from(seat: Seat) -> u8 {
        seat.0 + 1
    }
}

impl TryFrom<u8> for Seat {
    type Error = String;

    fn try_from(number: u8) -> Result<Seat, String> {
        let seat = Seat::all(MOST_PLAYERS).find(|&seat| u8::from(seat) == number);
        seat.ok_or_else(|| {
            format!("a seat is 1 or 2, or up to {MOST_PLAYERS} among more players, not {number}")
        })
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        u8::from(*self).fmt(f)
    }
}

/// One value for each seat of a game, written as a list in seat order. The default has no seats.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline, extend("minItems" = 2, "maxItems" = MOST_PLAYERS))]
pub struct BySeat<T>(pub Vec<T>);

impl<T> BySeat<T> {
    /// Computes the value of each seat in turn.
    pub fn from_fn(players: usize, value: impl FnMut(Seat) -> T) -> Self {
        Seat::all(players).map(value).collect()
    }

    /// The default value for each seat.
    pub fn blank(players: usize) -> Self
    where
        T: Default,
    {
        BySeat::from_fn(players, |_| T::default())
    }

    /// The seats, in the order of play.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<T> {
        Seat::all(self.0.len())
    }

    /// Converts each value.
    pub fn map<'a, U>(&'a self, convert: impl FnMut(&'a T) -> U) -> BySeat<U> {
        self.0.iter().map(convert).collect()
    }

    /// The values of the first two seats, which are all of them in a match or a tournament.
    pub fn first_two(&self) -> crate::BySeat<&T> {
        crate::BySeat::from_fn(|seat| &self[seat])
    }
}

impl<T> From<crate::BySeat<T>> for BySeat<T> {
    fn from(two: crate::BySeat<T>) -> Self {
        BySeat(two.0.into())
    }
}

impl<T> FromIterator<T> for BySeat<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        BySeat(values.into_iter().collect())
    }
}

impl<T, S: Into<Seat>> Index<S> for BySeat<T> {
    type Output = T;

    fn index(&self, seat: S) -> &T {
        &self.0[seat.into().index()]
    }
}

impl<T, S: Into<Seat>> IndexMut<S> for BySeat<T> {
    fn index_mut(&mut self, seat: S) -> &mut T {
        &mut self.0[seat.into().index()]
    }
}
