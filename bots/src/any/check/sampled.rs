//! The check's positions for a game of which only the rules are known, taken from random games.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rules::any::{Failure, Game, Move, Origin, Seat, Unplayed};
use rules::derive_seed;

use super::Question;
use crate::check::Topic;

pub(super) const WIN: Topic =
    Topic { name: "win", is_required: true, skill: "takes a win that is one move away" };
/// How many questions are wanted on each topic.
const WANTED: usize = 12;
/// The search for wins ends after this many games or about this many requests. It is not timed, so
/// that every machine finds the same positions.
const MOST_GAMES: usize = 400;
const MOST_REQUESTS: usize = 20_000;
/// Each game's last plies are played this many more times, which finds endings at less cost than
/// whole games do.
const ENDINGS: usize = 12;
const LAST_PLIES: usize = 8;
/// How many positions are searched to learn whether a slower move wins too.
const PROOF_POSITIONS: usize = 200;
/// How many seeds are tried to learn whether a game has dice.
const DICE_TRIALS: u64 = 24;

pub(super) fn question(topic: Topic, game: &Game, accepted: Vec<Move>) -> Question {
    let traits = vec![("seat", format!("as player {}", game.mover()))];
    Question { topic, game: game.clone(), accepted, traits }
}

pub(super) fn questions(origin: &Origin, seed: u64) -> Result<Vec<Question>, Failure> {
    let mut legal = Vec::<Question>::new();
    let mut search = WinSearch { has_dice: has_dice(origin)?, ..WinSearch::default() };
    for number in 0..MOST_GAMES {
        if number >= WANTED && search.is_over() {
            break;
        }
        let seed = derive_seed(seed, &["check", &number.to_string()]);
        let whole = origin.random_game(seed)?;
        let length = whole.moves().len();
        if number < WANTED {
            // The positions are spread from the first move to the last.
            let game = whole.rewound((length - 1) * number / (WANTED - 1))?;
            if legal.iter().all(|other| other.game.moves() != game.moves()) {
                legal.push(Question::any_move(&game));
            }
        }
        search.requests += 2 * length;
        search.try_endings(&whole.rewound(length.saturating_sub(LAST_PLIES))?, seed)?;
    }
    let wins = if search.found.is_empty() { search.harsh } else { search.found };
    Ok([legal, wins].concat())
}

/// Whether one move, in what a bot sees as one position, has different outcomes under different
/// seeds. A random start is not dice, because the bot is shown it.
fn has_dice(origin: &Origin) -> Result<bool, Failure> {
    let briefing = origin.rules.briefing(Seat::FIRST, 0, 0);
    let as_seen = |game: &mut Game| {
        let mut turn = Vec::new();
        game.write_turn(&briefing, &mut turn);
        (turn, game.mover(), game.verdict().map(|verdict| verdict.any_ending().winner))
    };
    let mut outcomes = HashMap::new();
    for seed in 0..DICE_TRIALS {
        let (mut game, mut rng) =
            (Game::new(origin.clone().seeded(seed))?, ChaCha8Rng::seed_from_u64(0));
        while let Some(played) = game.legal().choose(&mut rng) {
            let before = as_seen(&mut game);
            game.play(played).map_err(Unplayed::of_legal_move)?;
            let after = as_seen(&mut game);
            let hasher = outcomes.hasher();
            let (cause, outcome) = (hasher.hash_one((before, played)), hasher.hash_one(after));
            if *outcomes.entry(cause).or_insert(outcome) != outcome {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

#[derive(Default)]
struct WinSearch {
    found: Vec<Question>,
    /// Positions in which a slower move wins too. In a game that is won on points, a good bot may
    /// prefer the slower and larger win, so these are asked only if there are no others.
    harsh: Vec<Question>,
    seen: HashSet<Vec<Move>>,
    requests: usize,
    /// No bot can foresee dice, so no win is asked for.
    has_dice: bool,
}

impl WinSearch {
    fn is_over(&self) -> bool {
        self.has_dice || self.found.len() == WANTED || self.requests > MOST_REQUESTS
    }

    /// Plays random endings of `late`, until one has a position that is worth asking about.
    fn try_endings(&mut self, late: &Game, seed: u64) -> Result<(), Failure> {
        let found_before = self.found.len();
        for ending in 0..ENDINGS as u64 {
            let (mut game, mut rng) = (late.clone(), ChaCha8Rng::seed_from_u64(seed ^ ending));
            while let Some(played) = game.legal().choose(&mut rng) {
                if self.is_over() || self.found.len() > found_before {
                    return Ok(());
                }
                let next = game.after_legal(played)?;
                self.requests += 1;
                if next.is_over() && self.seen.insert(game.moves().to_vec()) {
                    self.try_position(&game)?;
                }
                game = next;
            }
        }
        Ok(())
    }

    fn try_position(&mut self, game: &Game) -> Result<(), Failure> {
        let mut budget = PROOF_POSITIONS;
        if let Some(question) = win(game)?.filter(|win| win.accepted.len() < game.legal().len()) {
            let is_harsh = has_slower_win(&question, &mut budget)?;
            let list = if is_harsh { &mut self.harsh } else { &mut self.found };
            list.extend((list.len() < WANTED).then_some(question));
        }
        self.requests += game.legal().len() + PROOF_POSITIONS - budget;
        Ok(())
    }
}

/// The question of a position in which a move wins at once.
pub(super) fn win(game: &Game) -> Result<Option<Question>, Failure> {
    let mut accepted = Vec::new();
    for played in game.legal() {
        let verdict = game.after_legal(&played)?.verdict();
        if verdict.is_some_and(|verdict| verdict.any_ending().winner == Some(game.mover())) {
            accepted.push(played);
        }
    }
    Ok((!accepted.is_empty()).then(|| question(WIN, game, accepted)))
}

/// Whether a move that is not accepted is proved to win too.
fn has_slower_win(
    Question { game, accepted, .. }: &Question,
    budget: &mut usize,
) -> Result<bool, Failure> {
    for played in game.legal().iter().filter(|played| !accepted.contains(played)) {
        if is_won(&game.after_legal(played)?, game.mover(), budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `seat` is proved to win, by a search of at most `budget` positions.
fn is_won(game: &Game, seat: Seat, budget: &mut usize) -> Result<bool, Failure> {
    if let Some(verdict) = game.verdict() {
        return Ok(verdict.any_ending().winner == Some(seat));
    }
    let is_own_turn = game.mover() == seat;
    for played in game.legal() {
        let Some(left) = budget.checked_sub(1) else { return Ok(false) };
        *budget = left;
        if is_won(&game.after_legal(&played)?, seat, budget)? == is_own_turn {
            return Ok(is_own_turn);
        }
    }
    Ok(!is_own_turn)
}
