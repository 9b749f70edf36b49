//! `referee match`.

use std::path::Path;

use common::{Error, Result};
use entrants::Entrants;
use runner::Session;
use settings::{Opening, Schedule, Settings};
use store::{Destination, Manifest, Plan, Update};
use tournaments::Sprt;

use super::{FormatOption, JobsOption, RunOptions, TraceOption};
use crate::console;
use crate::view::{self, Terminal};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A bot: a built-in, a file, a folder or a command line
    a: String,
    /// Its opponent
    b: String,
    #[arg(hide = true)]
    more: Vec<String>,
    /// How many games, rounded up to even [default: 20, or with --sprt at most 100000]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    games: Option<u32>,
    /// Stop as soon as it is known whether A is ELO0 or ELO1 stronger than B, as in 0,50
    #[arg(long, value_name = "ELO0,ELO1", value_parser = hypotheses, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Keep processes and their scratch folders between games, for bots written to allow it
    #[arg(long)]
    reuse: bool,
    #[command(flatten)]
    trace: TraceOption,
    #[command(flatten)]
    jobs: JobsOption,
    #[command(flatten)]
    format: FormatOption,
    #[command(flatten)]
    options: RunOptions,
}

fn hypotheses(text: &str) -> Result<Sprt, String> {
    let words = text.split([',', ';', ' ']).filter(|word| !word.is_empty());
    let numbers: Result<Vec<f64>, _> = words.map(str::parse).collect();
    match numbers.as_deref() {
        Ok(&[elo0, elo1]) if -1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0 => {
            Ok(Sprt { elo0, elo1 })
        }
        _ => Err("expected two numbers from -1000 to 1000, the lower first, as in 0,50".into()),
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    if let Some(third) = args.more.first() {
        return Err(Error::input(format!("a match is between two bots, and `{third}` would be a third"))
.remedy("for one game of three or four, use `referee play`; to rank more bots, use `referee tournament`"));
    }
    let RunOptions { seed, out, opening, harness, game, limits } = args.options;
    let (tracer, limits) = (args.trace.tracer(&limits), limits.anchored(Path::new(""))?);
    let origin = game.load(&limits, args.trace.of_rules(), &Terminal)?.origin()?;
    let opening = match opening.read(&origin, &Terminal)? {
        Some(opening) => opening,
        None => Opening::random(origin.usual_opening()?),
    };
    let usual_games = if args.sprt.is_some() { 100_000 } else { 20 };
    let games = args.games.unwrap_or(usual_games).next_multiple_of(2);
    if let Some(warning) = opening.shortfall(games as usize / 2) {
        console::warn(&warning);
    }
    let schedule = Schedule::Match { games, opening, reuse: args.reuse, sprt: args.sprt };
    let settings = Settings::new(seed, origin, limits, schedule);
    let entrants =
        Entrants::named(&[&args.a, &args.b], harness.find_or_none()?, &Terminal)?.bots_only()?;
    let manifest = Manifest::new(None, settings, &entrants);

    let by_same_command = out.is_some();
    let destination = Destination::for_players(out, &manifest.sides());
    let plan =
        Plan { manifest, entrants, is_seeded: seed.is_some(), update: Update::Refuse, file: None };
    let mut session = Session::open(destination, plan, args.jobs.jobs, tracer, &Terminal)?;
    runner::matches::play(&mut session)
        .map_err(|error| session.resumable(error, by_same_command))?;
    view::print_session(&session, args.format.format)
}
