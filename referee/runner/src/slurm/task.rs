//! One task, on a node.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{env, thread};

use arena::{Clock, Player, Sandbox, Tier, Worker};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use common::{Error, Reporter, Result, signals};
use entrants::{Players, RulesProgram, Workers, sandbox};
use settings::Settings;
use store::FinishedGame;

use super::batch::Batch;
use super::request::{Item, Request, TaskMessage};
use crate::GameRunner;
use crate::game_runner::HOST;

/// When Slurm ends a task it also signals the bots, perhaps first, which looks like a bot's crash.
/// So a forfeit or a check is held back this long, and dropped if the task is stopped meanwhile.
const FORFEIT_DELAY: Duration = Duration::from_secs(1);

/// Plays the batch in `folder` until all its items have been claimed.
pub fn run_task(folder: &Path, reporter: &'static dyn Reporter) -> Result<()> {
    let batch = Batch::at(folder);
    let mut write = batch.open_results()?;
    let worked = play(&batch, &mut write, reporter);
    if let Some(error) = worked.as_ref().err().filter(|error| !error.is_interrupted()) {
        write(&TaskMessage::Failed(format!("on {}: {}", *HOST, error.summary())))?;
    }
    worked
}

fn play(
    batch: &Batch,
    write: &mut (impl FnMut(&TaskMessage) -> Result<()> + Send),
    reporter: &'static dyn Reporter,
) -> Result<()> {
    let request = batch.request()?;
    let workers = set_up(&request, reporter)?;
    let mut settings = request.settings.clone();
    if let Some(launch) = request.rules_program.clone() {
        let program = RulesProgram::prepared(launch, workers.sandbox, workers.stop.clone());
        settings.rules = settings.rules.with_program(Some(Arc::new(program)));
    }
    let suite = request.check.as_ref().map(|check| check.suite(&settings.rules)).transpose()?;
    let warning = short_of_memory(&request, workers.jobs);
    write(&TaskMessage::Ready { warning, clock: Some(Clock::of_host()) })?;
    let players = on_this_node(&request);
    let runner = GameRunner { settings, players, tracer: None };
    let claim = |(chunk, items)| match batch.claim(chunk) {
        Ok(is_ours) => <[Item]>::iter(items).filter(|_| is_ours).map(Ok).collect(),
        Err(error) => vec![Err(error)],
    };
    let do_one = |worker: &mut Worker, item: Result<&Item>| match item?.fixture() {
        Ok(fixture) => {
            let FinishedGame { record, logs } = runner.play_unwatched(worker, &fixture)?;
            let is_doubtful = record.result.ending().reason.is_forfeit();
            let logs = logs.map(|log| STANDARD.encode(log));
            Ok((
                TaskMessage::Played {
                    record: Box::new(record),
                    logs: logs.first_two().map(String::clone),
                },
                is_doubtful,
            ))
        }
        Err(name) => {
            let suite = suite.as_ref().ok_or_else(|| Error::host("the request has no check"))?;
            Ok((TaskMessage::Checked(runner.check(worker, suite, name.clone())?), true))
        }
    };
    let (outbox, inbox) = mpsc::channel::<(TaskMessage, Option<Instant>)>();
    let stop = &workers.stop;
    thread::scope(|scope| {
        let results_writer = scope.spawn(move || {
            inbox.into_iter().try_for_each(|(message, sure_at)| {
                let Some(sure_at) = sure_at else { return write(&message) };
                thread::sleep(sure_at.saturating_duration_since(Instant::now()));
                if stop.is_raised() { Ok(()) } else { write(&message) }
            })
        });
        let hand_over = move |(message, is_doubtful): (TaskMessage, bool)| {
            let sure_at = is_doubtful.then(|| Instant::now() + FORFEIT_DELAY);
            outbox.send((message, sure_at)).map_err(|_| Error::interrupted())
        };
        let items = request.chunks().enumerate().flat_map(claim);
        let played = workers.share(Workers::for_games, items, do_one, hand_over);
        results_writer.join().expect("it does not panic").and(played)
    })
}

/// The players, without the readable paths that this node lacks, such as the login node's fonts.
/// Otherwise those paths would seem to have gone missing during a game.
fn on_this_node(request: &Request) -> Players {
    let mut players = request.players.clone();
    for (_, player) in players.values_mut() {
        if let Player::Bot(launch) = player {
            launch.access.read.retain(|path| Path::new(path).exists());
        }
    }
    players
}

/// A node that lacks a bot's files or its sandbox must fail, or the bot would forfeit there.
fn set_up(request: &Request, reporter: &'static dyn Reporter) -> Result<Workers> {
    if let Some(path) = request.needed.iter().find(|path| !Path::new(path).exists()) {
        let cause = format!("a bot needs {}, which this node does not have", path.display());
        return Err(Error::host(cause).remedy(
            "keep the bots, their interpreters and REFEREE_CACHE where every node has them",
        ));
    }
    if let Some(cache) = &request.cache {
        entrants::cache::use_folder(cache.as_ref());
    }
    let stop = signals::stop_on_interrupt()?;
    let sandbox = if request.tier == Tier::None { Sandbox::off() } else { sandbox::best(&stop)? };
    let (own, wanted) = (sandbox.tier(), request.tier);
    if own < wanted {
        let cause =
            format!("this node has only the `{own}` sandbox, and the referee has `{wanted}`");
        return Err(Error::host(cause).remedy(
            "leave it out with --sbatch=--exclude=NODE, or start the referee on such a node",
        ));
    }
    let cpus = number("SLURM_CPUS_PER_TASK").map_or(1, |cpus| cpus as usize).min(num_cpus::get());
    let Settings { limits, confinement, .. } = &request.settings;
    let jobs = (cpus as u16 / confinement.cores()).max(1);
    Workers::in_sandbox((sandbox, stop), Some(jobs), limits.memory_bytes, confinement, reporter)
}

fn number(variable: &str) -> Option<u64> {
    env::var(variable).ok()?.parse().ok().filter(|&number| number > 0)
}

/// A warning if the task has less memory than its bots may use. Slurm would then end a bot that is
/// within its own limit, and that would look like a crash.
fn short_of_memory(request: &Request, jobs: usize) -> Option<String> {
    let by_cpu = || Some(number("SLURM_MEM_PER_CPU")? * number("SLURM_CPUS_ON_NODE")?);
    let given = number("SLURM_MEM_PER_NODE").or_else(by_cpu)?;
    let needed = 2 * jobs as u64 * (request.settings.limits.memory_bytes >> 20);
    let remedy = format!("give --sbatch=--mem={}M, or a lower --memory", needed + 256);
    (given < needed)
        .then(|| format!("a task has {given} MiB, and its bots may take {needed} MiB; {remedy}"))
}
