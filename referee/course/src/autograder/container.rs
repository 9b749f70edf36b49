//! Fitting the check and its matches into Gradescope's usual container, which has ten minutes,
//! half a CPU and 768 MB.

use std::time::Duration;

use rules::any::{Origin, Rules};
use settings::{LimitOptions, MatchOptions};

use super::opponent::Opponent;

/// The rest of the ten minutes is for building the bot, and for starting it in each position.
const SAFE_TIME: Duration = Duration::from_secs(480);
/// Games are added only up to this time, because half a CPU takes minutes to start Java or Racket
/// once for each position.
const PLANNED_TIME: Duration = Duration::from_secs(360);
/// What it may take to start the two bots of a game.
const LAUNCH: Duration = Duration::from_secs(2);
/// The memory of one bot, and of each of two. The rest is for the referee, a built-in bot, and what
/// a bot takes before it is seen to be over its limit.
const MEMORY_ALONE: u64 = 512 << 20;
const MEMORY_OF_EACH: u64 = 320 << 20;

pub(super) struct Budget {
    /// The games of each match.
    pub(super) games: u32,
    pub(super) memory_bytes: u64,
    /// The flag that sets that memory, unless the user gave it.
    pub(super) memory_flag: Option<String>,
    pub(super) warnings: Vec<String>,
}

impl Budget {
    /// `check` is how long the check takes at most, and `games` is what the user asked for. With no
    /// opponents there may be no `rules`, since a check can be set on several boards.
    pub(super) fn new(
        check: Duration,
        rules: Option<Rules>,
        limits: &LimitOptions,
        opponents: &[Opponent],
        games: Option<u32>,
    ) -> Budget {
        let one_side = rules.map_or(Duration::ZERO, |rules| {
            let lengths = Origin::from(rules.clone()).longest_and_usual_game();
            let moves = lengths.map_or(0, |(longest, _)| longest.div_ceil(2) as u32);
            limits.limits(&rules).time.most_for(moves)
        });
        let game = |bot: &Opponent| LAUNCH + one_side * (1 + u32::from(bot.may_use_its_time()));
        let one_game_each: Duration = opponents.iter().map(game).sum();
        let longest = |games: u32| check + one_game_each * games;
        let mut choices = (2..=MatchOptions::USUAL_GAMES).rev().step_by(2);
        let games = games.or(choices.find(|&games| longest(games) <= PLANNED_TIME)).unwrap_or(2);

        let mut warnings = Vec::new();
        if longest(games) > SAFE_TIME {
            let minutes = longest(games).as_secs().div_ceil(60);
            let flag = limits.time_flag().unwrap_or_default();
            let flag = flag.split_once('=').map_or("--time", |(name, _)| name);
            let (counted, fewer) = match (opponents.len() as u32 * games, games) {
                (0, _) => (String::new(), ""),
                (all, 2) => (format!(" for the check and {all} games"), ""),
                (all, _) => (format!(" for the check and {all} games"), " or fewer --games"),
            };
            warnings.push(format!(
                "a bot that uses all its time takes {minutes} minutes{counted}: raise \
                 Gradescope's timeout, or give a shorter {flag}{fewer}"
            ));
        }
        let has_two = opponents.iter().any(Opponent::is_own);
        let fitting = if has_two { MEMORY_OF_EACH } else { MEMORY_ALONE };
        let is_given = limits.flags().iter().any(|flag| flag.starts_with("--memory="));
        let memory_bytes = if is_given { limits.memory_bytes() } else { fitting };
        let memory_flag = (!is_given).then(|| format!("--memory={}MiB", fitting >> 20));
        if memory_bytes > fitting {
            warnings.push(format!(
                "Gradescope's usual 768 MB has room for --memory {}MiB at most: choose a larger \
                 container there, or a greedy bot may get no result",
                fitting >> 20
            ));
        }
        Budget { games, memory_bytes, memory_flag, warnings }
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};
    use settings::GameOptions;

    use super::*;

    /// The budget for Connect Four, whose longest game has 21 moves a side, with a check of 100 s.
    fn budget(flags: &str, names: &[&str], games: Option<u32>) -> Budget {
        let command = LimitOptions::augment_args(Command::new("").no_binary_name(true));
        let limits = LimitOptions::from_arg_matches(&command.get_matches_from(flags.split(' ')));
        let opponent = |&name: &&str| match name {
            "own" => Opponent::Own { folder: name.into(), files: Vec::new() },
            _ => Opponent::Builtin(name.into()),
        };
        let opponents: Vec<_> = names.iter().map(opponent).collect();
        let rules = GameOptions::default().or_connect4().rules().ok();
        Budget::new(Duration::from_secs(100), rules, &limits.unwrap(), &opponents, games)
    }

    #[test]
    fn a_match_has_as_many_games_as_fit_and_the_warning_counts_them() {
        for (time, opponents, asked, games, warning) in [
            ("500ms", &["tactical"][..], None, 20, None),
            ("500ms", &["tactical", "threats"], None, 10, None),
            ("500ms", &["negamax:depth=4"], None, 10, None),
            ("500ms", &["tactical", "own"], None, 6, None),
            ("500ms", &["tactical"], Some(30), 30, None),
            ("500ms", &["tactical"], Some(32), 32, Some("9 minutes for the check and 32 games")),
            ("10s", &["first", "random"], None, 2, Some("16 minutes for the check and 4 games")),
        ] {
            let budget = budget(&format!("--time {time}"), opponents, asked);
            assert_eq!((budget.games, budget.warnings.len()), (games, warning.iter().len()));
            assert!(warning.is_none_or(|phrase| budget.warnings[0].contains(phrase)));
        }
    }

    #[test]
    fn the_bots_that_run_together_share_the_memory() {
        for (flags, opponents, mib, is_warned) in [
            ("--time 0.1", &[][..], 512, false),
            ("--time 0.1", &["reference"], 512, false),
            ("--time 0.1", &["first", "own"], 320, false),
            ("--time 0.1 --memory 100MiB", &[], 100, false),
            ("--time 0.1 --memory 1GiB", &[], 1024, true),
            ("--time 0.1 --memory 512MiB", &["own"], 512, true),
        ] {
            let budget = budget(flags, opponents, None);
            assert_eq!((budget.memory_bytes >> 20, budget.warnings.len()), (mib, is_warned.into()));
            assert_eq!(budget.memory_flag.is_some(), !flags.contains("--memory"));
        }
    }
}
