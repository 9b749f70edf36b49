//! A run that this referee has locked, with the bots and the workers that will play it.

use std::collections::HashMap;
use std::time::SystemTime;

use arena::any::Audience;
use arena::{Clock, Player, Tracer};
use common::{Error, Reporter, Result, text};
use entrants::{Entrants, Entry, Workers};
use rules::any::{Game, Record};
use settings::{Schedule, Settings};
use store::{Destination, Plan, Run, RunWriter};

use crate::GamePlan;
use crate::game_runner::GameRunner;

pub struct Session {
    pub(crate) writer: RunWriter,
    entrants: Entrants,
    /// The runner has no players until [`Session::prepare`] has built them.
    pub(crate) runner: GameRunner,
    pub(crate) workers: Workers,
    /// The earliest time at which the bots may have been playing.
    pub(crate) opened: SystemTime,
}

impl Session {
    /// Starts a run, or resumes the one at `destination`.
    pub fn open(
        destination: Destination,
        plan: Plan,
        jobs: Option<u16>,
        tracer: Option<Tracer>,
        reporter: &'static dyn Reporter,
    ) -> Result<Session> {
        let settings @ Settings { limits, confinement, .. } = &plan.manifest.settings;
        plan.manifest.check_size()?;
        plan.entrants.check_can_play(&settings.rules)?;
        if let Destination::Resume(folder) = &destination {
            plan.entrants.check_apart_from(folder)?;
        }
        let jobs = tracer.as_ref().map_or(jobs, |_| Some(1));
        let workers = Workers::new(jobs, limits.memory_bytes, confinement, reporter)?;

        let writer = RunWriter::start(destination, &plan, workers.sandbox.tier(), reporter)?;
        let settings = writer.run().settings().clone();
        let runner = GameRunner { settings, players: HashMap::new(), tracer };
        Ok(Session { writer, entrants: plan.entrants, runner, workers, opened: SystemTime::now() })
    }

    pub fn run(&self) -> &Run {
        self.writer.run()
    }

    pub(crate) fn unchecked_names(&self) -> Vec<String> {
        self.run().unchecked().iter().map(|entry| entry.name.clone()).collect()
    }

    /// Builds the bots, the first time that it is called.
    pub fn prepare(&mut self) -> Result<()> {
        if !self.runner.players.is_empty() {
            return Ok(());
        }
        let private = self.run().folder.private_paths();
        self.runner.players = entrants::prepare(&self.entrants, private, &self.workers)?;
        // A single game needs no warning, because its result says at once that a bot did not build.
        let is_single = matches!(self.run().settings().schedule, Schedule::Play { .. });
        for Entry { name, .. } in self.run().entries().iter().filter(|_| !is_single) {
            if let (_, Player::Unbuilt(why)) = &self.runner.players[name] {
                let warning = format!("{name} did not build, and forfeits its games: {why}");
                self.workers.reporter.warn(&warning);
            }
        }
        Ok(())
    }

    /// Plays the one game of a run of `play` before an audience. There is no record if a person quits.
    pub fn play_one(
        &mut self,

        start: &Game,
        audience: &mut impl Audience,
    ) -> Result<Option<Record>> {
        self.writer.note_clock(Clock::of_host())?;
        let mut worker = self.workers.for_games()?;
        let (manifest, limits) = (&self.run().manifest, self.runner.settings.limits);
        let (fixture, names) = (&manifest.only_fixture(), manifest.players());
        let plan = GamePlan { fixture, names, start, earlier: &[], limits };
        let finished = self.runner.play(&mut worker, plan, audience)?;
        let record = finished.map(|finished| self.writer.add_game(finished)).transpose()?;
        self.writer.sync().map(|()| record)
    }

    /// A line for each entrant whose files were written while its games may have been going on.
    pub fn changed_entrants(&self) -> Vec<String> {
        self.entrants.changed_since(self.opened)
    }

    pub fn is_traced(&self) -> bool {
        self.runner.tracer.is_some()
    }

    /// Adds advice on how to resume the run to the error that stopped it.
    pub fn resumable(&self, error: Error, by_same_command: bool) -> Error {
        let path = self.run().folder.path();
        let (folder, out) = (path.display(), text::quoted(path));
        let kept = text::count(self.run().results().len(), "game");
        let with = match &self.runner.settings.schedule {
            _ if by_same_command => String::new(),
            Schedule::Tournament { .. } => format!(" with --out {out} in place of --fresh"),
            _ => format!(" with --out {out}"),
        };
        let error =
            error.remedy(format!("{folder} holds {kept}; to resume, repeat the command{with}"));
        match self.run().settings().rules_version {
            Some(_) if !error.is_interrupted() && !self.run().results().is_empty() => {
                error.remedy("if you change the rules program, a new run must start")
            }
            _ => error,
        }
    }
}
