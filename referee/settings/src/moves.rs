//! Moves that are given and not chosen: the opening, and `--moves`.

use common::{Error, Result};
use rules::any::{Game, Origin, Unplayed};

const LONGEST_OPENING: usize = 64;

/// Returns `plies`, or an error if an opening of that many moves is too long for the game.
pub fn check_opening(origin: &Origin, plies: usize) -> Result<usize> {
    let longest = origin.opening(plies.min(LONGEST_OPENING), 0)?.moves().len();
    if plies > longest {
        return Err(Error::input(format!("an opening of {plies} moves is too long for {origin}"))
            .remedy(format!("give at most {longest}")));
    }
    Ok(plies)
}

/// The game after `--moves`, which must leave it unfinished.
pub fn read_moves(origin: Origin, text: &str) -> Result<Game> {
    let mut game = Game::new(origin)?;
    let remedy = format!("give legal moves with spaces between them, each {}", game.typing_hint());
    for (number, word) in (1..).zip(split_moves(&game, text)) {
        let played = game.read_typed(&word).map_err(|why| {
            Error::input(format!("move {number} of --moves cannot be played: {why}"))
                .remedy(&remedy)
        })?;
        game.play(&played).map_err(Unplayed::of_legal_move)?;
    }
    if game.is_over() {
        let error = Error::input("the game is over after --moves");
        return Err(error.remedy("leave out the last move"));
    }
    Ok(game)
}

/// Splits a list of moves. In a game whose moves look like `3,4`, the text `3, 4` is one move.
pub fn split_moves(game: &Game, text: &str) -> Vec<String> {
    let is_pairs = game.legal().first().is_some_and(|legal| game.notation(legal).contains(','));
    let text = text.replace(", ", if is_pairs { "," } else { " " });
    let words =
        text.split(|c: char| c.is_whitespace() || c == ';').map(|word| word.trim_matches(','));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}
