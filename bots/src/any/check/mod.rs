//! Positions that test a bot at any game, each with every right answer.

mod sampled;

use rules::Seat;
use rules::any::{Failure, Game, Move, Rules};

use crate::check::{self, LEGAL, Topic};

/// A position, and the moves that pass.
#[derive(Clone)]
pub struct Question {
    /// What it tests.
    pub topic: Topic,
    /// An unfinished game.
    pub game: Game,
    /// Every right answer.
    pub accepted: Vec<Move>,
    /// What sets it apart from others, each as a heading and a phrase.
    pub traits: Vec<(&'static str, String)>,
}

impl From<check::Question> for Question {
    fn from(question: check::Question) -> Question {
        let game = Game::from(&question.game());
        let accepted = question.accepted.into_iter().map(Move::from).collect();
        Question { topic: question.topic, game, accepted, traits: question.traits }
    }
}

impl Question {
    /// The question that an unfinished position poses.
    pub fn of(game: &Game) -> Result<Question, Failure> {
        match game.built_in() {
            Some(game) => Ok(check::Question::of(game).into()),
            None => Ok(sampled::win(game)?.unwrap_or_else(|| Question::any_move(game))),
        }
    }

    /// An unfinished position, with every legal move accepted.
    pub fn any_move(game: &Game) -> Question {
        match game.built_in() {
            Some(game) => check::Question::any_move(game).into(),
            None => sampled::question(LEGAL, game, game.legal()),
        }
    }
}

/// Questions on every topic that these games allow, in the order of their topics. The games are
/// all of one kind.
pub fn questions(games: &[Rules], seed: u64) -> Result<Vec<Question>, Failure> {
    match games.iter().map(Rules::built_in).collect::<Option<Vec<_>>>() {
        Some(games) => Ok(check::questions(&games, seed).into_iter().map(Question::from).collect()),
        None => sampled::questions(&games[0].clone().into(), seed),
    }
}

/// The game that has these stones, row by row, or why there is none. See [`Rules::can_be_drawn`].
pub fn drawn(rules: &Rules, stones: &[Option<Seat>]) -> Result<Game, String> {
    let rules = rules.built_in().and_then(rules::Rules::connect).ok_or("it has no stones")?;
    check::moves_to(rules, stones).map(|game| Game::from(&game)).map_err(|why| why.to_string())
}
