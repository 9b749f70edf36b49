//! `referee replay`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use common::input::{Word, folded};
use common::text::BOLD;
use common::{Error, Result, did_you_mean, signals, text};
use entrants::RulesProgram;
use rules::Stage;
use rules::any::{Reason, Record};
use rules::text::{printable, printable_lines};
use runner::analysis;
use serde::Serialize;
use serde_json::json;
use settings::{LimitOptions, TimeLimit};
use store::{ScoredRecord, Scoring, StoredGames};

use super::{ExpectedGame, FormatOption};
use crate::console::{self, Format};
use crate::view;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A run's folder, or a file with a saved game [default: the latest run under runs/]
    run: Option<PathBuf>,
    /// A game's id, or the start of it
    id: Option<String>,
    /// Show the board after this many moves
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Print the game with what its bots printed
    #[arg(long)]
    logs: bool,
    /// Print the game with its missed wins and blocks, and the moves that changed the outcome
    #[arg(long, alias = "analyze")]
    analyse: bool,
    /// How long to analyse for
    #[arg(long, value_name = "TIME", default_value = "5s", requires = "analyse")]
    budget: TimeLimit,
    /// Judge the records again, and exit with status 1 if one is wrong; a rules program judges the
    /// moves only if --game names it
    #[arg(long, conflicts_with_all = ["ply", "logs", "analyse"])]
    verify: bool,
    #[command(flatten)]
    format: FormatOption,
    #[command(flatten)]
    game: ExpectedGame,
    #[command(flatten)]
    filter: Filter,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
struct Filter {
    /// Games of this bot; give it twice for the games between two
    #[arg(long, value_name = "NAME")]
    bot: Vec<String>,
    /// Games of this stage: play, match, qualifier, playoff or third-place
    #[arg(long)]
    stage: Option<Word<Stage>>,
    /// Games that ended so, such as line, timeout or crash
    #[arg(long)]
    reason: Option<Word<Reason>>,
    /// Games that ended in a forfeit
    #[arg(long)]
    forfeits: bool,
}

impl Filter {
    fn is_set(&self) -> bool {
        !self.bot.is_empty() || self.stage.is_some() || self.reason.is_some() || self.forfeits
    }

    fn passes(&self, record: &Record) -> bool {
        let ending = record.result.any_ending();
        let plays = |bot: &String| record.players.0.iter().any(|name| folded(name) == folded(bot));
        self.bot.iter().all(plays)
            && self.stage.is_none_or(|stage| stage.0 == record.stage)
            && self.reason.is_none_or(|wanted| wanted.0 == ending.reason)
            && (!self.forfeits || !record.result.forfeited().is_empty())
    }

    fn check_names(&self, known: &[&str]) -> Result<()> {
        let is_unknown = |bot: &&String| known.iter().all(|name| folded(name) != folded(bot));
        let Some(bot) = self.bot.iter().find(is_unknown) else { return Ok(()) };
        let remedy =
            did_you_mean(bot, known).unwrap_or("`referee standings` lists the names".into());
        Err(Error::input(format!("no bot called `{bot}` played here")).remedy(remedy))
    }
}

pub(super) fn run(args: &Args) -> Result<ExitCode> {
    let stored = StoredGames::open(args.run.as_deref())?;
    args.game.check(stored.rules())?;
    args.filter.check_names(&stored.names())?;
    if args.verify {
        return verify(&stored, args);
    }
    let is_latest = args.run.is_none() && !args.filter.is_set();
    let wants_one = args.id.is_some() || args.ply.is_some() || args.logs || args.analyse;
    if is_latest || wants_one || stored.is_one_saved_game() {
        let (record, scoring) = choose(&stored, args, is_latest)?;
        show(&stored, &record, scoring, args)?;
    } else {
        list(&stored, args)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Calls `each` with every game that the id and the filters select, and returns their number.
fn selected(
    stored: &StoredGames,
    args: &Args,
    mut each: impl FnMut(&str, Record, Scoring) -> Result<()>,
) -> Result<usize> {
    let prefix = args.id.as_deref().map(folded).unwrap_or_default();
    let mut count = 0;
    stored.each(|place, record, scoring| {
        if record.id.as_str().starts_with(&prefix) && args.filter.passes(&record) {
            count += 1;
            each(place, record, scoring)?;
        }
        Ok(())
    })?;
    if count == 0 && args.id.is_some() {
        let cause = format!("there is no game `{prefix}`");
        return Err(Error::input(cause).remedy(stored.how_to_list()));
    }
    Ok(count)
}

fn choose(stored: &StoredGames, args: &Args, is_latest: bool) -> Result<(Record, Scoring)> {
    let mut last = None;
    let count = selected(stored, args, |_, record, scoring| {
        last = Some((record, scoring));
        Ok(())
    })?;
    last.filter(|_| count == 1 || is_latest).ok_or_else(|| {
        Error::input(format!("{count} games fit, and one must be chosen by its id"))
            .remedy(stored.how_to_list())
    })
}

/// The record is written directly, because a `Value` cannot hold every `info` that a record can:
/// `1e999` and deep nesting are valid JSON.
#[derive(Serialize)]
struct AnalysedRecord<'a> {
    #[serde(flatten)]
    scored: ScoredRecord<'a>,
    analysis: serde_json::Value,
}

fn show(stored: &StoredGames, record: &Record, scoring: Scoring, args: &Args) -> Result<()> {
    let scored = ScoredRecord::new(record, scoring);
    let format = args.format.format;
    if format == Format::Json && !args.analyse {
        return console::print_json(&scored);
    }
    if matches!(format, Format::Csv | Format::Markdown) {
        return Err(Error::input("one game is not a table").remedy("use --format table or json"));
    }
    let mut game = record.replay().map_err(|why| {
        Error::input(format!("game {} is damaged: {why}", record.id))
            .remedy("restore it from a copy")
    })?;
    let last = record.moves.len();
    if args.ply.is_some_and(|ply| ply > last) {
        return Err(Error::input(format!("the game has only {}", text::count(last, "move")))
            .remedy(format!("give --ply from 0 to {last}")));
    }
    let ply = args.ply.unwrap_or(last);
    let (budget, mut analysis) = (Duration::from_millis(args.budget.0.into()), None);
    if args.analyse {
        signals::exit_on_interrupt()?;
        analysis = Some(analysis::analyse(record, budget)?);
    }
    if let Some(analysis) = analysis.as_ref().filter(|_| format == Format::Json) {
        let analysis = analysis::to_json(&game, analysis);
        return console::print_json(&AnalysedRecord { scored, analysis });
    }
    let is_interactive = io::stdin().is_terminal() && console::terminal_size().is_some();
    if is_interactive && !args.logs && !args.analyse {
        view::step_through(record, &game, ply, budget, &signals::stop_on_interrupt()?)?;
        return console::print(&view::scoring_text(record, scoring));
    }
    game = game.rewound(ply)?;
    console::print(&(view::game_text(record, &game) + &view::scoring_text(record, scoring)))?;
    if let Some(analysis) = &analysis {
        console::print(&view::analysis_text(record, &game, analysis))?;
    }
    for seat in record.players.seats().filter(|_| args.logs) {
        let name = printable(&record.players[seat]);
        console::print(&match stored.bot_log(record, seat)? {
            Some(log) => format!("\n{BOLD}{name} printed:{BOLD:#}\n{}\n", printable_lines(&log)),
            None => format!("\n{BOLD}{name} printed nothing.{BOLD:#}\n"),
        })?;
    }
    Ok(())
}

fn list(stored: &StoredGames, args: &Args) -> Result<()> {
    let format = args.format.format;
    if format == Format::Json {
        let mut separator = "[";
        selected(stored, args, |_, record, scoring| {
            let before = std::mem::replace(&mut separator, ",\n");
            console::print(&format!("{before}{}", text::json(&ScoredRecord::new(&record, scoring))))
        })?;
        return console::print(if separator == "[" { "[]\n" } else { "]\n" });
    }
    let mut table = view::list_table();
    let count = selected(stored, args, |_, record, scoring| {
        table.push(view::list_row(&record, scoring));
        Ok(())
    })?;
    console::print_table(table, format)?;
    if format == Format::Table {
        let games = text::count(count, "game");
        console::note(&format!("{games}. To step through one: {} ID", stored.command()));
    }
    Ok(())
}

fn verify(stored: &StoredGames, args: &Args) -> Result<ExitCode> {
    let game = args.game.options().unwrap_or_default();
    let rules = game.load(&LimitOptions::default(), None, &view::Terminal)?.rules()?;
    let versions = RulesProgram::of(&rules).zip(stored.rules_version());
    if versions.is_some_and(|(program, played)| program.version != played) {
        console::warn("the files of the rules program have changed since these games were played");
    }
    let (mut faults, mut unjudged) = (Vec::new(), 0);
    let games = selected(stored, args, |place, mut record, _| {
        let program = rules.program().filter(|_| rules.is_same_kind(&record.rules));
        record.rules = record.rules.with_program(program.cloned());
        unjudged += usize::from(record.rules.lacks_program());
        let fault = record.verify_by_program()?.and_then(|()| stored.verify_belongs(&record)).err();
        faults.extend(fault.map(|fault| (place.to_owned(), record.id, fault)));
        Ok(())
    })?;
    if args.format.format == Format::Json {
        let fault = |(place, id, fault): &_| json!({ "place": place, "id": id, "fault": fault });
        let faults: Vec<_> = faults.iter().map(fault).collect();
        let passed = faults.is_empty();
        console::print_json(&json!({ "passed": passed, "games": games, "faults": faults }))?;
    } else {
        for (place, id, fault) in &faults {
            console::print(&(printable(&format!("{place}: game {id}: {fault}")) + "\n"))?;
        }
        let games = text::count(games, "game");
        console::print(&format!("{games} judged again, {} wrong.\n", faults.len()))?;
    }
    if unjudged > 0 {
        console::warn(&format!(
            "the moves of {} were taken on trust; to judge them, name the rules program with --game PATH",
            text::count(unjudged, "game")
        ));
    }
    Ok(ExitCode::from(u8::from(!faults.is_empty())))
}
