//! `referee play`.

use std::path::Path;

use common::{Result, text};
use entrants::Entrants;
use runner::Session;
use settings::{Schedule, Settings};
use store::{Destination, Manifest, Plan, Update};

use super::{RunOptions, TraceOption};
use crate::console;
use crate::view::{LiveView, Terminal, warn_of_close_calls};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Player 1, who moves first or is White: a built-in, a file, a folder, a command line, or `human`
    a: String,
    /// Player 2
    b: String,
    /// Players 3 and 4, in Connect-N
    #[arg(value_name = "C D")]
    more: Vec<String>,
    /// Start from this position: columns as in "3 3 4", pairs as in "4,4 3,5", or "e2e4 e7e5"
    #[arg(long, conflicts_with_all = ["opening", "openings"])]
    moves: Option<String>,
    /// How to print the game
    #[arg(long, ignore_case = true, default_value = "table", value_parser = ["table", "json"])]
    format: String,
    #[command(flatten)]
    trace: TraceOption,
    #[command(flatten)]
    options: RunOptions,
}

pub(super) fn run(args: Args) -> Result<()> {
    let RunOptions { seed, out, opening, harness, game, limits } = args.options;
    let (tracer, limits) = (args.trace.tracer(&limits), limits.anchored(Path::new(""))?);
    let bots: Vec<_> =
        [&args.a, &args.b].into_iter().chain(&args.more).map(String::as_str).collect();
    let origin = game.load(&limits, args.trace.of_rules(), &Terminal)?.origin_for(bots.len())?;
    let opening = opening.read(&origin, &Terminal)?.unwrap_or_default();
    let settings = Settings::new(seed, origin, limits, Schedule::Play { opening: 0 });
    let entrants = Entrants::named(&bots, harness.find_or_none()?, &Terminal)?;
    let has_human = entrants.has_human();
    let mut manifest = Manifest::new(None, settings, &entrants);
    let start = match &args.moves {
        Some(moves) => manifest.start_after(moves)?,
        None => manifest.start_with(&opening)?,
    };
    let names = manifest.players();

    let destination = Destination::for_players(out, &names.0);
    let plan = Plan {
        manifest: manifest.clone(),
        entrants,
        is_seeded: true,
        update: Update::Refuse,
        file: None,
    };
    let mut session = Session::open(destination, plan, None, tracer, &Terminal)?;
    session.prepare()?;
    let is_json = args.format.eq_ignore_ascii_case("json");
    let mut view = LiveView::new(names, has_human, is_json, session.is_traced());
    view.begin(&manifest.settings, &start)?;
    let Some(record) = session.play_one(&start, &mut view)? else {
        console::note("The game was left unfinished, and is not recorded.");
        return Ok(());
    };
    view.end(&record)?;
    warn_of_close_calls(session.run());
    if is_json {
        return console::print_json(&record);
    }
    let folder = text::quoted(session.run().folder.path());
    let logs = record.logs.0.iter().any(Option::is_some);
    let more = if logs { " (--logs shows what the bots printed)" } else { "" };
    console::note(&format!("To see it again: referee replay {folder} {}{more}", record.id));
    Ok(())
}
