//! How many games a tournament has left, and how long they may take.

use common::Result;
use settings::Schedule;
use store::Run;
use tournaments::{Format, Playoff, Qualifier, Results, Tournament};

/// How many seconds a typical bot takes to start, and the share of a move's time that it uses.
const LAUNCH: f64 = 0.1;
const TIME_USED: f64 = 0.5;
/// A round robin that is likely to take longer than this gets a suggestion.
const TOO_LONG: f64 = 2.0 * 3600.0;

/// The seconds that something is likely to take, and the seconds that it takes at worst.
type Span = [f64; 2];

pub struct Forecast {
    pub format: Format,
    pub entrants: usize,
    pub played: usize,
    pub games: usize,
    /// About how many moves a game has.
    pub usual_plies: usize,
    /// How many entrants have yet to take the check, and how many positions it has.
    pub unchecked: usize,
    pub positions: usize,
    pub jobs: usize,
    /// In seconds.
    pub likely: f64,
    pub worst: f64,
    /// The games and the likely seconds of a Swiss, if that would be a much better choice.
    pub as_swiss: Option<(usize, f64)>,
}

pub fn forecast(run: &Run, positions: usize, jobs: usize) -> Result<Forecast> {
    let (tournament, settings) = (run.require_tournament()?, run.settings());
    let Schedule::Tournament { qualifier, playoff, .. } = &settings.schedule else {
        unreachable!("it is a tournament")
    };
    let standings = tournament.standings(run.results());
    let (games, unchecked) = (standings.remaining, run.unchecked().len());
    let seconds = |ms: u32| f64::from(ms) / 1000.0;
    let [startup, margin] = [settings.limits.startup_ms, settings.limits.margin_ms].map(seconds);
    let [time, playoff_time] = [qualifier.time_ms, playoff.time_ms]
        .map(|own| seconds(own.unwrap_or(settings.limits.time_ms)));
    let (longest, usual) = settings.origin().longest_and_usual_game()?;
    let game = |time: f64| {
        let likely = 2.0 * LAUNCH + usual as f64 * time * TIME_USED;
        [likely, 2.0 * startup + longest as f64 * (time + margin)]
    };
    let placed = standings.rows.iter().filter(|row| row.place.is_some()).count();
    let in_playoff = playoff.format.games(placed).min(games);
    let total = |games: usize| -> Span {
        // A bot that wins and blocks answers most of the check's positions at once.
        let position = [LAUNCH + 0.2 * time * TIME_USED, startup + time + margin];
        let parts = [
            (games - in_playoff, game(time), jobs),
            (in_playoff, game(playoff_time), jobs.min(2)),
            (unchecked * positions, position, jobs),
        ];
        [0, 1].map(|case| {
            parts.iter().map(|(count, span, jobs)| *count as f64 * span[case] / *jobs as f64).sum()
        })
    };
    let [likely, worst] = total(games);
    let swiss = swiss_games(run, &qualifier.format, playoff.format);
    let is_too_long =
        qualifier.format.format == Format::RoundRobin && likely > TOO_LONG && 2 * swiss < games;
    Ok(Forecast {
        format: qualifier.format.format,
        entrants: standings.rows.len(),
        played: standings.played.len(),
        games,
        usual_plies: usual,
        unchecked,
        positions,
        jobs,
        likely,
        worst,
        as_swiss: is_too_long.then(|| (swiss, total(swiss.max(in_playoff))[0])),
    })
}

fn swiss_games(run: &Run, qualifier: &Qualifier, playoff: Playoff) -> usize {
    let names = |only_staff: bool| {
        run.entries().iter().filter(|e| e.staff || !only_staff).map(|e| e.name.clone()).collect()
    };
    let swiss = Qualifier { format: Format::Swiss, ..qualifier.clone() };
    let tournament = Tournament::new(names(false), 0, swiss, playoff).with_staff(names(true));
    tournament.standings(&Results::default()).remaining
}
