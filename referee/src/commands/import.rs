//! `referee import`.

use std::path::{Path, PathBuf};

use common::{Result, input, text};
use course::import::{self, Imported, Report, class_file};
use entrants::Harness;
use serde_json::json;
use settings::{GameOptions, TOURNAMENT_FILE, TimeLimit, TournamentFile};

use super::{FormatOption, HarnessOption, JobsOption};
use crate::console::{self, Format};
use crate::view::{self, Terminal};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A download from Canvas, Moodle, Blackboard, Brightspace or Gradescope, or any zip, .tar.gz
    /// or folder of submissions
    archive: PathBuf,
    /// The folder of entrants to make or to update
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The per-move limit to write into a new tournament.toml
    #[arg(long)]
    time: Option<TimeLimit>,
    /// Write into a new tournament.toml that only those who pass the check may play
    #[arg(long)]
    require_check: bool,
    /// Do not build each entrant and ask it for a move
    #[arg(long)]
    no_trial: bool,
    #[command(flatten)]
    options: import::Options,
    #[command(flatten)]
    harness: HarnessOption,
    #[command(flatten)]
    jobs: JobsOption,
    #[command(flatten)]
    format: FormatOption,
    #[command(flatten)]
    game: GameOptions,
}

pub(super) fn run(args: &Args) -> Result<()> {
    // A game that cannot be written down is refused before anything is imported.
    args.game.rules()?;
    class_file::game_lines(&args.game, Path::new("."))?;
    let (given, existing) = (args.harness.find()?, input::find(&args.out, TOURNAMENT_FILE));
    let harness = match (&given, &existing) {
        (Some(given), _) => given.clone(),
        // A fault in the file does not stop the import. It is reported when the bots are tried.
        (None, Some(path)) => {
            TournamentFile::read(path).and_then(|file| file.harness()).unwrap_or_default()
        }
        (None, None) => Harness::default(),
    };
    harness.check_apart_from([&args.archive, &args.out])?;
    let Report { platform, lines: mut report, copies } =
        import::import(&args.archive, &args.out, &args.options, &harness, &Terminal)?;
    let path = existing.clone().unwrap_or(args.out.join(TOURNAMENT_FILE));
    let is_usable = |line: &Imported| line.is_entrant() && line.problem.is_none();
    if existing.is_none() {
        let usable = report.iter().filter(|line| is_usable(line)).count();
        let game = class_file::game_lines(&args.game, &args.out)?;
        class_file::create(&path, &game, args.time, args.require_check, usable)?;
    } else if args.time.is_some() || args.require_check || !args.game.flags().is_empty() {
        let file = path.display();
        console::warn(&format!(
            "{file} was there already, and its game, time and check are unchanged"
        ));
    }
    if let Some(given) = given {
        class_file::set_harness(&path, &given)?;
    }
    let tried = if args.no_trial {
        Ok(())
    } else {
        import::try_all(&path, args.jobs.jobs, &mut report, &Terminal)
    };

    match args.format.format {
        Format::Json => console::print_json(&json!({
            "platform": platform, "folder": args.out.to_string_lossy(), "submissions": report,
        }))?,
        format => view::print_import(platform, &report, &copies, &harness, format)?,
    }
    match tried {
        Err(error) if error.is_interrupted() => return Err(error),
        Err(error) => console::warn(&format!("no entrant was built or tried: {}", error.summary())),
        Ok(()) => {}
    }
    if args.format.format != Format::Json && report.iter().any(is_usable) {
        let update = if existing.is_none() { "" } else { " --update" };
        console::note(&format!(
            "\nNext: referee tournament {}{update} (--dry-run says how long it will take)",
            text::quoted(&args.out)
        ));
    }
    Ok(())
}
