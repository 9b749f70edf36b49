//! `referee new`.

use std::path::{Path, PathBuf};

use common::{Result, input, text};
use course::starters;
use entrants::{Entrants, Harness};
use rules::any::Rules;
use rules::text::printable_lines;
use settings::{GameName, GameOptions};

use crate::console;
use crate::view::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder to put the files in
    dir: PathBuf,
    /// python, javascript, java, racket, c or rust; for chess or a rules program, python or java; with --staff, python, java, racket or cpp
    #[arg(long, value_name = "LANGUAGE", default_value = "python")]
    lang: String,
    /// The game, or a rules program; one bot plays every board of Connect-N [default: connect-n]
    #[arg(long)]
    game: Option<GameName>,
    /// Write a harness, which runs code that students wrote against a course's own skeleton
    #[arg(long)]
    staff: bool,
    /// Write the rules of a small game in Python, to change into a game of your own
    #[arg(long, conflicts_with_all = ["game", "staff"])]
    rules: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let game = GameOptions::named(args.game.clone());
    let rules = game.rules()?;
    match (args.rules, args.staff) {
        (true, _) => write_rules(args),
        (_, true) => write_harness(args, &flag(&game)),
        _ => write_bot(args, game, &rules),
    }
}

/// The end of a command that asks for `game`.
fn flag(game: &GameOptions) -> String {
    game.name().map_or(String::new(), |name| format!(" --game {}", text::quoted(name.argument())))
}

fn write_rules(Args { dir, lang, .. }: &Args) -> Result<()> {
    let game = text::quoted(GameName::Program(dir.clone()).argument());
    let (folder, main) = (dir.display(), starters::write_rules(dir, lang, &game)?);
    console::print(&printable_lines(&format!(
        "Your game is in {folder}. Players take stones from a heap until you change {main}. Next:\n\n  \
         referee play human random --game {game}\n  \
         referee check --game {game}\n  \
         referee new mybot --game {game}"
    )))?;
    console::print("\n")
}

fn write_bot(Args { dir, lang, .. }: &Args, game: GameOptions, rules: &Rules) -> Result<()> {
    let (flags, opponent) = (flag(&game), bots::any::starters::first_opponent(rules));
    // The README's commands are run in the bot's own folder.
    let whole = |path: &Path| std::path::absolute(path).unwrap_or(path.into());
    let from_dir = game.moved(|path| input::relative(&whole(path), &whole(dir)));
    let main = starters::write_bot(dir, lang, rules, &flag(&from_dir))?;
    let argument = entrants::as_argument(dir);
    let (folder, bot) = (dir.display(), text::quoted(&argument));
    console::print(&printable_lines(&format!(
        "Your bot is in {folder}. It plays at random until you change {main}. Next:\n\n  \
         referee play {bot} random{flags}\n  \
         referee check {bot}{flags}\n  \
         referee match {bot} {opponent}{flags}"
    )))?;
    console::print("\n")?;
    if let Err(error) = Entrants::named(&[&argument], Harness::default(), &Terminal) {
        console::warn(&error.summary());
    }
    Ok(())
}

fn write_harness(Args { dir, lang, .. }: &Args, flags: &str) -> Result<()> {
    let harness = text::quoted(Harness::as_argument(dir));
    let template = starters::write_harness(dir, lang, flags)?;
    let (folder, main, student) = (dir.display(), template.main.0, template.student_file());
    console::print(&printable_lines(&format!(
        "Your harness is in {folder}. \
         Put your skeleton's files beside it, and fill in {main}. Then:\n\n  \
         referee check {student} --harness {harness}{flags}\n  \
         referee import download.zip --out class --harness {harness}{flags}"
    )))?;
    console::print("\n")
}
