//! Finding out which entrants will really play, by building each and asking it for one move.

use std::collections::HashMap;
use std::path::Path;

use arena::any::Setup;
use arena::{Contestant, Player, Tier, Unwatched, Worker};
use common::{Error, Reporter, Result, signals};
use entrants::{Workers, host_faults, sandbox};
use rules::Stage;
use rules::any::{BySeat, Game};
use settings::{GameOptions, LimitOptions, OpeningOptions, Settings, TournamentFile};
use store::RunFolder;

use super::Imported;

/// Similar failures are reported as one if they reach this number and this share of the class.
const LEAST_ALIKE: usize = 2;
const SHARE_ALIKE: f64 = 0.3;

/// Adds to the `report` whether each entrant plays under the tournament `file`. The bots are not
/// trusted, so none is run unless the sandbox keeps them from files and the network.
pub fn try_all(
    file: &Path,
    jobs: Option<u16>,
    report: &mut [Imported],
    reporter: &'static dyn Reporter,
) -> Result<()> {
    let file = TournamentFile::read(file)?;
    let (settings, _) = &file.resolve(
        None,
        &OpeningOptions::default(),
        None,
        GameOptions::default(),
        LimitOptions::default(),
        reporter,
    )?;
    let entrants = &file.entrants(file.harness()?, &settings.rules)?;
    let stop = signals::stop_on_interrupt()?;
    let (sandbox, memory_bytes) = (sandbox::best(&stop)?, settings.limits.memory_bytes);
    if sandbox.tier() < Tier::Basic {
        return Err(Error::host("this host's sandbox does not close files and network")
            .remedy("`referee doctor` has the remedy"));
    }
    entrants.check_can_play(&settings.rules)?;
    let workers =
        Workers::in_sandbox((sandbox, stop), jobs, memory_bytes, &settings.confinement, reporter)?;
    let runs = Vec::from_iter(RunFolder::usual_place());
    let players = entrants::prepare(entrants, runs, &workers)?;
    let imported: Vec<_> =
        report.iter_mut().filter(|line| line.is_entrant() && line.problem.is_none()).collect();
    let progress = reporter.progress("Trying", "submissions", 0..imported.len());
    let try_one = |worker: &mut Worker, line: &mut Imported| {
        let entrant = entrants.entered.iter().find(|entrant| entrant.is_in_folder(&line.name));
        if let Some((_, player)) = entrant.map(|entrant| &players[&entrant.entry.name]) {
            line.problem = first_move(worker, settings, &line.name, player)?;
            line.plays = Some(line.problem.is_none());
        }
        Ok(())
    };
    workers.share(Workers::for_games, imported.into_iter(), try_one, |()| {
        progress.advance();
        Ok(())
    })
}

/// Why a bot gave no first move, if it gave none.
fn first_move(
    worker: &mut Worker,
    settings: &Settings,
    name: &str,
    player: &Player,
) -> Result<Option<String>> {
    let (start, limits) = (&Game::new(settings.origin())?, settings.limits_in(Stage::Qualifier));

    // The other seat is never asked, and a person needs no process.
    let seats = BySeat::from_fn(2, |seat| Contestant {
        name,
        player: if seat == start.mover() { player } else { &Player::Human },
        seed: 0,
    });
    let setup =
        Setup { start, earlier: &[], seats, limits, plies: Some(1), reuse: false, tracer: None };
    let played = host_faults::play(worker, &setup, &mut Unwatched)?;
    let verdict = played.and_then(|played| played.verdict);
    let forfeit = verdict.filter(|verdict| verdict.ending().reason.is_forfeit());
    let detail = forfeit.map(|verdict| verdict.detail);
    Ok(detail.map(|detail| format!("it{}", detail.strip_prefix(name).unwrap_or(&detail))))
}

/// The largest group of entrants that fail in one way, if it is much of the class.
pub fn failing_alike(report: &[Imported]) -> Vec<&Imported> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    for line in report {
        if let Some(problem) = &line.problem {
            groups.entry(kind_of(problem)).or_default().push(line);
        }
    }
    let largest = groups.into_iter().max_by_key(|(kind, group)| (group.len(), kind.clone()));
    let class = report.iter().filter(|line| line.is_entrant()).count() as f64;
    let is_much =
        |group: &Vec<_>| group.len() >= LEAST_ALIKE && group.len() as f64 >= SHARE_ALIKE * class;
    largest.map(|(_, group)| group).filter(is_much).unwrap_or_default()
}

/// What similar failures have in common: the words of the error, without file names and numbers.
fn kind_of(problem: &str) -> String {
    let summary = error_in(problem).or(problem.lines().next()).unwrap_or_default();
    let is_sign = |c: char| c.is_numeric() || "./…".contains(c);
    let is_particular = |word: &str| word.trim_end_matches(['.', ',', ';']).contains(is_sign);
    summary.split_whitespace().filter(|word| !is_particular(word)).collect::<Vec<_>>().join(" ")
}

/// A failure in one line: what happened, and the line of the bot's output that names the error.
pub fn summary_of(problem: &str) -> String {
    let story = problem.lines().next().unwrap_or_default();
    error_in(problem).map_or(story.into(), |error| format!("{story}: {error}"))
}

fn error_in(problem: &str) -> Option<&str> {
    let mut output = problem.lines().filter_map(|line| line.strip_prefix("  "));
    output.find(|line| {
        let words = line.to_lowercase();
        !line.starts_with(' ')
            && ["error:", "error[", "exception"].iter().any(|sign| words.contains(sign))
    })
}
