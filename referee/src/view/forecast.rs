//! `--dry-run`: who would play, how many games, and for how long.

use std::time::Duration;

use common::text::{Document, Table};
use common::{Result, text};
use indicatif::HumanDuration;
use runner::forecast::Forecast;
use serde_json::json;
use store::Run;

use crate::console::{self, Format};

pub(crate) fn print_forecast(run: &Run, forecast: &Forecast, format: Format) -> Result<()> {
    let &Forecast { games, unchecked, positions, jobs, likely, worst, .. } = forecast;
    let (settings, usual) = (run.settings(), forecast.usual_plies);
    let human =
        |seconds: f64| HumanDuration(Duration::from_secs_f64(seconds.min(1e15))).to_string();
    let suggestion = forecast.as_swiss.map(|(games, seconds)| {
        format!(
            "A round robin is long for this many. \
             With format = \"swiss\" in [qualifier], it is {games} games and about {}.",
            human(seconds)
        )
    });
    if format == Format::Json {
        return console::print_json(&json!({
            "entrants": run.entries(), "skipped": run.manifest.skipped, "format": forecast.format,
            "games": games, "played": forecast.played, "checks": unchecked, "jobs": jobs,
            "likely_seconds": likely.round(), "worst_seconds": worst.round(),
            "suggestion": suggestion,
        }));
    }

    let mut table = Table::new(["Name", "Bot", "Authors", "Note"]);
    let excluded: Vec<_> = run.excluded().collect();
    for entry in run.entries() {
        let status =
            excluded.iter().find(|(name, ..)| *name == entry.name).map(|&(_, status, _)| status);
        let note = status.unwrap_or(if entry.staff { "staff" } else { "" });
        table.push([entry.name.clone(), entry.run.clone(), entry.authors.join(", "), note.into()]);
    }
    for skipped in &run.manifest.skipped {
        let note = format!("not entered: {}", skipped.reason);
        table.push([skipped.name.clone(), String::new(), String::new(), note]);
    }
    let mut document = Document::default();
    document.heading(&run.manifest.name);
    document.table(table);
    let mut work = format!("{} to play", text::count(games, "game"));
    if unchecked > 0 {
        work += &format!(", after {} of {positions} positions", text::count(unchecked, "check"));
    }
    let entrants = text::count(forecast.entrants, "entrant");
    let (qualifier, origin) = (forecast.format, settings.origin());
    let (likely, worst) = (human(likely), human(worst));
    document.text(&format!(
        "{entrants} in a {qualifier} of {origin}: {work}.\n\
         At {jobs} at once that is likely to take {likely}, \
         if bots use half their time and games last {usual} moves.\n\
         At worst it takes {worst}, if every game is as long and as slow as the limits allow."
    ));
    if let Some(suggestion) = &suggestion {
        document.text(suggestion);
    }
    console::print_document(&document, format)
}
