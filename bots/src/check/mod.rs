//! Positions that test a bot, each with every right answer.
//!
//! They are made by seeded play and judged by the rules alone, so none depends on an opinion.

mod chess;
mod connect;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rules::{Game, Move, Origin, Position, Rules};

pub use self::connect::moves_to;

/// A skill that positions test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topic {
    /// What users call it.
    pub name: &'static str,
    /// Whether a bot must have it to pass.
    pub is_required: bool,
    /// What a bot with the skill does, as a clause.
    pub skill: &'static str,
}

/// The topic of positions in which any legal move is right.
pub const LEGAL: Topic =
    Topic { name: "legal-moves", is_required: true, skill: "plays legal moves" };

/// A position, and the moves that pass.
#[derive(Clone, Debug)]
pub struct Question {
    /// What it tests.
    pub topic: Topic,
    /// The game, and where it began.
    pub origin: Origin,
    /// Legal moves that lead to it.
    pub moves: Vec<Move>,
    /// Every right answer.
    pub accepted: Vec<Move>,
    /// What sets it apart from others, each as a heading and a phrase: "size", "on a 7x7 board".
    pub traits: Vec<(&'static str, String)>,
}

impl Question {
    /// The question that an unfinished position poses.
    pub fn of(game: &Game) -> Question {
        match game.position() {
            Position::Connect(board) => connect::pose(board, game.moves().to_vec()),
            Position::Chess(board) => chess::pose(game, board),
        }
    }

    /// An unfinished position, with every legal move accepted.
    pub fn any_move(game: &Game) -> Question {
        match game.position() {
            Position::Connect(board) => connect::any_move(board, game.moves().to_vec()),
            Position::Chess(board) => chess::any_move(game, board),
        }
    }

    /// The position.
    pub fn game(&self) -> Game {
        Game::after(self.origin, self.moves.iter().copied()).expect("its moves are legal")
    }
}

/// Questions on every topic that these games allow, in the order of their topics. The games are
/// all of one kind.
pub fn questions(games: &[Rules], seed: u64) -> Vec<Question> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    match games[0] {
        Rules::Connect(_) => connect::questions(
            &games.iter().filter_map(|game| game.connect()).collect::<Vec<_>>(),
            rng,
        ),
        Rules::Chess => chess::questions(rng),
    }
}

/// What to tell a bot whose failures go with the traits under one heading.
pub fn remedy(heading: &str) -> &'static str {
    match heading {
        "seat" => "Do not assume a colour: the bot's own stones are the number in \"you\".",
        "colour" => {
            "Do not assume a colour: \"you\" is 1 for White, whose pieces are the capitals, and 2 for Black."
        }
        "length" => "Do not assume a length: it is \"connect\" in \"rules\".",
        "size" | "shape" => "Do not assume a size: it is \"rows\" and \"cols\" in \"rules\".",
        "time" => "Do not assume a time limit: it is \"time_ms\".",
        "gap" => {
            "For each empty cell, count the stones on both sides of it, and accept a longer line too."
        }
        "exact gap" => "For each empty cell, count the stones on both sides of it.",
        "overline" => {
            "When \"exact\" is true in \"rules\", a longer line does not win. Count the whole run in each direction, and compare it with \"connect\"."
        }
        "attacker" => "Look at how it finds the captures of that piece.",
        "rescue" => {
            "Try every legal move, and not only the king's: a capture or a block can save it too."
        }
        "temptation" => {
            "There is no castling, en passant or promotion here. Choose from \"legal\"."
        }
        _ => "Look at where its loops over rows and columns begin and end.",
    }
}
