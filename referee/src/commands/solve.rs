//! `referee solve`.

use std::io::{self, BufRead, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bots::solver::{self, Control, Solver, Uncounted};
use common::{Error, Result, signals};
use rules::connect::{Board, Rules};
use rules::text::excerpt;
use runner::solve::{DIGITS_REMEDY, read_digits, solve};
use settings::{GameOptions, Memory, TimeLimit, read_moves};

use super::FormatOption;
use crate::view::Bar;
use crate::{console, view};

/// A line of `--batch` is cut after this many bytes, which is more than any game has moves.
const LONGEST_LINE: u64 = 8192;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The position: columns as in "3 3 4", or pairs as in "4,4 3,5" [default: the empty board]
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
    /// Give the value of every move
    #[arg(long)]
    all: bool,
    /// Give only the outcome, which is quicker
    #[arg(long)]
    weak: bool,
    /// Count the positions that can be reached
    #[arg(long, conflicts_with_all = ["all", "weak"])]
    count: bool,
    /// Count only this many moves ahead
    #[arg(long, value_name = "N", requires = "count")]
    depth: Option<usize>,
    /// Read a position from each line of standard input, as columns from 1, and print `moves score`
    #[arg(long, conflicts_with_all = ["moves", "all", "count", "format"])]
    batch: bool,
    /// Give up a position after this long, and print what was proved [default: none]
    #[arg(long, value_name = "TIME")]
    timeout: Option<TimeLimit>,
    /// Threads to search with [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Memory for positions that have been seen
    #[arg(long, value_name = "SIZE", default_value = "256MiB")]
    table_size: Memory,
    #[command(flatten)]
    format: FormatOption,
    #[command(flatten)]
    game: GameOptions,
}

impl Args {
    fn control(&self) -> Arc<Control> {
        let timeout = self.timeout.map(|timeout| Duration::from_millis(timeout.0.into()));
        Arc::new(Control::until(timeout.map(|timeout| Instant::now() + timeout)))
    }

    fn solver(&self, rules: Rules) -> Result<Solver> {
        let threads = self.threads.map_or_else(num_cpus::get, usize::from);
        Solver::new(rules, self.table_size.0, threads)
            .map_err(|why| Error::host(why).remedy("give a smaller --table-size"))
    }
}

pub(super) fn run(args: &Args) -> Result<()> {
    signals::exit_on_interrupt()?;
    solver::on_deep_stack(|| {
        if args.game.has_start() {
            return Err(Error::input("--fen is for chess, which has no solver")
                .remedy("give a position of Connect-N with --moves"));
        }
        let options = if args.batch { args.game.clone().or_connect4() } else { args.game.clone() };
        let origin = options.origin()?;
        if !bots::any::has_solver(&origin.rules) {
            let error = Error::input(format!("there is no solver for {}", origin.rules));
            return Err(error.remedy(match bots::any::has_reference(&origin.rules) {
                true => "for good moves, give the same flags to `referee play reference reference`",
                false => "only Connect-N has one",
            }));
        }
        let game = read_moves(origin, &args.moves)?;
        let board = bots::any::solver_board(&game).expect("the game has a solver");
        if args.batch {
            return batch(args, board.rules());
        }
        if args.count {
            return count(args, board);
        }
        let (solver, control) = (args.solver(board.rules())?, args.control());
        let progress = Bar::of_search(Arc::clone(&control));
        let solution = solve(&solver, board, args.weak, args.all, &control);
        drop(progress);
        view::print_solution(&game, &solution, args.format.format)
    })
}

fn count(args: &Args, board: &Board) -> Result<()> {
    let control = args.control();
    let progress = Bar::of_search(Arc::clone(&control));
    let counts =
        solver::count(board, args.depth.unwrap_or(usize::MAX), args.table_size.0, &control);
    drop(progress);
    if counts == Err(Uncounted::TooMany) {
        let cause =
            format!("there are over {} positions, and no room for more", control.positions());
        return Err(Error::input(cause)
            .remedy("count fewer moves ahead with --depth, or give a larger --table-size"));
    }
    view::print_counts(counts.ok().as_deref(), control.positions() + 1, args.format.format)
}

fn batch(args: &Args, rules: Rules) -> Result<()> {
    if !rules.gravity() || rules.cols() > 9 {
        return Err(Error::input("--batch reads a digit for each move")
            .remedy("choose a board with gravity and at most 9 columns"));
    }
    let (solver, mut input, mut bytes) = (args.solver(rules)?, io::stdin().lock(), Vec::new());
    for number in 1.. {
        bytes.clear();
        let length = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes);
        if length.map_err(Error::input)? == 0 {
            break;
        }
        let line = encoding_rs::UTF_8.decode(&bytes).0;
        let mut words = line.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
        let Some(digits) = words.find(|word| !word.is_empty()) else { continue };
        let place = || format!("standard input:{number}\n{}", excerpt(line.trim()));
        if words.filter(|word| !word.is_empty()).count() > 1 {
            return Err(Error::input("the line has more than its moves and a score")
                .at(place())
                .remedy(DIGITS_REMEDY));
        }
        let board = read_digits(rules, digits).map_err(|error| error.at(place()))?;
        let bounds = solver.solve(&board, args.weak, &args.control());
        let score = match args.weak {
            true => bounds.outcome().map(|_| bounds.at_least.score.signum()),
            false => bounds.exact().map(|value| value.score),
        };
        let score = score.map_or("unknown".into(), |score| score.to_string());
        console::print(&format!("{digits} {score}\n"))?;
    }
    Ok(())
}
