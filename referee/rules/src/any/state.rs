//! The interface that every game implements.

use super::{Failure, Move, Multiplayer, Picture, Unplayed};
use crate::any::Seat;
use crate::reply::{Fields, Refusal};
use crate::{IllegalMove, Misreading, Verdict};

/// What there is to draw.
pub enum Board<'a> {
    /// A built-in game, which has a drawing of its own.
    BuiltIn(&'a crate::Game),
    /// Connect-N for three or four.
    Multiplayer(&'a Multiplayer),
    /// What a rules program has drawn. It is empty if the program draws nothing.
    Picture(&'a Picture),
}

/// What the referee asks of a position.
pub(super) trait State: Send + Sync {
    fn fork(&self) -> Box<dyn State>;
    /// Whose turn it is. It may be the seat that has just moved.
    fn mover(&self) -> Seat;
    /// How the game ended on the board, if it has.
    fn verdict(&self) -> Option<Verdict>;
    fn board(&self) -> Board<'_>;
    fn legal(&self) -> Vec<Move>;
    /// Plays a move. If that is taking a while, it calls `on_delay`.
    fn play(&mut self, played: &Move, on_delay: &mut dyn FnMut()) -> Result<(), Unplayed>;
    /// Leaves `seat` out of the turns to come. A game of two has none, since a forfeit ends it.
    fn put_out(&mut self, _seat: Seat) {}
    /// Whether playing this legal move would end the game.
    fn ends_game(&self, played: &Move) -> Result<bool, Failure>;
    /// Whether a win is so near that this position would be an unfair opening.
    fn is_nearly_won(&self) -> Result<bool, Failure>;

    /// Appends the game's own fields of a turn message, without braces around them.
    fn write_turn(&mut self, moves: &[Move], out: &mut Vec<u8>);
    /// The legal move in a bot's JSON object; `None` if the object has none of a move's fields.
    fn read_reply(&self, fields: &Fields<'_>) -> Option<Result<Move, Refusal>>;
    /// The legal move in a bot's JSON object, if the bot makes this mistake.
    fn reread(&self, fields: &Fields<'_>, mistake: Misreading) -> Option<Move>;
    /// The shortest reply that makes this move.
    fn reply(&self, played: &Move) -> String;

    /// The legal move that a person typed.
    fn read_typed(&self, text: &str) -> Result<Move, IllegalMove>;
    /// How a person types a move, as a noun phrase.
    fn typing_hint(&self) -> String;
    /// A move as a person reads it.
    fn notation(&self, played: &Move) -> String;
    /// Whether a person needs a list of the legal moves, because the board may not show them.
    fn needs_menu(&self) -> bool;
}
