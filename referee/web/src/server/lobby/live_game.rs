//! A game in play, as its page and its thread share it: what the page is shown, and what it asks.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use arena::Stop;
use common::Result;
use serde::Deserialize;
use store::{PlayNote, UnfinishedGame};
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use super::lock;
use super::printed::Printed;
use super::state::State;

/// The longest that a request waits for the state to change.
const HOLD: Duration = Duration::from_secs(3);
/// How often a page may be sent the state just because a bot has printed more.
const PRINTING_INTERVAL: Duration = Duration::from_millis(250);
/// A page counts as closed when it has made no request for this long.
const ABANDONED: Duration = Duration::from_secs(8);

/// What a page asks for. `ply` is the number of moves that it has seen, so that an action which is
/// sent twice is carried out once.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case", deny_unknown_fields)]
pub(in crate::server) enum Action {
    /// The `text` is as a person types it.
    Move {
        ply: usize,
        text: String,
    },
    /// Goes back to the position after `to` moves.
    Undo {
        ply: usize,
        to: usize,
    },
    Hint {
        ply: usize,
    },
    /// Ends the bots, and keeps the game.
    Leave,
    /// Ends the bots, and deletes the game.
    Discard,
}

/// The `version` and the `lines` of the state that a page has.
pub(in crate::server) struct Seen {
    pub(in crate::server) version: Option<u64>,
    pub(in crate::server) lines: Option<u64>,
}

pub(in crate::server) struct LiveGame {
    pub(super) note: PlayNote,
    pub(super) printed: Printed,
    pub(super) shows_logs: bool,
    /// Ends the game's thread and its bots. A build raises it too, if the host fails.
    pub(super) stop: Stop,
    is_left: AtomicBool,
    pub(super) state: watch::Sender<State>,
    actions: mpsc::Sender<Action>,
    last_seen: Mutex<Instant>,
}

impl LiveGame {
    /// Also returns the inbox of the page's actions.
    pub(super) fn new(
        saved: &UnfinishedGame,
        shows_logs: bool,
    ) -> Result<(Arc<LiveGame>, mpsc::Receiver<Action>)> {
        let (actions, inbox) = mpsc::channel(2);
        let game = LiveGame {
            note: saved.note.clone(),
            printed: Printed::starting_with(&saved.printed()?),
            shows_logs,
            stop: Stop::default(),
            is_left: AtomicBool::new(false),
            state: watch::Sender::new(State::new(&saved.note, &saved.manifest, saved.plies())),
            actions,
            last_seen: Mutex::new(Instant::now()),
        };
        Ok((Arc::new(game), inbox))
    }

    pub(super) fn change(&self, change: impl FnOnce(&mut State)) {
        self.state.send_modify(|state| {
            (state.version, state.hint, state.objection) = (state.version + 1, None, None);
            change(state);
        });
    }

    /// Ends the bots. The game stays in its folder.
    pub(super) fn leave(&self) {
        self.is_left.store(true, Relaxed);
        self.stop.raise();
    }

    /// False once the game is left or finished, when a page must be answered from its folder.
    pub(super) fn is_current(&self) -> bool {
        !self.is_left.load(Relaxed) && self.state.borrow().finished.is_none()
    }

    /// The state, once it is newer than `seen` or a while has passed.
    pub(in crate::server) async fn state_after(&self, seen: Seen) -> State {
        *lock(&self.last_seen) = Instant::now();
        let lines = || if self.shows_logs { self.printed.count() } else { 0 };
        let mut states = self.state.subscribe();
        let wait = async {
            let is_new = |state: &State| Some(state.version) != seen.version;
            while timeout(PRINTING_INTERVAL, states.wait_for(is_new)).await.is_err()
                && seen.lines.is_none_or(|seen| seen == lines())
            {}
        };
        let _ = timeout(HOLD, wait).await;
        let mut state = self.state.borrow().clone();
        if self.shows_logs {
            (state.lines, state.printed) = (lines(), self.printed.text());
        }
        state
    }

    /// Returns whether the action was accepted. It is refused if it does not fit the present state.
    pub(in crate::server) fn act(&self, action: Action) -> bool {
        let state = self.state.borrow();
        let (plies, is_waiting) = (state.moves.moves.len(), !state.legal.is_empty());
        let fits = match action {
            Action::Leave | Action::Discard => {
                self.leave();
                return true;
            }
            Action::Move { ply, .. } | Action::Hint { ply } => ply == plies,
            Action::Undo { ply, to } => {
                let earliest = state.out.last().map_or(state.opening, |forfeit| forfeit.ply);
                ply == plies && (earliest..plies).contains(&to)
            }
        };
        fits && is_waiting && self.actions.try_send(action).is_ok()
    }

    /// Ends the bots if the page has gone, and says whether it has.
    pub(super) fn end_if_abandoned(&self) -> bool {
        let is_abandoned = lock(&self.last_seen).elapsed() > ABANDONED;
        if is_abandoned {
            self.leave();
        }
        is_abandoned
    }
}
