//! Whoever watches a game, or plays in it by hand.

use rules::any::{Allowance, Game, Move, Ply};

/// What a person does on their turn.
#[derive(Clone, Debug)]
pub enum Choice {
    /// Plays a legal move.
    Play(Move),
    /// Goes back to the position after this many moves, or to the last forfeit if that is later.
    Rewind(usize),
    /// Abandons the game.
    Quit,
}

/// Whoever watches a game, and speaks for the people who play in it.
pub trait Audience {
    /// Called between moves, when no clock is running. Under a clock or a bank, `allowance` is the
    /// time that the mover had.
    fn moved(&mut self, game: &Game, ply: &Ply, allowance: Option<Allowance>);

    /// Called when [`Game::forfeits`] has grown, and the other players play on.
    fn forfeited(&mut self, _game: &Game) {}

    /// Called when the host has stretched a move, and the game starts again.
    fn restarted(&mut self);

    /// Asks the person whose turn it is.
    fn choose(&mut self, game: &Game) -> impl Future<Output = Choice>;
}

/// The audience of a game between bots that nobody watches.
pub struct Unwatched;

impl Audience for Unwatched {
    fn moved(&mut self, _: &Game, _: &Ply, _: Option<Allowance>) {}

    fn restarted(&mut self) {}

    async fn choose(&mut self, _: &Game) -> Choice {
        Choice::Quit
    }
}
