//! `referee tournament`.

use std::path::{Path, PathBuf};

use common::run_files::holds_runs;
use common::{Error, Result, input, text};
use entrants::{Entrants, usual_jobs};
use runner::check::CheckSuite;
use runner::forecast::forecast;
use runner::{Executor, Local, Session, Slurm, SlurmOptions, tournament};
use settings::{CheckOptions, Scoring, TournamentFile};
use store::{Destination, Manifest, Plan, RunFolder, Update};

use super::{FormatOption, JobsOption, RunOptions};
use crate::view::Terminal;
use crate::{console, view};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A tournament file, or a folder with a bot in each file or sub-folder
    #[arg(value_name = "FILE_OR_FOLDER", required_unless_present = "demo")]
    path: Option<PathBuf>,
    /// Play seven built-in bots at Connect Four, with no file
    #[arg(long, conflicts_with = "path")]
    demo: bool,
    /// Start another run beside the one that is there, and keep that one
    #[arg(long)]
    fresh: bool,
    /// Take in changed, new and removed entrants, and play only the games that this calls for
    #[arg(long, conflicts_with = "fresh")]
    update: bool,
    /// Like --update, but draw the groups or the Swiss afresh; games that come up again are kept
    #[arg(long, conflicts_with = "fresh")]
    pair_again: bool,
    /// List the entrants, the games and how long they may take, and play nothing
    #[arg(long)]
    dry_run: bool,
    /// Points for a win, a draw and a loss in the qualifier [default: 1,0.5,0]
    #[arg(long, value_name = "W,D,L")]
    scoring: Option<Scoring>,
    #[command(flatten)]
    jobs: JobsOption,
    #[command(flatten)]
    format: FormatOption,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    slurm: SlurmOptions,
}

pub(super) fn run(args: Args) -> Result<()> {
    let RunOptions { seed, out, opening, harness, game, limits } = args.options;
    if limits.is_unlimited() {
        return Err(Error::input("with --time none, one bot could stop the tournament for ever")
            .remedy("give a time; to debug a bot, use `play`, `match` or `check`"));
    }
    let (path, name, file) = match args.path {
        Some(path) => (path.clone(), run_name(&path)?, TournamentFile::read(&path)?),
        None => (PathBuf::new(), "demo".into(), TournamentFile::demo()?),
    };
    let seed = seed.or(file.seed());
    let harness = harness.find()?.map_or_else(|| file.harness(), Ok)?;
    let (mut settings, check) = file.resolve(
        seed,
        &opening,
        args.scoring,
        game,
        limits.anchored(Path::new(""))?,
        &Terminal,
    )?;
    let check = check.map(|check| CheckOptions { harness: harness.name_for_students(), ..check });
    let suite = check.as_ref().map(CheckSuite::new).transpose()?;
    let mut entrants = file
        .entrants(harness, &settings.rules)?
        .bots_only()
        .map_err(|error| file.blame(&[], error))?;
    if let Some(file) = opening.file() {
        entrants.skipped.retain(|it| it.submission.is_some() || it.name != input::name_of(file));
        entrants.secrets.extend(file.canonicalize());
    }
    check_entrants(&entrants, &path)?;
    file.resolve_gauntlet(&mut settings, &mut entrants)?;
    let staff_pairs = file.staff_pairs(&settings, &entrants)?;
    let mut manifest = Manifest::new(file.name().or(Some(name.clone())), settings, &entrants);
    manifest.submissions = file.folder();
    manifest.staff_pairs = staff_pairs;
    let update = match (args.pair_again, args.update) {
        (true, _) => Update::PairAgain,
        (_, true) => Update::TakeIn,
        _ => Update::Refuse,
    };
    let file = file.path().filter(|_| !args.demo).map(Path::to_owned);
    let plan = Plan { manifest, entrants, is_seeded: seed.is_some(), update, file };

    let folder = out.unwrap_or_else(|| Destination::usual(&name));
    if args.dry_run {
        plan.entrants.report_notes(&Terminal);
        let settings = &plan.manifest.settings;
        plan.manifest.check_size()?;
        let jobs = match args.jobs.jobs {
            Some(jobs) => jobs.into(),
            None if args.slurm.slurm => Slurm::USUAL_TASKS.into(),
            None => usual_jobs(settings.limits.memory_bytes, settings.confinement.cores()),
        };
        let positions = suite.as_ref().map_or(0, CheckSuite::case_count);
        let run = plan.preview(&folder, args.fresh, &Terminal)?;
        return view::print_forecast(&run, &forecast(&run, positions, jobs)?, args.format.format);
    }
    let (mut executor, jobs): (Box<dyn Executor>, _) = match args.slurm.slurm {
        // A login node only builds the bots, and other users share it.
        true => (Box::new(Slurm::new(args.slurm.for_sbatch()?, args.jobs.jobs)), Some(2)),
        false => (Box::new(Local), args.jobs.jobs),
    };
    if args.fresh
        && let Ok(earlier) = RunFolder::find(&folder)
    {
        Slurm::warn_of_work_in(&earlier, &Terminal);
    }
    let destination = if args.fresh { Destination::Beside } else { Destination::Resume }(folder);

    let mut session = Session::open(destination, plan, jobs, None, &Terminal)?;
    tournament::play(&mut session, suite.as_ref(), &mut *executor)
        .map_err(|error| session.resumable(error, !args.fresh))?;
    view::print_session(&session, args.format.format)
}

/// The name of the folder, or of the file without its extension.
fn run_name(path: &Path) -> Result<String> {
    let real = path.canonicalize().map_err(|error| {
        Error::reading(path)(error).remedy("name a tournament file, or a folder of bots")
    })?;
    if holds_runs(&real) && input::find(&real, "run.json").is_some() {
        return Err(Error::input(format!("{} is a run, not a folder of bots", path.display()))
            .remedy("to resume it, repeat the command that started it")
            .remedy(format!("to see it: referee standings {}", text::quoted(path))));
    }
    let path = if path.file_name().is_some() { path } else { &real };
    let name = if real.is_dir() { path.file_name() } else { path.file_stem() };
    Ok(name.map_or("tournament".into(), |name| name.to_string_lossy().into_owned()))
}

fn check_entrants(entrants: &Entrants, path: &Path) -> Result<()> {
    for skipped in &entrants.skipped {
        console::warn(&format!("{} is not entered: {}", skipped.name, skipped.reason));
    }
    let count = entrants.entered.len();
    if count >= 2 {
        return Ok(());
    }
    Err(Error::input(format!("a tournament needs 2 bots or more, and has {count}"))
        .at(path.display())
        .remedy("put a file or sub-folder for each bot in the folder, or list them as [[bots]]"))
}
