//! `referee grades`.

use std::path::{Path, PathBuf};

use common::{Error, Result, text};
use course::copies::Copies;
use course::feedback;
use course::gradebook::{Assignment, Gradebook};
use course::grades::{Grade, Policy, grades, table, warnings, write_marks};
use entrants::Platform;
use serde_json::json;
use settings::{GradeOptions, TournamentFile};
use store::{GameIndex, Run};
use tournaments::Standings;
use web::{FeedbackPages, Privacy};

use super::{ExpectedGame, FormatOption, privacy};
use crate::console::{self, Format};
use crate::view::Terminal;

/// With this in front, Excel reads the file as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The tournament's run folder [default: the latest under runs/]
    run: Option<PathBuf>,
    #[command(flatten)]
    options: GradeOptions,
    /// Like --into, but only for Canvas, and the copy has commas and a byte-order mark
    #[arg(long, value_name = "FILE", conflicts_with = "into")]
    canvas: Option<PathBuf>,
    /// Grade a run that is not finished
    #[arg(long)]
    unfinished: bool,
    #[command(flatten)]
    format: FormatOption,
    #[command(flatten)]
    game: ExpectedGame,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let run = Run::read(args.run.as_deref())?;
    args.game.check(&run.settings().rules)?;
    let tournament = run.require_tournament()?;
    let standings = run.standings(&tournament);
    check_finished(&run, &standings, args.unfinished)?;
    let options = args.options.clone().over(options_in_file(&run)?);
    let export = args.canvas.as_deref().or(options.into.as_deref());
    check_needs(&args.options, export.is_some(), options.feedback.is_some())?;
    let policy = Policy::new(&options, &run)?;
    let grades = grades(&run, &standings, &policy);
    warnings(&run, &standings, &policy, &grades).iter().for_each(|warning| console::warn(warning));

    let copies = Copies::among(run.entries());
    copies.sentences().iter().for_each(|sentence| console::warn(sentence));

    let read = if args.canvas.is_some() { Gradebook::read_canvas } else { Gradebook::read };
    let (table, mut gradebook) = (table(&grades, &policy), export.map(read).transpose()?);
    let assignment = Assignment {
        title: options.column.as_deref().unwrap_or(&run.manifest.name),
        is_title_given: options.column.is_some(),
        points: policy.out_of(),
    };
    let merged = gradebook.as_mut().map(|book| book.merge(&grades, &assignment, &Terminal));
    let merged = merged.transpose()?;
    let (csv, bytes, file_name) = match &gradebook {
        Some(gradebook) => (gradebook.text(), gradebook.bytes(), gradebook.file_name()),
        None => {
            let csv = BYTE_ORDER_MARK.to_owned() + &table.csv();
            (csv.clone(), csv.into_bytes(), "grades.csv".into())
        }
    };
    let usual = run.folder.path().join(file_name);
    let out = options.out.as_ref().unwrap_or(&usual);
    write_marks(out, &bytes, &usual, export)?;
    let marked = merged.as_ref().map_or(grades.len(), |merged| merged.matched);
    let mut done =
        format!("\nThe marks of {} are in {}", text::count(marked, "student"), out.display());
    if let Some(folder) = &options.feedback {
        let nicknames = options.nicknames.as_deref();
        let privacy = privacy::for_students(options.anonymous, nicknames, run.entries())?;
        done += &write_feedback(folder, &run, &grades, &privacy)?;
    }

    match args.format.format {
        Format::Json => console::print_json(&json!({
            "file": out.to_string_lossy(),
            "grades": grades,
            "canvas": merged.as_ref().filter(|merged| merged.platform == Platform::Canvas),
            "gradebook": merged,
            "copies": copies,
            "feedback": options.feedback.as_ref().map(|folder| folder.to_string_lossy()),
        }))?,
        Format::Csv => console::print(&csv)?,
        format => console::print_table(table, format)?,
    }
    console::note(&done);
    Ok(())
}

fn check_finished(run: &Run, standings: &Standings<'_>, may_be_unfinished: bool) -> Result<()> {
    if run.is_finished(standings) {
        return Ok(());
    }
    let games = text::count(standings.remaining, "game");
    let left = format!("{games} and {}", text::count(run.unchecked().len(), "check"));
    if !may_be_unfinished {
        return Err(Error::input(format!("the run is unfinished, with {left} to go")).remedy(
            "repeat the `referee tournament` command, or add --unfinished for provisional marks",
        ));
    }
    console::warn(&format!("these marks are provisional: there are {left} to go"));
    Ok(())
}

/// The `[grades]` that the run's tournament file has today.
fn options_in_file(run: &Run) -> Result<GradeOptions> {
    let Some(path) = run.tournament_file() else { return Ok(GradeOptions::default()) };
    if !path.exists() {
        console::warn(&format!("{} is gone, so no [grades] in it is used", path.display()));
        return Ok(GradeOptions::default());
    }
    let options = TournamentFile::read(&path)?.grades();
    if options.is_some() {
        console::note(&format!("Using [grades] in {}, and any flags.", path.display()));
    }
    Ok(options.unwrap_or_default())
}

/// Refuses the flags that would have no effect.
fn check_needs(flags: &GradeOptions, has_export: bool, has_feedback: bool) -> Result<()> {
    let (flag, needed) = if flags.column.is_some() && !has_export {
        ("--column", "--into FILE")
    } else if (flags.anonymous || flags.nicknames.is_some()) && !has_feedback {
        (if flags.anonymous { "--anonymous" } else { "--nicknames" }, "--feedback DIR")
    } else {
        return Ok(());
    };
    Err(Error::input(format!("{flag} has no effect by itself")).remedy(format!("add {needed}")))
}

/// Returns the lines that say what was written.
fn write_feedback(folder: &Path, run: &Run, grades: &[Grade], privacy: &Privacy) -> Result<String> {
    let index = GameIndex::under(&run.manifest, &run.folder)?;
    let pages = FeedbackPages::new(&index, privacy);
    let page = |grade: &Grade, mark: &_| pages.page(&grade.student, &grade.entrant, mark);
    let in_zip = feedback::write(folder, grades, page, &Terminal)?;
    let [list, zip] = [feedback::RECIPIENTS, feedback::UPLOAD].map(|name| folder.join(name));
    let count = text::count(grades.len(), "page");
    let mut lines = format!("\n{} lists the {count} of feedback.", list.display());
    if in_zip > 0 {
        lines += &format!("\n{} holds the {in_zip} that can be uploaded at once.", zip.display());
    }
    Ok(lines)
}
