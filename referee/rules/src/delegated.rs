//! Methods of the built-in games' types, whose work is done once for every game in [`any`].

use crate::{Game, Misreading, Move, Origin, Record, any};

impl Origin {
    /// `plies` random moves that leave the game unfinished and, where that can be found, fair.
    ///
    /// The result is shorter when no game was found that lasts so long.
    pub fn opening(self, plies: usize, seed: u64) -> Vec<Move> {
        let game = any::Origin::from(self).opening(plies, seed);
        let game = game.expect("a built-in game never fails");
        game.moves().iter().filter_map(any::Move::built_in).collect()
    }
}

impl Game {
    /// The mistakes under which the illegal reply `line` is legal, as are the mover's earlier
    /// moves since the `opening`.
    pub fn misreadings(&self, line: &str, opening: usize) -> Vec<Misreading> {
        any::Game::from(self).misreadings(line, opening).expect("a built-in game never fails")
    }
}

impl Record {
    /// The game at its end, or what is wrong with its moves.
    pub fn replay(&self) -> Result<Game, String> {
        let game = any::Record::from(self.clone()).replay()?;
        Ok(game.built_in().expect("the record is of a built-in game").clone())
    }

    /// Checks that the moves are legal and in time, and that they lead to the recorded result.
    ///
    /// What a bot did to forfeit is not in its moves, so a forfeit is only checked for being possible.
    pub fn verify(&self) -> Result<(), String> {
        any::Record::from(self.clone()).verify()
    }
}
