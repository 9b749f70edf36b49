//! The result of a whole run, and the parts that every kind of run has.

use std::collections::BTreeMap;

use common::text::{Document, Table};
use common::{Result, text};
use rules::Reason;
use runner::Session;
use settings::close_call;
use store::Run;
use tournaments::{Tally, Variety};

use super::{matches, standings};
use crate::console::{self, Format};

/// Fewer games than this say nothing about draws or repeats.
const ENOUGH_GAMES: usize = 4;

pub(super) const TALLY_HEADINGS: [&str; 6] =
    [">Played", ">Wins", ">Draws", ">Losses", ">Forfeits", ">Points"];

pub(crate) fn print_run(run: &Run, format: Format) -> Result<()> {
    match run.tournament() {
        Some(tournament) => standings::print(run, run.standings(&tournament), format),
        None => matches::print(run, format),
    }?;
    warn_of_sameness(run);
    warn_of_processors(run);
    Ok(())
}

/// The result of a run that has just been played, and what to do next.
pub(crate) fn print_session(session: &Session, format: Format) -> Result<()> {
    let run = session.run();
    print_run(run, format)?;
    for change in session.changed_entrants() {
        console::warn(&format!("{change}, during the run, so its games may be of two versions"));
    }
    if format == Format::Table {
        let folder = text::quoted(run.folder.path());
        console::note(&format!("\nTo list the games: referee replay {folder}"));
        if run.settings().check().is_some() {
            console::note(&format!("To write the gradebook: referee grades {folder}"));
        }
    }
    Ok(())
}

pub(super) fn tally_cells(tally: &Tally) -> impl Iterator<Item = String> {
    let counts = [tally.played, tally.wins, tally.draws, tally.losses, tally.forfeits];
    counts.map(|count| count.to_string()).into_iter().chain([format!("{:.1}", tally.points)])
}

/// A document that starts with the run's name and main settings.
pub(super) fn run_document(run: &Run, played: usize, remaining: usize) -> Document {
    let settings = run.settings();
    let games = match remaining {
        0 => text::count(played, "game"),
        _ => format!("unfinished, {played} of {} games played", played + remaining),
    };
    let (origin, time, seed) = (settings.origin(), settings.limits.time, settings.seed);
    let mut document = Document::default();
    document.heading(&run.manifest.name);
    document.text(&format!("{origin}, {time}, seed {seed}, {games}"));
    document
}

/// Adds each bot's forfeits by reason, and the evidence of one for each reason.
pub(super) fn add_forfeits<'a>(
    run: &Run,
    document: &mut Document,
    bots: impl Iterator<Item = (&'a str, &'a BTreeMap<Reason, u32>)>,
) {
    let mut table = Table::new(["Name", "Reason", ">Games", "Example"]);
    let mut details = Vec::new();
    for (name, reasons) in bots {
        for (&reason, games) in reasons {
            let example = run.summary.example(name, reason);
            let id = example.map(|example| example.id.to_string()).unwrap_or_default();
            table.push([name.into(), reason.to_string(), games.to_string(), id]);
            let detail = example.map(|example| example.detail.as_str());
            details.extend(detail.filter(|detail| !details.contains(detail)));
        }
    }
    if !table.is_empty() {
        document.heading("Forfeits");
        document.table(table);
        document.verbatim(&details.join("\n"));
        let folder = text::quoted(run.folder.path());
        document.text(&format!(
            "To see a game and what its bots printed: referee replay {folder} ID --logs"
        ));
    }
}

pub(crate) fn warn_of_close_calls(run: &Run) {
    for (name, &share) in &run.summary.close_calls {
        console::warn(&close_call(name, share));
    }
}

fn warn_of_processors(run: &Run) {
    let processors = &run.summary.processors;
    if processors.len() > 1 {
        let kinds: String =
            processors.iter().map(|(name, host)| format!("\n- {name}, as on {host}")).collect();
        console::warn(&format!(
            "the games were played on unlike processors, \
             so a bot that searches by the clock was stronger in some:{kinds}\n\
             on Slurm, choose one kind with --sbatch=--constraint=FEATURE"
        ));
    }
}

fn warn_of_sameness(run: &Run) {
    let Variety { played_out, draws, distinct } = run.results().variety();
    if played_out < ENOUGH_GAMES {
        return;
    }
    if 2 * draws > played_out {
        let remedy = run.settings().rules.remedy_for_draws();
        console::warn(&format!(
            "{draws} of the {played_out} games that were played out are draws, \
             so they say little about strength\n{remedy}"
        ));
    }
    if 2 * distinct <= played_out {
        console::warn(&format!(
            "the same games were repeated: only {distinct} of the {played_out} that were \
             played out are different\n\
             start each pair from more random moves, as with --opening 4"
        ));
    }
}
