//! `referee openings`.

use bots::any::openings::{Openings, usual_plies};
use common::{Error, Reporter, Result, signals};
use rules::any::{Game, Origin};
use settings::{GameOptions, check_opening};

use crate::console;
use crate::view::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many openings to print
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// The moves in each opening [default: 6, or fewer on a board of under 24 cells]
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u16).range(1..=64))]
    opening: Option<u16>,
    /// The same seed gives the same openings
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    game: GameOptions,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (stop, origin) = (signals::stop_on_interrupt()?, args.game.origin()?);
    if !bots::any::has_reference(&origin.rules) {
        let rules = origin.rules;
        let cause = format!("`reference` does not play {rules}, so it cannot judge its openings");
        return Err(Error::input(cause).remedy(
            "use random openings with `referee match --opening N`, or write a file of your own",
        ));
    }
    let plies = match args.opening {
        Some(plies) => check_opening(&origin, plies.into())?,
        None => usual_plies(&origin.rules),
    };
    let is_stopped = || stop.is_raised();
    let mut openings = Openings::new(&Game::new(origin.clone())?, plies, args.seed, &is_stopped)
        .expect("the game has a `reference`");
    let (count, mut lines) = (args.count as usize, Vec::new());
    let progress = Terminal.progress("Judging", "openings", 0..count);
    while lines.len() < count {
        let Some(judged) = openings.next() else { break };
        progress.remark(format!(" from {} positions", openings.judged()));
        if let Some(game) = judged {
            lines.push(game.listed(game.moves()) + "\n");
            progress.advance();
        }
    }
    drop(progress);
    console::print(&lines.concat())?;
    match lines.len() {
        found if found == count => Ok(()),
        _ if stop.is_raised() => Err(Error::interrupted()),
        found => Err(too_few(&origin, plies, found, openings.judged())),
    }
}

fn too_few(origin: &Origin, plies: usize, found: usize, judged: usize) -> Error {
    let cause = format!(
        "too few openings are level in {origin} with --opening {plies}: \
         `reference` found {found} among {judged} different positions"
    );
    Error::input(cause).remedy(match found {
        0 => {
            "give another --opening; in a game that one side wins easily, none may be level".into()
        }
        _ => format!("give a longer --opening, or --count {found}"),
    })
}
