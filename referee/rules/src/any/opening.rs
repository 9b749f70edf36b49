//! Seeded random play: openings, which make bots that always play alike play different games, and
//! whole games, which show how long a game is.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Failure, Game, Origin, Unplayed};

const ATTEMPTS: usize = 200;
/// The opening of a match, unless the board has fewer cells than `LEAST_CELLS`.
const USUAL_OPENING: usize = 2;
const LEAST_CELLS: usize = 36;
/// How many random games the length of a rules program's game is estimated from.
const SAMPLE_GAMES: u64 = 9;

impl Origin {
    /// The game after `plies` random moves that leave it unfinished and, where that can be found,
    /// fair. It has fewer moves when no game was found that lasts so long.
    pub fn opening(&self, plies: usize, seed: u64) -> Result<Game, Failure> {
        let start = Game::new(self.clone())?;
        if plies == 0 {
            return Ok(start);
        }
        let (mut best, mut rng) = (start.clone(), ChaCha8Rng::seed_from_u64(seed));
        for _ in 0..ATTEMPTS {
            let game = wander(start.clone(), plies, &mut rng)?;
            if game.moves().len() == plies && !game.state.is_nearly_won()? {
                return Ok(game);
            }
            if game.moves().len() > best.moves().len() {
                best = game;
            }
        }
        Ok(best)
    }

    /// How many random moves start each pair of a match, unless the user says.
    pub fn usual_opening(&self) -> Result<usize, Failure> {
        match self.rules.built_in() {
            Some(rules) => Ok(if rules.cells() >= LEAST_CELLS { USUAL_OPENING } else { 0 }),
            None => Ok(self.opening(USUAL_OPENING, 0)?.moves().len()),
        }
    }

    /// A whole game of random moves.
    pub fn random_game(&self, seed: u64) -> Result<Game, Failure> {
        let (mut game, mut rng) = (Game::new(self.clone())?, ChaCha8Rng::seed_from_u64(seed));
        while let Some(played) = game.legal().choose(&mut rng) {
            game.play(played).map_err(Unplayed::of_legal_move)?;
        }
        Ok(game)
    }

    /// The most plies that a game has, and about how many one between beginners' bots has. For a
    /// rules program, these are the longest and the median of some random games.
    pub fn longest_and_usual_game(&self) -> Result<(usize, usize), Failure> {
        if let Some(rules) = self.rules.built_in() {
            return Ok(rules.longest_and_usual_game());
        }
        let length = |seed| Ok(self.clone().seeded(seed).random_game(seed)?.moves().len());
        let mut lengths = (0..SAMPLE_GAMES).map(length).collect::<Result<Vec<_>, Failure>>()?;
        lengths.sort_unstable();
        Ok((lengths[lengths.len() - 1], lengths[lengths.len() / 2]))
    }
}

/// Plays random moves that do not end the game, until there are `plies` or no more such moves.
fn wander(mut game: Game, plies: usize, rng: &mut ChaCha8Rng) -> Result<Game, Failure> {
    let mut choices = game.legal();
    while game.moves().len() < plies && !choices.is_empty() {
        let choice = choices.swap_remove(rng.random_range(0..choices.len()));
        if !game.state.ends_game(&choice)? {
            game.play(&choice).map_err(Unplayed::of_legal_move)?;
            choices = game.legal();
        }
    }
    Ok(game)
}
