//! `referee standings`.

use std::path::PathBuf;

use common::Result;
use store::Run;

use super::{ExpectedGame, FormatOption};
use crate::view;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The run's folder [default: the latest under runs/]
    run: Option<PathBuf>,
    /// Show why this entrant has its place: every game and forfeit, and the tie-breaks
    #[arg(long, value_name = "NAME")]
    explain: Option<String>,
    #[command(flatten)]
    format: FormatOption,
    #[command(flatten)]
    game: ExpectedGame,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let run = Run::read(args.run.as_deref())?;
    run.manifest.require_two_players()?;
    args.game.check(&run.settings().rules)?;
    match &args.explain {
        Some(name) => view::print_explanation(&run, name, args.format.format),
        None => view::print_run(&run, args.format.format),
    }
}
