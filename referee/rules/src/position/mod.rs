//! What Connect-N and chess have in common: each implements [`Playable`] and [`StateText`].

mod chess_moves;
mod connect_moves;
mod connect_text;

use std::fmt;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::reply::{Fields, Refusal};
use crate::{Ending, IllegalMove, Misreading, Move, Seat, chess, connect};

/// Which game is played, as bots and records are told it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "game")]
pub enum Rules {
    /// Connect-N on any board.
    #[serde(rename = "connect-n")]
    Connect(connect::Rules),
    /// King-capture chess.
    #[serde(rename = "chess")]
    Chess,
}

impl Rules {
    /// The rules of Connect-N, if that is the game.
    pub fn connect(self) -> Option<connect::Rules> {
        if let Rules::Connect(rules) = self { Some(rules) } else { None }
    }

    /// Whether both are one game, perhaps on different boards.
    pub fn is_same_kind(self, other: Rules) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }

    /// The board's rows and columns.
    pub(crate) fn sides(self) -> (u8, u8) {
        match self {
            Rules::Connect(rules) => (rules.rows(), rules.cols()),
            Rules::Chess => (8, 8),
        }
    }

    /// The per-move limit when none is given: a quarter of a second for each cell of the longer side.
    pub fn default_time(self) -> Duration {
        let (rows, cols) = self.sides();
        Duration::from_millis(250) * u32::from(rows.max(cols))
    }

    /// The number of cells on the board.
    pub fn cells(self) -> usize {
        let (rows, cols) = self.sides();
        usize::from(rows) * usize::from(cols)
    }

    /// Whether a game can begin from a [`Start`](crate::Start).
    pub fn can_be_set_up(self) -> bool {
        match self {
            Rules::Connect(_) => false,
            Rules::Chess => true,
        }
    }

    /// The most plies that a game can have, and about how many one between beginners' bots has.
    pub fn longest_and_usual_game(self) -> (usize, usize) {
        match self {
            Rules::Connect(rules) => {
                (rules.cells(), rules.cells().min(7 * usize::from(rules.connect())))
            }
            Rules::Chess => (chess::MOVE_LIMIT as usize, 120),
        }
    }

    /// What to change when most games are drawn.
    pub fn remedy_for_draws(self) -> &'static str {
        match self {
            Rules::Connect(_) => "use a larger board or a shorter line (--size, --connect)",
            Rules::Chess => "start from uneven positions (a longer --opening, or --fen)",
        }
    }

    /// What to tell a bot that has gone past the edge of the board.
    pub fn remedy_for_range(self) -> String {
        let remedy = match self {
            Rules::Connect(_) => r#"If the bot has sizes of its own, take them from "rules"."#,
            Rules::Chess => {
                "Rows and columns are 0 to 7, and a pawn on the last rank has no square ahead of it."
            }
        };
        format!("This game is {self}. {remedy}")
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Rules::Connect(rules) => rules.fmt(f),
            Rules::Chess => f.write_str("king-capture chess"),
        }
    }
}

/// The state of a board, for bots and for code that draws it.
#[derive(Clone, Debug)]
pub enum Position {
    /// A Connect-N board.
    Connect(connect::Board),
    /// A chess board.
    Chess(chess::Board),
}

impl Position {
    pub(crate) fn get(&self) -> &dyn Playable {
        match self {
            Position::Connect(board) => board,
            Position::Chess(board) => board,
        }
    }

    pub(crate) fn get_mut(&mut self) -> &mut dyn Playable {
        match self {
            Position::Connect(board) => board,
            Position::Chess(board) => board,
        }
    }

    /// The board of Connect-N, if that is the game.
    pub fn connect(&self) -> Option<&connect::Board> {
        if let Position::Connect(board) = self { Some(board) } else { None }
    }

    /// The places that won the game, each as the move to it.
    pub fn winning_line(&self) -> Vec<Move> {
        let cells = self.connect().into_iter().flat_map(connect::Board::winning_cells);
        cells.map(Move::Stone).collect()
    }

    /// The legal moves in the protocol's order; none once the game is over.
    pub fn legal(&self) -> Vec<Move> {
        self.get().legal_moves()
    }
}

/// What the referee asks of a game's position.
pub(crate) trait Playable {
    fn seat_to_move(&self) -> Seat;
    fn result(&self) -> Option<Ending>;
    fn legal_moves(&self) -> Vec<Move>;
    /// Plays a move in an unfinished game, or says why it is illegal.
    fn apply(&mut self, played: Move) -> Result<(), IllegalMove>;
    /// Whether playing this legal move would end the game.
    fn ends_game(&self, played: Move) -> bool;
    /// Whether either seat can force a win within `plies`.
    fn is_forced_within(&self, plies: u32) -> bool;
    /// The legal move in a bot's JSON object; `None` if the object has none of the move's fields.
    fn read_reply(&self, fields: &Fields<'_>) -> Option<Result<Move, Refusal>>;
    /// The legal move in a bot's JSON object, if the bot makes this mistake.
    fn reread(&self, fields: &Fields<'_>, mistake: Misreading) -> Option<Move>;
    /// The shortest reply that makes this move.
    fn reply(&self, played: Move) -> String;
    /// The legal move that a person typed.
    fn read_typed(&self, text: &str) -> Result<Move, IllegalMove>;
    /// How a person types a move, as a noun phrase.
    fn typing_hint(&self) -> String;
    /// A move as a person would type it.
    fn notation(&self, played: Move) -> String;
    /// The text of this position, which is reached by `moves`.
    fn state_text(&self, moves: &[Move]) -> Box<dyn StateText>;
}

/// The game's own fields of a turn message, kept as text from move to move.
pub(crate) trait StateText: Send + Sync {
    fn update(&mut self, seat: Seat, played: Move);
    /// Appends the fields, without braces around them.
    fn write(&self, out: &mut Vec<u8>);
}
