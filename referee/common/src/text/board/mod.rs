//! Drawing a position, with the last move in (round) brackets. The marks are characters, so they
//! survive where colour does not.

#![expect(
    clippy::disallowed_types,
    clippy::disallowed_methods,
    reason = "each game has its drawing"
)]

mod chess;
mod connect;
mod picture;

use anstyle::Style;
use rules::Position;
use rules::any::{Board, Game, Rules, Seat};

use crate::text::BOLD;

/// What a seat is called on the board, and its style.
pub fn mark_of(rules: &Rules, seat: Seat) -> (Style, &'static str) {
    match (rules.built_in(), seat.of_two()) {
        (Some(rules::Rules::Chess), Some(seat)) => {
            (BOLD, rules::chess::colour_name(rules::chess::colour_of(seat)))
        }
        _ => connect::mark_of(seat),
    }
}

/// "X", or "White".
pub fn side_of(rules: &Rules, seat: Seat) -> &'static str {
    mark_of(rules, seat).1
}

/// Draws the board in ASCII, with no styles.
pub fn plain_board(game: &Game) -> String {
    anstream::adapter::strip_str(&draw(game, false)).to_string()
}

/// Draws the board with styles. Without `has_figures`, a chess piece is its FEN letter.
pub fn draw(game: &Game, has_figures: bool) -> String {
    let last_cell = game.moves().last().and_then(|last| last.built_in()?.cell());
    let game = match game.board() {
        Board::Multiplayer(board) => {
            return connect::draw(
                board.rules(),
                |cell| board.at(cell),
                &board.winning_cells(),
                last_cell,
            );
        }
        Board::BuiltIn(game) => game,
        Board::Picture(drawn) => return picture::draw(drawn, game),
    };
    let last = game.moves().last();
    match (game.position(), game.origin().position()) {
        (Position::Connect(board), _) => connect::draw(
            board.rules(),
            |cell| board.at(cell).map(Seat::from),
            &board.winning_cells(),
            last_cell,
        ),
        (Position::Chess(board), start) => {
            let start = if let Position::Chess(start) = start { start } else { *board };
            chess::draw(board, &start, last.and_then(|last| last.step()), has_figures)
        }
    }
}
