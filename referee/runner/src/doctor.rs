//! What this host can run and enforce, and how steady its clock is.

use std::num::NonZeroU16;
use std::time::{Duration, Instant};

use arena::any::Setup;
use arena::{Clock, Contestant, Player, Protection, Sandbox, Stop, Tier, Unwatched, Worker};
use common::Result;
use entrants::{Toolchain, sandbox};
use rules::any::Game;
use serde::Serialize;
use settings::{GameOptions, LimitOptions};

const GAMES: usize = 10;
const NAPS: usize = 200;

#[derive(Serialize)]
pub struct HostReport {
    pub toolchains: Vec<Toolchain>,
    pub tier: Tier,
    pub protections: Vec<Protection>,
    pub cores: usize,
    pub physical_cores: usize,
    pub available_memory_bytes: Option<u64>,
    pub jobs: usize,
    pub clock: Clock,
    pub(crate) fair_clock: bool,
    pub instant_move_ms: Spread,
    pub late_wake_ms: Spread,
}

impl HostReport {
    pub fn measure(stop: &Stop) -> Result<HostReport> {
        let sandbox = sandbox::best(stop)?;
        let memory_bytes = LimitOptions::default().memory_bytes();
        Ok(HostReport {
            toolchains: entrants::installed_toolchains(),
            tier: sandbox.tier(),
            protections: sandbox.protections(),
            cores: num_cpus::get(),
            physical_cores: entrants::physical_cores(),
            available_memory_bytes: arena::available_memory(),
            jobs: entrants::usual_jobs(memory_bytes, NonZeroU16::MIN),
            clock: Clock::of_host(),
            fair_clock: arena::can_see_waiting(),
            instant_move_ms: Spread::of(instant_moves(sandbox, stop)?),
            late_wake_ms: Spread::of(late_wakes()),
        })
    }
}

#[derive(Serialize)]
pub struct Spread {
    pub count: usize,
    pub median: Option<f64>,
    pub worst: Option<f64>,
}

impl Spread {
    fn of(mut values: Vec<f64>) -> Spread {
        values.sort_by(f64::total_cmp);
        let (median, worst) = (values.get(values.len() / 2).copied(), values.last().copied());
        Spread { count: values.len(), median, worst }
    }
}

/// What a bot that does not think is charged for its moves.
fn instant_moves(sandbox: Sandbox, stop: &Stop) -> Result<Vec<f64>> {
    let rules = GameOptions::default().rules()?;
    let player = Player::Bot(entrants::instant_bot()?);
    let seats =
        ["a", "b"].into_iter().map(|name| Contestant { name, player: &player, seed: 0 }).collect();
    let (limits, start) = (LimitOptions::default().limits(&rules), &Game::new(rules)?);
    let setup =
        Setup { start, earlier: &[], seats, limits, plies: None, reuse: false, tracer: None };
    let mut worker = Worker::for_games(stop, sandbox)?;
    let mut times = Vec::new();
    for _ in 0..GAMES {
        let played = worker.play_any(&setup, &mut Unwatched)?;
        times.extend(played.iter().flat_map(|played| &played.moves).filter_map(|ply| ply.ms));
    }
    Ok(times)
}

/// How late a sleeping thread is woken.
fn late_wakes() -> Vec<f64> {
    let nap = Duration::from_millis(1);
    let late = |_| {
        let started = Instant::now();
        std::thread::sleep(nap);
        started.elapsed().saturating_sub(nap).as_micros() as f64 / 1000.0
    };
    (0..NAPS).map(late).collect()
}
