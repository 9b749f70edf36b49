//! `referee report`.

use std::path::PathBuf;
use std::time::Duration;

use common::{Error, Result, signals};
use course::grades::is_called_after_its_author;
use rules::text::printable_lines;
use settings::TimeLimit;
use store::{GameIndex, RunFolder, StoredGames};
use web::Privacy;

use super::ExpectedGame;
use super::privacy::PrivacyOptions;
use crate::console;
use crate::view::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A run's folder, or a file with a saved game [default: the latest run under runs/]
    run: Option<PathBuf>,
    /// A game's id, or the start of it, to write that game alone as one HTML file
    id: Option<String>,
    /// The folder of the site, or the file of one game
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Mark missed wins and blocks, and the moves that changed the outcome
    #[arg(long, alias = "analyze")]
    analyse: bool,
    /// How long to analyse for, over all the games
    #[arg(long, value_name = "TIME", default_value = "30s", requires = "analyse")]
    budget: TimeLimit,
    #[command(flatten)]
    privacy: PrivacyOptions,
    #[command(flatten)]
    game: ExpectedGame,
}

pub(super) fn run(args: &Args) -> Result<()> {
    signals::exit_on_interrupt()?;
    let budget = args.analyse.then(|| Duration::from_millis(args.budget.0.into()));
    let run = match &args.run {
        Some(run) => run.clone(),
        None => {
            let latest = RunFolder::latest_to_show()?.path().to_owned();
            console::note(&format!("Reporting {}.", latest.display()));
            latest
        }
    };
    let stored = StoredGames::open(Some(&run))?;
    args.game.check(stored.rules())?;
    if budget.is_some() {
        runner::analysis::check_offered(stored.rules())?;
    }
    let page = match (stored, &args.id) {
        (StoredGames::Run(folder, _), None) => write_site(folder, args, budget)?,
        (stored, id) => {
            let record = stored.only_game(id.as_deref().unwrap_or_default())?;
            let index = match stored {
                StoredGames::Run(folder, _) => Some(GameIndex::read(folder)?),
                StoredGames::Saved(..) => None,
            };
            let privacy = args.privacy.level(index.as_ref().map_or(&[], |i| i.run.entries()))?;
            web::write_game(&record, index.as_ref(), (&privacy, budget), &args.out)?;
            args.out.clone()
        }
    };
    if args.privacy.private {
        console::warn("this shows bots' logs and authors' names and ids, so keep it among staff");
    }
    console::print(&format!("{}\n", printable_lines(&page.to_string_lossy())))
}

/// Returns the path of the site's first page.
fn write_site(folder: RunFolder, args: &Args, budget: Option<Duration>) -> Result<PathBuf> {
    let out = &args.out;
    if let (Ok(site), Ok(run)) = (out.canonicalize(), folder.path().canonicalize())
        && run.starts_with(site)
    {
        return Err(Error::input("the site would hold the run, with all that is private in it")
            .remedy("choose a new folder with --out"));
    }
    let index = GameIndex::read(folder)?;
    index.run.manifest.require_two_players()?;
    let privacy = args.privacy.level(index.run.entries())?;
    if let Some(key) = web::write_site(&index, out, &privacy, budget, &Terminal)? {
        console::note(&format!("The key to the names is {}. Keep it to yourself.", key.display()));
    }
    if privacy == Privacy::Public && index.run.entries().iter().any(is_called_after_its_author) {
        console::warn(
            "entrants are called after their authors, so the site shows those names; \
             --anonymous hides them",
        );
    }
    Ok(out.join("index.html"))
}
