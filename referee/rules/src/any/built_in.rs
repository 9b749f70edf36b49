//! Connect-N and chess behind the interface of any game.

use super::state::{Board, State};
use super::{Failure, Move, Unplayed};
use crate::any::Seat;
use crate::reply::{Fields, Refusal};
use crate::{Game, IllegalMove, Misreading, Verdict};

/// An opening is fair when neither seat can force a win within this many plies.
const HORIZON: u32 = 4;

impl State for Game {
    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn mover(&self) -> Seat {
        self.mover().into()
    }

    fn verdict(&self) -> Option<Verdict> {
        self.ending().map(|ending| Verdict::new(ending, String::new()))
    }

    fn board(&self) -> Board<'_> {
        Board::BuiltIn(self)
    }

    fn legal(&self) -> Vec<Move> {
        self.position().legal().into_iter().map(Move::from).collect()
    }

    fn play(&mut self, played: &Move, _: &mut dyn FnMut()) -> Result<(), Unplayed> {
        let played = played.built_in().ok_or_else(|| IllegalMove("it is another game's".into()))?;
        Ok(self.play(played)?)
    }

    fn ends_game(&self, played: &Move) -> Result<bool, Failure> {
        Ok(self.position().get().ends_game(own(played)))
    }

    fn is_nearly_won(&self) -> Result<bool, Failure> {
        Ok(self.position().get().is_forced_within(HORIZON))
    }

    fn write_turn(&mut self, _: &[Move], out: &mut Vec<u8>) {
        self.write_state(out);
    }

    fn read_reply(&self, fields: &Fields<'_>) -> Option<Result<Move, Refusal>> {
        Some(self.position().get().read_reply(fields)?.map(Move::from))
    }

    fn reread(&self, fields: &Fields<'_>, mistake: Misreading) -> Option<Move> {
        self.position().get().reread(fields, mistake).map(Move::from)
    }

    fn reply(&self, played: &Move) -> String {
        self.reply(own(played))
    }

    fn read_typed(&self, text: &str) -> Result<Move, IllegalMove> {
        self.read_typed(text).map(Move::from)
    }

    fn typing_hint(&self) -> String {
        self.typing_hint()
    }

    fn notation(&self, played: &Move) -> String {
        self.notation(own(played))
    }

    fn needs_menu(&self) -> bool {
        false
    }
}

pub(super) fn own(played: &Move) -> crate::Move {
    played.built_in().expect("the move is of this game")
}
