//! How many games a tournament has left, and how long they may take.

use common::Result;
use rules::Stage;
use rules::any::TimeControl;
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
    let [time, playoff_time] =
        [Stage::Qualifier, Stage::Playoff].map(|stage| settings.limits_in(stage).time);
    let (longest, usual) = settings.origin().longest_and_usual_game()?;
    let spent =
        |time: TimeControl, moves| time.spent_on(&settings.rules, moves, TIME_USED).as_secs_f64();
    let game = |time: TimeControl| -> Span {
        let sides = |plies: usize| [plies.div_ceil(2) as u32, plies as u32 / 2].into_iter();
        let likely: f64 = sides(usual).map(|moves| spent(time, moves)).sum();
        let worst: f64 = sides(longest).map(|moves| time.most_for(moves).as_secs_f64()).sum();
        [2.0 * LAUNCH + likely, 2.0 * startup + worst + longest as f64 * margin]
    };
    let placed = standings.rows.iter().filter(|row| row.place.is_some()).count();
    let in_playoff = playoff.format.games(placed).min(games);
    let total = |games: usize| -> Span {
        // A bot that wins and blocks answers most of the check's positions at once.
        let position =
            [LAUNCH + 0.2 * spent(time, 1), startup + time.most_for(1).as_secs_f64() + margin];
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
