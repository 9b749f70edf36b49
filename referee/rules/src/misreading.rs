//! The usual ways in which a bot's idea of coordinates differs from the protocol's.

use std::fmt;

use crate::reply::Fields;
use crate::{Game, Move};

/// A mistake in coordinates that a bot makes on every move. It is explained, and never corrected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misreading {
    /// The row is sent as the column, and the column as the row.
    Swapped,
    /// The first row and column are 1.
    FromOne,
    /// Row 0 is the bottom.
    UpsideDown,
    /// The first row is taken for rank 1.
    RanksReversed,
}

impl Misreading {
    /// Every one.
    pub const ALL: [Misreading; 4] = [
        Misreading::Swapped,
        Misreading::FromOne,
        Misreading::UpsideDown,
        Misreading::RanksReversed,
    ];

    /// What the protocol wants, as a sentence.
    pub fn remedy(self) -> &'static str {
        match self {
            Misreading::Swapped => {
                "A cell is board[row][col]: \"row\" counts down and \"col\" counts across."
            }
            Misreading::FromOne => "Rows and columns count from 0: do not add 1.",
            Misreading::UpsideDown => {
                "Row 0 is the top row, which is board[0], and stones fall toward the last row."
            }
            Misreading::RanksReversed => {
                "board[0] is rank 8 and board[7] is rank 1, so a square's rank is 8 - row."
            }
        }
    }
}

/// Reads after "with".
impl fmt::Display for Misreading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Misreading::Swapped => "rows and columns swapped",
            Misreading::FromOne => "rows and columns counted from 1",
            Misreading::UpsideDown | Misreading::RanksReversed => "the board upside down",
        })
    }
}

impl Game {
    /// The legal move that the reply `line` means, if it comes from a bot with this mistake.
    pub fn reread(&self, line: &str, mistake: Misreading) -> Option<Move> {
        self.position().get().reread(&Fields::parse(line)?, mistake)
    }
}
