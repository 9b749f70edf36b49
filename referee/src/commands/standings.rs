//! `referee standings`.

use std::path::PathBuf;

use super::FormatOption;
use crate::error::Result;
use crate::run::{Ledger, Manifest, RunFolder};
use crate::view;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The run's folder [default: the latest under runs/]
    run: Option<PathBuf>,
    #[command(flatten)]
    format: FormatOption,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let folder = args.run.as_deref().map_or_else(RunFolder::latest, RunFolder::find)?;
    let manifest = Manifest::read(&folder)?;
    view::print_run(&folder, &manifest, &Ledger::read(&folder)?, args.format.format)
}
