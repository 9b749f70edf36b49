//! The command line, with a module for each command.

mod autograder;
mod bot;
mod check;
mod completions;
mod doctor;
mod grades;
mod import;
mod matches;
mod new;
mod openings;
mod play;
mod privacy;
mod replay;
mod report;
mod rule;
mod schema;
mod serve;
mod solve;
mod standings;
mod tournament;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use common::{Error, Result};
use entrants::Harness;
use rules::any::Rules;
use settings::{GameName, GameOptions, LimitOptions, OpeningOptions};

use crate::console::Format;
use crate::view::Terminal;

const EXAMPLES: &str = "\
Examples:
  referee tournament --demo         See a whole tournament
  referee new mybot --lang python   Start a bot
  referee check mybot               See what it gets wrong
  referee tournament submissions    Rank a folder of bots
  referee match bot.py reference    Test a bot
  referee play human tactical       Play a game yourself
  referee replay                    Step through the latest game";

/// A referee and tournament runner for bots that play Connect-N, chess or a game of your own
#[derive(clap::Parser)]
#[command(name = "referee", version, after_help = EXAMPLES)]
pub(crate) enum Cli {
    /// Write a working bot to start from, a harness for a course's own skeleton, or a game's rules
    New(new::Args),
    /// Test a bot on positions with known answers, or a game's rules, and exit with status 1 if it fails
    Check(check::Args),
    /// Play one game, A moving first, and show it as it goes
    Play(play::Args),
    /// Play colour-swapped pairs of games between two bots, and say which is stronger
    Match(matches::Args),
    /// Turn a course platform's download into a folder of entrants
    Import(import::Args),
    /// Play a qualifier and a playoff, or resume them, and print the standings
    Tournament(tournament::Args),
    /// Print the tables of a finished or unfinished run
    Standings(standings::Args),
    /// Record an organiser's decision about an entrant or a game
    Rule(rule::Args),
    /// Write a gradebook file, with a row for each student
    Grades(grades::Args),
    /// Write the zip with which Gradescope runs `check` on each submission
    Autograder(autograder::Args),
    /// List a run's games, or step through one; alone, the latest game
    Replay(replay::Args),
    /// Write a run as a static site, or one game as an HTML file
    Report(report::Args),
    /// Follow a run in a browser, and play there
    Serve(serve::Args),
    /// Work out the exact value of a position
    Solve(solve::Args),
    /// Print openings that `reference` judges to be level, for --openings
    Openings(openings::Args),
    /// Run a built-in bot on standard input and output; alone, list them
    Bot(bot::Args),
    /// Print the JSON Schema of a message or file
    Schema(schema::Args),
    /// Show what this machine can run and enforce
    Doctor(doctor::Args),
    /// Print the script with which a shell completes these commands
    Completions(completions::Args),
    /// Play a share of the games in a folder; `tournament --slurm` starts this on the nodes
    #[command(hide = true)]
    Task { folder: PathBuf },
}

impl Cli {
    pub(crate) fn run(self) -> Result<ExitCode> {
        match self {
            Cli::New(args) => new::run(&args),
            Cli::Check(args) => return check::run(args),
            Cli::Schema(args) => schema::run(&args),
            Cli::Import(args) => import::run(&args),
            Cli::Rule(args) => rule::run(&args),
            Cli::Grades(args) => grades::run(&args),
            Cli::Autograder(args) => autograder::run(args),
            Cli::Report(args) => report::run(&args),
            Cli::Serve(args) => serve::run(args),
            Cli::Play(args) => play::run(args),
            Cli::Match(args) => matches::run(args),
            Cli::Tournament(args) => tournament::run(args),
            Cli::Standings(args) => standings::run(&args),
            Cli::Replay(args) => return replay::run(&args),
            Cli::Solve(args) => solve::run(&args),
            Cli::Openings(args) => openings::run(&args),
            Cli::Bot(args) => bot::run(args),
            Cli::Doctor(args) => doctor::run(&args),
            Cli::Completions(args) => completions::run(&args),
            Cli::Task { folder } => runner::run_task(&folder, &Terminal),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

/// The flags of every command that plays games.
#[derive(clap::Args)]
struct RunOptions {
    /// The run's seed [default: random, recorded, and reused on resume]
    #[arg(long)]
    seed: Option<u64>,
    /// The run folder [default: a folder under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    opening: OpeningOptions,
    #[command(flatten)]
    harness: HarnessOption,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(clap::Args)]
struct HarnessOption {
    /// The staff's folder to lay over each bot that is a file or a folder; or kaggle, once or gomocup
    #[arg(long, value_name = "DIR")]
    harness: Option<String>,
}

impl HarnessOption {
    fn find(&self) -> Result<Option<Harness>> {
        self.harness.as_deref().map(|text| Harness::find(text, Path::new(""))).transpose()
    }

    fn find_or_none(&self) -> Result<Harness> {
        Ok(self.find()?.unwrap_or_default())
    }
}

#[derive(clap::Args)]
struct JobsOption {
    /// Games at once [default: physical cores, within memory]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

#[derive(clap::Args)]
struct FormatOption {
    /// How to print the result
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
}

/// For the commands that read a run, which knows its own game.
#[derive(clap::Args)]
struct ExpectedGame {
    /// Refuse a run of another kind of game than this [default: the run's own]
    #[arg(long)]
    game: Option<GameName>,
}

impl ExpectedGame {
    fn options(&self) -> Option<GameOptions> {
        self.game.is_some().then(|| GameOptions::named(self.game.clone()))
    }

    fn check(&self, played: &Rules) -> Result<()> {
        let wanted = self.options().map(|game| game.rules()).transpose()?;
        let other = wanted.filter(|wanted| !wanted.is_same_kind(played));
        let Some(wanted) = other else { return Ok(()) };
        Err(Error::input(format!("these are games of {played}, and not of {wanted}"))
            .remedy("name another run, or leave out --game"))
    }
}

#[derive(clap::Args)]
struct TraceOption {
    /// Show each line to and from the bots and any rules program, with its time
    #[arg(long)]
    trace: bool,
}

impl TraceOption {
    /// `--time none` is for debugging, so it also shows the bots' process ids and output.
    fn tracer(&self, limits: &LimitOptions) -> Option<arena::Tracer> {
        (self.trace || limits.is_unlimited()).then(|| crate::view::tracer(self.trace))
    }

    /// The tracer of a rules program.
    fn of_rules(&self) -> Option<arena::Tracer> {
        self.trace.then(|| crate::view::tracer(true))
    }
}
