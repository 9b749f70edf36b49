//! A game of Connect-N or chess in progress.

use crate::position::StateText;
use crate::{Ending, IllegalMove, Move, Origin, Position, Rules, Seat};

/// A position and the legal moves that led to it.
pub struct Game {
    origin: Origin,
    position: Position,
    moves: Vec<Move>,
    /// Made when the first turn is written: replays and searches never pay for it.
    text: Option<Box<dyn StateText>>,
}

impl Clone for Game {
    fn clone(&self) -> Game {
        let (position, moves) = (self.position.clone(), self.moves.clone());
        Game { origin: self.origin, position, moves, text: None }
    }
}

impl Game {
    /// A game at its start.
    pub fn new(origin: impl Into<Origin>) -> Game {
        let origin = origin.into();
        Game { origin, position: origin.position(), moves: Vec::new(), text: None }
    }

    /// The game after `moves`, or the number of the first illegal one, counted from 1, with its fault.
    pub fn after(
        origin: impl Into<Origin>,
        moves: impl IntoIterator<Item = Move>,
    ) -> Result<Game, (usize, IllegalMove)> {
        let mut game = Game::new(origin);
        for played in moves {
            game.play(played).map_err(|why| (game.moves.len() + 1, why))?;
        }
        Ok(game)
    }

    /// The rules in force.
    pub fn rules(&self) -> Rules {
        self.origin.rules
    }

    /// Where the game began.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// The board as it stands.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Every move so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Whose turn it is.
    pub fn mover(&self) -> Seat {
        self.position.get().seat_to_move()
    }

    /// How the game ended on the board, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.position.get().result()
    }

    /// Plays a move for the mover.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        self.require_unfinished()?;
        let seat = self.mover();
        self.position.get_mut().apply(played)?;
        self.moves.push(played);
        if let Some(text) = &mut self.text {
            text.update(seat, played);
        }
        Ok(())
    }

    /// Takes back every move after the first `plies`.
    pub fn rewind(&mut self, plies: usize) {
        *self = Game::after(self.origin, self.moves.iter().copied().take(plies))
            .expect("the start of a legal game is legal");
    }

    /// The legal move that a person means by `text`.
    pub fn read_typed(&self, text: &str) -> Result<Move, IllegalMove> {
        self.require_unfinished()?;
        self.position.get().read_typed(text)
    }

    /// How a person types a move: "a column from 0 to 6".
    pub fn typing_hint(&self) -> String {
        self.position.get().typing_hint()
    }

    /// A move as a person would type it.
    pub fn notation(&self, played: Move) -> String {
        self.position.get().notation(played)
    }

    /// The shortest reply with which a bot makes this move.
    pub fn reply(&self, played: Move) -> String {
        self.position.get().reply(played)
    }

    pub(crate) fn write_state(&mut self, out: &mut Vec<u8>) {
        self.text.get_or_insert_with(|| self.position.get().state_text(&self.moves)).write(out);
    }

    fn require_unfinished(&self) -> Result<(), IllegalMove> {
        match self.ending() {
            Some(_) => Err(IllegalMove("the game is already over".into())),
            None => Ok(()),
        }
    }
}
