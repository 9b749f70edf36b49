//! `referee match`.

use std::path::Path;

use super::{FormatOption, JobsOption, RunOptions};
use crate::entrant::Roster;
use crate::error::Result;
use crate::run::{Destination, Manifest, Session};
use crate::settings::{Schedule, Settings, check_opening};
use crate::view::Progress;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A bot: a built-in, a file, a folder or a command line
    a: String,
    /// Its opponent
    b: String,
    /// How many games, rounded up to even
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    games: u32,
    /// Keep processes and their scratch folders between games, for bots written to allow it
    #[arg(long)]
    reuse: bool,
    #[command(flatten)]
    jobs: JobsOption,
    #[command(flatten)]
    format: FormatOption,
    #[command(flatten)]
    options: RunOptions,
}

pub(super) fn run(args: Args) -> Result<()> {
    let RunOptions { seed, out, opening, game, limits } = args.options;
    let rules = game.rules()?;
    let opening = match opening {
        Some(plies) => check_opening(rules, plies)?,
        None if rules.cells() >= 36 => 2,
        None => 0,
    };
    let schedule =
        Schedule::Match { games: args.games.next_multiple_of(2), opening, reuse: args.reuse };
    let settings = Settings::new(seed, rules, limits.anchored(Path::new(""))?, schedule);
    let field = Roster::two([&args.a, &args.b])?.bots_only()?;
    let manifest = Manifest::new(None, settings, &field);

    let by_same_command = out.is_some();
    let destination = Destination::for_two(out, manifest.sides());
    let mut session = Session::open(destination, manifest, seed.is_some(), field, args.jobs.jobs)?;
    play(&mut session).map_err(|error| session.resumable(error, by_same_command))?;
    session.print(args.format.format)
}

fn play(session: &mut Session) -> Result<()> {
    let manifest = session.manifest.clone();
    let fixtures = || manifest.settings.fixtures(manifest.sides());
    let results = &session.books.ledger.results;
    let is_played: Vec<_> = fixtures().map(|fixture| results.get(&fixture).is_some()).collect();
    let played = is_played.iter().filter(|&&played| played).count();
    if played < is_played.len() {
        session.prepare()?;
        let progress = Progress::of_games("Match", played, is_played.len() - played);
        let due = fixtures().zip(is_played).filter(|(_, played)| !played);
        session.play_all(due.map(|(fixture, _)| fixture), &progress)?;
    }
    Ok(())
}
