//! A place where one game or build runs at a time.

use std::io;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;

use crate::os::Keepers;
use crate::{Audience, JobFailure, Launch, Played, Setup, game, job};

/// Why work ended with no result.
#[derive(Debug)]
pub enum Halt {
    /// The [`Stop`] was raised.
    Stopped,
    /// The host failed; no bot is to blame.
    Host(io::Error),
}

/// A signal that abandons the work of every table that shares it.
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
    async fn guard<T>(&self, work: impl Future<Output = io::Result<T>>) -> Result<T, Halt> {
        let mut raised = self.0.subscribe();
        tokio::select! {
            biased;
            _ = raised.wait_for(|&raised| raised) => Err(Halt::Stopped),
            result = work => result.map_err(Halt::Host),
        }
    }
}

/// Runs games on the calling thread. Once a call returns, none of its processes is left.
pub struct Table {
    keepers: Keepers,
    runtime: Runtime,
    stop: Stop,
}

impl Table {
    /// A table that gives up its work when `stop` is raised.
    pub fn new(stop: &Stop) -> Result<Table, Halt> {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(Halt::Host)?;
        Ok(Table { keepers: Keepers::default(), runtime, stop: stop.clone() })
    }

    /// Plays one game. There is no result if a person quits it.
    pub fn play(
        &mut self,
        setup: &Setup<'_>,
        audience: &mut impl Audience,
    ) -> Result<Option<Played>, Halt> {
        self.runtime.block_on(self.stop.guard(game::play(&self.keepers, setup, audience)))
    }

    /// Runs a program, such as a compiler, to its end.
    pub fn run(
        &mut self,
        launch: &Launch,
        limit: Duration,
    ) -> Result<Result<(), JobFailure>, Halt> {
        self.runtime.block_on(self.stop.guard(job::run(&self.keepers, launch, limit)))
    }
}
