//! Why a game cannot go on.

use crate::IllegalMove;

/// A rules program has failed. No bot is to blame.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    /// The referee is stopping, and did not wait for the answer.
    #[error("interrupted")]
    Interrupted,
    /// It crashed, hung, broke the contract or never ended a game. The text has the evidence and the request.
    #[error("{0}")]
    Broken(String),
}

/// Why a move was not played.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unplayed {
    /// The rules do not allow it.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// The rules could not be asked.
    #[error(transparent)]
    Failed(#[from] Failure),
}

impl Unplayed {
    /// The failure to play a move that the rules had called legal.
    pub fn of_legal_move(self) -> Failure {
        match self {
            Unplayed::Failed(failure) => failure,
            Unplayed::Illegal(why) => {
                Failure::Broken(format!("the rules refuse a move that they allowed before: {why}"))
            }
        }
    }
}
