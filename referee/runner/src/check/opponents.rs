//! The matches that follow a check. They are played as `referee match` plays, with no run folder.

use std::path::{Path, PathBuf};

use arena::{Player, Tier, Tracer, Worker};
use bots::Builtin;
use common::input::folded;
use common::{Error, Reporter, Result, text};
use entrants::{Entrants, Harness, Workers};
use rules::Seat;
use rules::any::Record;
use serde::Serialize;
use settings::{CheckOptions, MatchOptions, Opening, Schedule, Settings};
use tournaments::{Score, Tally};

use crate::GameRunner;

/// The random moves that start each pair of games.
const OPENING: usize = 2;

/// A bot's name, with its version and player.
type Prepared<'a> = (&'a str, &'a (String, Player));

/// How the checked bot did against one opponent.
#[derive(Serialize)]
pub struct MatchReport {
    pub opponent: String,
    /// The bot's share of the points. There is none if the opponent was unable to play.
    pub score: Option<f64>,
    #[serde(flatten)]
    pub tally: Tally,
    /// The totals in words, with a game that the bot lost.
    pub detail: String,
}

pub struct Opponents {
    /// Each is alone in its list, so that one can be left unprepared.
    bots: Vec<Entrants>,
    games: u32,
    check: CheckOptions,
}

impl Opponents {
    pub fn find(
        matches: &MatchOptions,
        check: &CheckOptions,
        harness: &Harness,
        reporter: &dyn Reporter,
    ) -> Result<Opponents> {
        let mut bots: Vec<Entrants> = Vec::new();
        for given in matches.opponents()? {
            let bot = Entrants::named(&[&given], harness.clone(), reporter)?.bots_only()?;
            bot.check_can_play(&check.game.rules()?)?;
            if bots.iter().any(|other| folded(name_of(other)) == folded(name_of(&bot))) {
                return Err(Error::input(format!("two opponents are called `{}`", name_of(&bot)))
                    .remedy("leave one out of --against, or rename it"));
            }
            bots.push(bot);
        }
        let games = matches.games().unwrap_or(MatchOptions::USUAL_GAMES);
        Ok(Opponents { bots, games, check: check.clone() })
    }

    /// The reports on a bot that cannot be run.
    pub fn not_played(&self) -> Vec<MatchReport> {
        let detail = "No game was played, because the bot gave no first move in the check.";
        self.bots.iter().map(|bot| unplayed(bot, Some(0.0), detail)).collect()
    }

    /// The opponents as they were named, where that may be a path.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        let own = self.bots.iter().filter(|bot| !is_builtin(bot));
        own.map(|bot| Path::new(&bot.entered[0].entry.run))
    }

    /// Plays `bot` against each opponent. No opponent may read the `private` paths.
    pub(super) fn play(
        &self,
        bot: Prepared<'_>,
        private: &[PathBuf],
        tracer: Option<&Tracer>,
        workers: &Workers,
    ) -> Result<Vec<MatchReport>> {
        let play = |opponent: &Entrants| {
            let name = name_of(opponent);
            let absent = |why: &str, advice: &str| {
                workers.reporter.warn(&format!("{name} was not played, because {why}: {advice}"));
                Ok(unplayed(opponent, None, &format!("{name} was not played, because {why}.")))
            };
            let has_open_files = self.check.is_for_students && workers.sandbox.tier() < Tier::Basic;
            // This comes before the opponent is copied to the cache, where any user could read it.
            if has_open_files && !is_builtin(opponent) {
                let why = "this host cannot keep its files from other bots";
                return absent(why, "give only built-in bots to --against");
            }
            let mut players = entrants::prepare(opponent, private.to_vec(), workers)?;
            let mut prepared = players.remove(name).expect("it has just been prepared");
            match &mut prepared.1 {
                Player::Unbuilt(errors) => return absent("it did not build", errors),
                // The referee's own folder is then closed to bots, and this path passes it by.
                Player::Bot(launch) if has_open_files && cfg!(target_os = "linux") => {
                    launch.argv[0] = "/proc/self/exe".into();
                }
                _ => {}
            }
            let records = self.games(bot, (name, &prepared), tracer, workers)?;
            Ok(report(bot.0, name, &records, workers.reporter))
        };
        self.bots.iter().map(play).collect()
    }

    /// The games of one match, in the order of its schedule.
    fn games(
        &self,
        bot: Prepared<'_>,
        opponent: Prepared<'_>,
        tracer: Option<&Tracer>,
        workers: &Workers,
    ) -> Result<Vec<Record>> {
        let other = if opponent.0 == bot.0 { format!("{}-2", bot.0) } else { opponent.0.into() };
        let players = [(bot.0.into(), bot.1.clone()), (other.clone(), opponent.1.clone())].into();
        let CheckOptions { seed, game, limits, .. } = self.check.clone();
        let schedule = Schedule::Match {
            games: self.games,
            opening: Opening::random(OPENING),
            reuse: false,
            sprt: None,
        };
        let settings = Settings::new(Some(seed), game.origin()?, limits, schedule);
        let runner = GameRunner { settings, players, tracer: tracer.cloned() };
        let fixtures: Vec<_> = runner.settings.fixtures([bot.0, &other]).collect();
        let progress = workers.reporter.progress("Match", "games", 0..fixtures.len());
        if runner.tracer.is_some() {
            progress.hide();
        }
        let play = |worker: &mut Worker, (index, fixture)| {
            Ok((index, runner.play_unwatched(worker, fixture)?.record))
        };
        let mut records = Vec::new();
        workers.share(Workers::for_games, fixtures.iter().enumerate(), play, |record| {
            records.push(record);
            progress.advance();
            Ok(())
        })?;
        records.sort_by_key(|(index, _)| *index);
        Ok(records.into_iter().map(|(_, record)| record).collect())
    }
}

fn name_of(opponent: &Entrants) -> &str {
    &opponent.entered[0].entry.name
}

fn is_builtin(opponent: &Entrants) -> bool {
    Builtin::parse(&opponent.entered[0].entry.run).is_some()
}

fn unplayed(opponent: &Entrants, score: Option<f64>, detail: &str) -> MatchReport {
    let (opponent, tally) = (name_of(opponent).into(), Tally::default());
    MatchReport { opponent, score, tally, detail: detail.into() }
}

/// The evidence of an opponent's forfeit may quote its source, so that goes only to `reporter`.
fn report(bot: &str, opponent: &str, records: &[Record], reporter: &dyn Reporter) -> MatchReport {
    let seat = |game: &Record| Seat::BOTH[usize::from(game.players[Seat::First] != bot)];
    let mut tally = Tally::default();
    records.iter().for_each(|game| tally.add(Score::from(game), seat(game)));
    let Tally { played, wins, draws, losses, forfeits, points, .. } = tally;
    let mut detail = format!("{bot} won {wins}, drew {draws} and lost {losses} of {played} games.");
    if forfeits > 0 {
        detail += &format!(" It lost {forfeits} by forfeit.");
    }
    let (given_up, contested): (Vec<_>, Vec<_>) =
        records.iter().partition(|game| game.result.ending().forfeited_by(seat(game).other()));
    if let Some(first) = given_up.first() {
        detail += &format!(" Its opponent forfeited {}.", text::count(given_up.len(), "game"));
        reporter.warn(&first.result.detail);
    }
    // A forfeit is a bug, so it is shown before any other loss.
    let lost = contested.iter().filter(|g| g.result.ending().winner == Some(seat(g).other()));
    if let Some(game) = lost.min_by_key(|g| (!g.result.ending().reason.is_forfeit(), g.moves.len()))
    {
        let moves = game.replay().map(|end| end.listed(end.moves())).unwrap_or_default();
        detail += &format!("\nAs player {}, it lost after these moves: {moves}", seat(game));
        detail = format!("{detail}\n{}", game.result.detail).trim_end().into();
    }
    let score = Some(points / f64::from(played));
    MatchReport { opponent: opponent.into(), score, tally, detail }
}
