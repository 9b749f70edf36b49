//! Which of a batch's results go into the log: each once, and only while it still holds.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use common::Result;
use entrants::Entry;
use store::{FinishedGame, Note, Run, RunWriter};

use super::batch::Batch;
use super::request::{Item, Key, Request, TaskMessage};

pub(super) struct Collector {
    pub(super) batch: Batch,
    wanted: HashSet<Key>,
    pub(super) chunks: usize,
    has_ready_task: bool,
    pub(super) failures: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl Collector {
    /// The run may have changed since the batch was made. So an item is wanted only if it has no
    /// result yet, its bots have the same versions, and no later ruling has it played again.
    pub(super) fn new(run: &Run, batch: Batch, request: &Request) -> Collector {
        let is_current = |entry: &&Entry| {
            request.players.get(&entry.name).is_some_and(|(version, _)| *version == entry.version)
        };
        let current: HashSet<_> =
            run.entries().iter().filter(is_current).map(|entry| entry.name.as_str()).collect();
        let unchecked = run.unchecked();
        let holds = |item: &&Item| match item.fixture() {
            Err(name) => {
                current.contains(name.as_str()) && unchecked.iter().any(|entry| entry.name == *name)
            }
            Ok(game) => {
                game.pairing.players.0.iter().all(|name| current.contains(name))
                    && run.results().get(&game).is_none()
            }
        };
        let mut wanted: HashSet<_> = request.items.iter().filter(holds).map(Item::key).collect();
        for id in run.summary.replays_since(request.rulings) {
            wanted.remove(&Key::Game(id.clone()));
        }
        let (chunks, failures, warnings) = (request.chunks().len(), Vec::new(), Vec::new());
        Collector { batch, wanted, chunks, has_ready_task: false, failures, warnings }
    }

    pub(super) fn wanted(&self) -> usize {
        self.wanted.len()
    }

    /// Whether at least this many tasks have failed, and none has got as far as playing.
    pub(super) fn only_failures(&self, tasks: usize) -> bool {
        self.failures.len() >= tasks && !self.has_ready_task
    }

    /// Adds each new result to the log, and calls `entered` after it.
    pub(super) fn collect(&mut self, writer: &mut RunWriter, entered: impl Fn()) -> Result<()> {
        let before = self.wanted();
        self.batch.take_results(|message| {
            match message {
                TaskMessage::Ready { warning, clock } => {
                    if let Some(clock) = clock {
                        writer.note_clock(clock)?;
                    }
                    self.has_ready_task = true;
                    self.warnings.extend(warning);
                }
                TaskMessage::Failed(why) => self.failures.push(why),
                TaskMessage::Played { record, logs }
                    if self.wanted.remove(&Key::Game(record.id.clone())) =>
                {
                    let logs = logs.map(|log| STANDARD.decode(log).unwrap_or_default());
                    writer
                        .add_game(FinishedGame { record: *record, logs: logs.into() })
                        .map(|_| entered())?;
                }
                TaskMessage::Checked(ref note @ Note::Check { ref name, .. })
                    if self.wanted.remove(&Key::Check(name.clone())) =>
                {
                    writer.note(note.clone()).map(|()| entered())?;
                }
                TaskMessage::Played { .. } | TaskMessage::Checked(_) => {}
            }
            Ok(())
        })?;
        // The results must be on the disk, because the caller may remove the batch's copy next.
        if self.wanted() < before { writer.sync() } else { Ok(()) }
    }
}
