//! `referee autograder`.

use std::path::PathBuf;

use common::Result;
use course::autograder::{Autograder, Language};
use settings::{GameOptions, LimitOptions, MatchOptions};

use super::HarnessOption;
use crate::console;
use crate::view::Terminal;

const MEMORY_HELP: &str =
    "Memory for each bot [default: 512MiB, or 320MiB if a bot of your own is an opponent]";

#[derive(clap::Args)]
#[command(mut_arg("memory", |flag| flag.help(MEMORY_HELP)))]
pub(crate) struct Args {
    /// The zip to write
    #[arg(long, value_name = "FILE", default_value = "autograder.zip")]
    out: PathBuf,
    /// The languages to install [default: all]
    #[arg(long, value_name = "LANGUAGE,...", value_delimiter = ',')]
    #[arg(value_enum, ignore_case = true)]
    lang: Vec<Language>,
    /// The seed of the positions; one of your own makes a hidden suite
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Add the positions that are drawn in this file
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// What the required checks are worth in all
    #[arg(long, value_name = "N", default_value_t = 100)]
    points: u32,
    #[command(flatten)]
    matches: MatchOptions,
    #[command(flatten)]
    harness: HarnessOption,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

pub(super) fn run(args: Args) -> Result<()> {
    let Args { out, lang: languages, seed, positions, points, matches, harness, game, limits } =
        args;
    let harness = harness.find_or_none()?;
    let game = game.load(&limits, None, &Terminal)?;
    let zip =
        Autograder { out, languages, seed, positions, points, matches, harness, game, limits };
    zip.write(&Terminal)?;
    console::note(&format!(
        "Upload {} under Configure Autograder, and make the assignment worth {points} points.",
        zip.out.display()
    ));
    Ok(())
}
