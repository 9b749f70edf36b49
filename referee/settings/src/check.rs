//! What the check is asked to test, by flags or by `[check]`.

use std::path::PathBuf;

use common::{Error, Result};

use crate::{GameOptions, LimitOptions};

/// The matches that follow a check.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct MatchOptions {
    /// After the check, play a match against each of these bots, as in tactical,threats
    #[arg(long, value_name = "BOT,...")]
    against: Vec<String>,
    /// Games in each of those matches, rounded up to even [default: 20, or what fits Gradescope's
    /// time in `autograder`]
    #[arg(long, value_name = "N", requires = "against")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    games: Option<u32>,
}

impl MatchOptions {
    pub const USUAL_GAMES: u32 = 20;
    const MOST_OPPONENTS: usize = 20;

    /// The number of games that was asked for.
    pub fn games(&self) -> Option<u32> {
        self.games.map(|games| games.next_multiple_of(2))
    }

    /// Each opponent as it was named. Commas also divide the options of a built-in bot, so
    /// `negamax:depth=3,eval=runs` is one opponent.
    pub fn opponents(&self) -> Result<Vec<String>> {
        let is_option =
            |word: &str| word.split_once('=').is_some_and(|(key, _)| !key.contains([':', '/']));
        let mut bots: Vec<String> = Vec::new();
        let words = self.against.iter().flat_map(|list| list.split(',')).map(str::trim);
        for word in words.filter(|word| !word.is_empty()) {
            match bots.last_mut().filter(|last| last.contains(':') && is_option(word)) {
                Some(last) => *last += &format!(",{word}"),
                None => bots.push(word.into()),
            }
        }
        if bots.len() > Self::MOST_OPPONENTS || bots.is_empty() != self.against.is_empty() {
            return Err(Error::input(format!("--against names {} bots", bots.len()))
                .remedy(format!("name from 1 to {}", Self::MOST_OPPONENTS)));
        }
        Ok(bots)
    }
}

/// The options from which a suite is made.
#[derive(Clone)]
pub struct CheckOptions {
    pub game: GameOptions,
    pub limits: LimitOptions,
    pub seed: u64,
    pub positions: Option<PathBuf>,
    /// What the commands in the report give to `--harness`.
    pub harness: Option<String>,
    /// Whether those commands are to be typed on other machines than this one.
    pub is_for_students: bool,
}

impl CheckOptions {
    /// The flags of every command that repeats a failure.
    pub fn flags(&self) -> Vec<String> {
        let harness = self.harness.iter().map(|harness| format!("--harness={harness}"));
        let limits =
            if self.is_for_students { self.limits.for_any_host() } else { self.limits.clone() };
        harness.chain(limits.flags()).collect()
    }

    /// The flags with which such a command asks for `game`.
    pub fn game_flags(&self, game: GameOptions) -> Vec<String> {
        if self.is_for_students { game.for_students() } else { game }.flags()
    }
}

#[cfg(test)]
mod tests {
    use super::MatchOptions;

    fn opponents(flags: &[&str]) -> Option<Vec<String>> {
        let against = flags.iter().map(|&flag| flag.into()).collect();
        MatchOptions { against, games: None }.opponents().ok()
    }

    #[test]
    fn a_comma_divides_opponents_but_not_the_options_of_one() {
        for (flags, expected) in [
            (&[][..], &[][..]),
            (&["tactical,threats"], &["tactical", "threats"]),
            (&[" tactical , our bot,", "threats"], &["tactical", "our bot", "threats"]),
            (&["negamax:depth=3, eval=runs,first"], &["negamax:depth=3,eval=runs", "first"]),
            (&["negamax:depth=3,reference:level=2"], &["negamax:depth=3", "reference:level=2"]),
            (&["negamax:depth=3,./depth=4"], &["negamax:depth=3", "./depth=4"]),
            (&["first,depth=4"], &["first", "depth=4"]),
        ] {
            assert_eq!(opponents(flags).unwrap(), expected);
        }
        assert_eq!(opponents(&[" ,"]), None);
        assert_eq!(opponents(&["first"; 21]), None);
    }
}
