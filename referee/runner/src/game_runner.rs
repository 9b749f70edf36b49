//! From a fixture to a game, and from the game to its record.

use std::sync::LazyLock;

use arena::any::{Audience, Limits, Played, Setup};
use arena::{Contestant, Tracer, Unwatched, Worker};
use common::Result;
use entrants::{Players, host_faults};
use rules::any::{BySeat, Game, Ply, Record};
use settings::{Schedule, Settings};
use store::FinishedGame;
use tournaments::Fixture;

pub(crate) static HOST: LazyLock<String> =
    LazyLock::new(|| gethostname::gethostname().to_string_lossy().into());
static PROCESSOR: LazyLock<String> = LazyLock::new(arena::processor);

/// One game to play on from `start`.
pub struct GamePlan<'a> {
    pub fixture: &'a Fixture<'a>,
    /// The fixture's two players, and any more.
    pub names: BySeat<&'a str>,
    pub start: &'a Game,
    /// See [`Setup::earlier`].
    pub earlier: &'a [Ply],
    pub limits: Limits,
}

pub struct GameRunner {
    pub settings: Settings,
    pub players: Players,
    pub tracer: Option<Tracer>,
}

impl GameRunner {
    pub(crate) fn play_unwatched(
        &self,
        worker: &mut Worker,
        fixture: &Fixture<'_>,
    ) -> Result<FinishedGame> {
        let (start, limits) = self.settings.terms(fixture)?;
        let names = fixture.pairing.players.into();
        let plan = GamePlan { fixture, names, start: &start, earlier: &[], limits };
        let finished = self.play(worker, plan, &mut Unwatched)?;
        Ok(finished.expect("only a person quits a game"))
    }

    /// There is no record if a person quits.
    pub fn play(
        &self,
        worker: &mut Worker,
        GamePlan { fixture, names, start, earlier, limits }: GamePlan<'_>,
        audience: &mut impl Audience,
    ) -> Result<Option<FinishedGame>> {
        let (seed, origin) = (self.settings.seed, start.origin());
        let (id, players) = (fixture.pairing.id(), origin.rules.players());
        let seeds = id.seeds_for(players, seed);
        let seats = BySeat::from_fn(players, |seat| Contestant {
            name: names[seat],
            player: &self.players[names[seat]].1,
            seed: seeds[seat],
        });
        let reuse = matches!(self.settings.schedule, Schedule::Match { reuse: true, .. });
        let tracer = self.tracer.as_ref();
        let setup = Setup { start, earlier, seats, limits, plies: None, reuse, tracer };
        let played = host_faults::play(worker, &setup, audience)?;
        Ok(played.map(|Played { game, moves, verdict, logs, .. }| {
            let record = Record {
                format: rules::FORMAT,
                id,
                stage: fixture.pairing.stage,
                round: fixture.round,
                pair: Some(fixture.pairing.pair),
                rules: origin.rules.clone().with_program(None),
                start: origin.start,
                players: names.map(|&name| name.into()),
                versions: names.map(|&name| self.players[name].0.clone()),
                seed,
                seeds,
                time_ms: limits.time.time_ms,
                game_clock: limits.time.game_clock,
                margin_ms: Some(limits.margin_ms),
                opening: start.moves().len(),
                moves,
                pictures: game.pictures().clone(),
                out: if players > 2 { game.forfeits().into() } else { Vec::new() },
                result: verdict.expect("the game was played out"),
                host: Some(HOST.clone()),
                processor: Some(PROCESSOR.clone()),
                logs: BySeat::blank(players),
            };
            FinishedGame { record, logs }
        }))
    }
}
