//! `referee schema`.

use common::Result;
use entrants::{BotFile, HarnessFile};
use rules::any::Record;
use rules::any::schema::Message;
use rules::schema::Answer;
use schemars::schema_for;
use settings::TournamentFile;
use store::{Manifest, ScoredRecord};

use crate::console;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to describe
    #[arg(value_enum, ignore_case = true)]
    name: Name,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    /// A line from the referee to a bot
    Message,
    /// A line from a bot to the referee
    Reply,
    /// A game in games.jsonl
    Record,
    /// A game as `replay --format json` prints it
    Replay,
    /// run.json
    Run,
    /// A tournament file
    Tournament,
    /// bot.toml
    Bot,
    /// harness.toml
    Harness,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let schema = match args.name {
        Name::Message => schema_for!(Message),
        Name::Reply => schema_for!(Answer),
        Name::Record => schema_for!(Record),
        Name::Replay => schema_for!(ScoredRecord),
        Name::Run => schema_for!(Manifest),
        Name::Tournament => TournamentFile::schema(),
        Name::Bot => schema_for!(BotFile),
        Name::Harness => schema_for!(HarnessFile),
    };
    console::print(&format!("{:#}\n", schema.as_value()))
}
