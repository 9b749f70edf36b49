//! A worker, which runs one game or build at a time.

use std::io;
use std::num::NonZeroU16;
use std::time::Duration;

use rules::any::Failure;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;

use crate::audience::Audience;
use crate::bot::GRACE;
use crate::game::{Equipment, Played, Void};
use crate::os::{Cores, Keepers};
use crate::setup::Setup;
use crate::{JobFailure, Launch, Sandbox, game, job};

/// How often a game that the host has stretched or spoiled is played again.
const REPLAYS: u32 = 2;

/// Why work ended with no result.
#[derive(Debug)]
pub enum Halt {
    /// The [`Stop`] was raised.
    Stopped,
    /// The host was too busy for a fair game, again and again.
    Overloaded,
    /// The host failed; no bot is to blame.
    Host(io::Error),
}

/// A signal that abandons the work of every worker that shares it.
#[derive(Clone, Debug, Default)]
pub struct Stop(watch::Sender<bool>);

impl Stop {
    /// Abandons the work in hand and all that follows.
    pub fn raise(&self) {
        self.0.send_replace(true);
    }

    /// Whether [`Stop::raise`] has been called.
    pub fn is_raised(&self) -> bool {
        *self.0.borrow()
    }

    /// The result of `work`, unless the signal comes first. Dropping `work` ends its processes.
    async fn guard<T>(&self, work: impl Future<Output = T>) -> Result<T, Halt> {
        let mut raised = self.0.subscribe();
        tokio::select! {
            biased;
            _ = raised.wait_for(|&raised| raised) => Err(Halt::Stopped),
            result = work => Ok(result),
        }
    }
}

/// Runs games on the calling thread. Once it is dropped, none of its processes is left.
pub struct Worker {
    equipment: Equipment,
    runtime: Runtime,
    stop: Stop,
    _cores: Option<Cores>,
}

impl Worker {
    /// A worker that pins the calling thread and all its bots to one core, and gives up its work
    /// when `stop` is raised.
    pub fn for_games(stop: &Stop, sandbox: Sandbox) -> Result<Worker, Halt> {
        Worker::with_cores(stop, sandbox, NonZeroU16::MIN)
    }

    /// Like [`Worker::for_games`], but the bot whose move it is has this many cores.
    pub fn with_cores(stop: &Stop, sandbox: Sandbox, cores: NonZeroU16) -> Result<Worker, Halt> {
        let mut worker = Worker::for_builds(stop, sandbox)?;
        worker.equipment.cores = cores.get().into();
        worker._cores = Cores::take(cores.get().into());
        Ok(worker)
    }

    /// A worker whose programs may use every core.
    pub fn for_builds(stop: &Stop, sandbox: Sandbox) -> Result<Worker, Halt> {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(Halt::Host)?;
        let alarm = {
            let _inside = runtime.enter();
            Box::pin(tokio::time::sleep(Duration::ZERO))
        };
        let equipment =
            Equipment { kept: Vec::new(), keepers: Keepers::new(sandbox), alarm, cores: 1 };
        Ok(Worker { equipment, runtime, stop: stop.clone(), _cores: None })
    }

    /// How its programs are confined.
    pub fn sandbox(&self) -> Sandbox {
        self.equipment.keepers.sandbox()
    }

    /// Plays one game of any kind. There is no result if a person quits it. A failure of a rules
    /// program is a [`Halt::Host`] that holds the [`Failure`].
    #[doc(hidden)]
    pub fn play_any(
        &mut self,
        setup: &Setup<'_>,
        audience: &mut impl Audience,
    ) -> Result<Option<Played>, Halt> {
        let mut halt = Halt::Overloaded;
        for replays in 0..=REPLAYS {
            if replays > 0 {
                audience.restarted();
            }
            let game = game::play(&mut self.equipment, setup, audience);
            match self.runtime.block_on(self.stop.guard(game))? {
                Ok(played) => return Ok(Some(played)),
                Err(Void::Quit) => return Ok(None),
                Err(Void::Host(error)) => return Err(Halt::Host(error)),
                Err(Void::Rules(Failure::Interrupted)) => return Err(Halt::Stopped),
                Err(Void::Rules(failure)) => return Err(Halt::Host(io::Error::other(failure))),
                Err(Void::Stretched) => halt = Halt::Overloaded,
                Err(Void::Spoiled(how)) => halt = Halt::Host(io::Error::other(how)),
            }
        }
        Err(halt)
    }

    /// Runs a program, such as a compiler, to its end.
    pub fn run(
        &mut self,
        launch: &Launch,
        limit: Duration,
    ) -> Result<Result<(), JobFailure>, Halt> {
        let job = job::run(&self.equipment.keepers, launch, limit);
        self.runtime.block_on(self.stop.guard(job))?.map_err(Halt::Host)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        for (_, bot) in self.equipment.kept.drain(..) {
            self.runtime.block_on(bot.dismiss(&self.equipment.keepers, b"", GRACE));
        }
    }
}

/// Another name for [`Worker`].
pub type Table = Worker;
