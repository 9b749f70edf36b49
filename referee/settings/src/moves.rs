//! A list of moves as a person types it.

use common::{Error, Result};
use rules::any::{Game, Origin, Unplayed};

/// The game after `--moves`, which must leave it unfinished.
pub fn read_moves(origin: Origin, text: &str) -> Result<Game> {
    play_typed(Game::new(origin)?, text, "--moves")
}

/// The `game` after the moves in `text`, which errors call `what`. They must leave it unfinished.
pub(crate) fn play_typed(mut game: Game, text: &str, what: &str) -> Result<Game> {
    let remedy = format!("give legal moves with spaces between them, each {}", game.typing_hint());
    for (number, word) in (1..).zip(split_moves(&game, text)) {
        let played = game.read_typed(&word).map_err(|why| {
            Error::input(format!("move {number} of {what} cannot be played: {why}")).remedy(&remedy)
        })?;
        game.play(&played).map_err(Unplayed::of_legal_move)?;
    }
    if game.is_over() {
        let error = Error::input(format!("the game is over after {what}"));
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
