//! `referee check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use common::{Error, Result};
use entrants::Entrants;
use runner::check::{CheckSuite, Opponents, check_one, check_rules};
use settings::{CheckOptions, GameOptions, LimitOptions, MatchOptions};

use super::{HarnessOption, JobsOption, TraceOption};
use crate::view::{self, CheckFormat, Terminal};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A bot: a built-in, a file, a folder or a command line. Without one, the rules program that
    /// --game names is tested
    #[arg(required_unless_present = "game")]
    bot: Option<String>,
    /// The seed of the positions; one of your own makes a hidden suite
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Read the seed from this file, since other users can see a command line
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    seed_file: Option<PathBuf>,
    /// Add the positions that are drawn in this file
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// Run only the check of this name
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// Check only this position: columns as in "3 3 4", pairs as in "4,4 3,5", or "e2e4 e7e5"
    #[arg(long, conflicts_with_all = ["only", "positions"])]
    moves: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: CheckFormat,
    /// What the required checks are worth in all, with --format gradescope
    #[arg(long, value_name = "N", default_value_t = 100)]
    points: u32,
    #[command(flatten)]
    matches: MatchOptions,
    #[command(flatten)]
    harness: HarnessOption,
    #[command(flatten)]
    trace: TraceOption,
    #[command(flatten)]
    jobs: JobsOption,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let limits = args.limits.clone().anchored(Path::new(""))?;
    let game = args.game.clone().load(&limits, args.trace.of_rules(), &Terminal)?;
    let seed = args.seed_file.as_deref().map_or(Ok(args.seed), read_seed)?;
    let Some(bot) = &args.bot else {
        let report = check_rules(&game.rules()?, seed, &Terminal)?;
        view::print_rules_check(&report, args.format)?;
        return Ok(ExitCode::from(u8::from(!report.passed)));
    };
    let harness = args.harness.find_or_none()?;
    let is_for_students = args.format == CheckFormat::Gradescope;
    let options = CheckOptions {
        game,
        limits,
        seed,
        positions: args.positions.clone(),
        harness: if is_for_students { harness.name_for_students() } else { args.harness.harness },
        is_for_students,
    };
    let opponents = Opponents::find(&args.matches, &options, &harness, &Terminal)?;
    let found = Entrants::named(&[bot], harness, &Terminal).and_then(Entrants::bots_only);
    let entrants = match found {
        // A course platform needs a result for whatever was handed in.
        Err(error) if error.is_input() && is_for_students => Err(error),
        found => Ok(found?),
    };
    let suite = match (&args.moves, &args.only) {
        (Some(moves), _) => CheckSuite::of_position(&options, moves)?,
        (None, None) if args.game.has_start() && args.positions.is_none() => {
            CheckSuite::of_position(&options, "")?
        }
        (None, Some(name)) => CheckSuite::new(&options)?.only(name)?,
        (None, None) => CheckSuite::new(&options)?,
    };
    let (report, matches) = match entrants {
        Ok(entrants) => {
            let (seed_file, tracer) = (args.seed_file.as_deref(), args.trace.tracer(&args.limits));
            check_one(&suite, &entrants, &opponents, seed_file, args.jobs.jobs, tracer, &Terminal)?
        }
        Err(error) => (suite.not_run(&error.summary()), opponents.not_played()),
    };
    view::print_check(&report, &matches, args.format, args.points)?;
    Ok(ExitCode::from(u8::from(!report.passed)))
}

fn read_seed(path: &Path) -> Result<u64> {
    common::input::read_text(path, 1)?.trim().parse().map_err(|_| {
        Error::input("this is not a seed").at(path.display()).remedy("write one whole number in it")
    })
}
