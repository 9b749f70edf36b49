//! The games that are played from browsers: who may play which, and how many at once.
//!
//! A game's home is its folder. It is *in play* while a thread runs its bots, which is only while a
//! page asks about it. The next request for a game that is not in play takes it up again.

mod bots;
mod crash;
mod game_list;
mod game_thread;
mod live_game;
mod new_game;
mod printed;
mod replay;
mod state;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use axum::http::StatusCode;
use common::{Error, Reporter, Result};
use entrants::{Harness, Workers, digest};
use rules::any::Rules;
use serde_json::{Value, json};
use settings::LimitOptions;
use store::{BrowserGames, PlayNote, RunFolder, Token, UnfinishedGame};

use self::bots::OfferedBots;
use self::game_list::GameList;
use self::game_thread::GameThread;
use self::live_game::LiveGame;
pub(super) use self::live_game::{Action, Seen};
use self::new_game::NewGame;
use self::replay::Replay;
use self::state::State;
use super::reply::Refusal;
use crate::Privacy;

const MOST_AT_ONCE: usize = 8;
/// This limit on finished and unfinished games keeps the server from filling the disk.
const MOST_KEPT: usize = 2000;

/// A browser, known by the hash of a key that it has made up.
pub(super) struct Visitor(Option<String>);

impl Visitor {
    pub(super) fn with_key(key: Option<&str>) -> Visitor {
        Visitor(key.filter(|key| !key.is_empty()).map(|key| digest([key])))
    }
}

pub(super) enum Found {
    InPlay(Arc<LiveGame>),
    Over(Box<State>),
}

type Threads = HashMap<Token, (Arc<LiveGame>, JoinHandle<()>)>;

pub struct Lobby {
    bots: Arc<OfferedBots>,
    limits: LimitOptions,
    reporter: &'static dyn Reporter,
    folders: BrowserGames,
    list: GameList,
    shows_logs: bool,
    /// Whether other machines can reach the server, so that each visitor has games of their own.
    is_shared: bool,
    /// The game that the play page opens on.
    featured: Option<Rules>,
    threads: Mutex<Threads>,
    /// Held while a game is started, taken up or discarded. Unlike `threads`, it may be held for
    /// long, so the thread that answers requests never waits for it.
    changing: Mutex<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn no_such_game() -> Refusal {
    Refusal(StatusCode::NOT_FOUND, "this server has no such game".into())
}

impl Lobby {
    /// Builds the bots. None of them may read `private`.
    pub fn new(
        bots: &[String],
        harness: Harness,
        limits: LimitOptions,
        workers: &Workers,
        private: Option<PathBuf>,
        out: PathBuf,
        privacy: Privacy,
    ) -> Result<Lobby> {
        let folders = BrowserGames { first: out };
        let private = private.into_iter().chain([folders.unfinished_place()]).collect();
        Ok(Lobby {
            bots: Arc::new(OfferedBots::new(bots, harness, workers, private)?),
            limits,
            reporter: workers.reporter,
            list: GameList::new(folders.clone()),
            folders,
            shows_logs: privacy == Privacy::Private,
            is_shared: false,
            featured: None,
            threads: Mutex::default(),
            changing: Mutex::default(),
        })
    }

    /// Opens the play page on this game. If it has a rules program, the page offers that too.
    pub fn featuring(mut self, featured: Option<Rules>) -> Lobby {
        let bots = Arc::get_mut(&mut self.bots).expect("no game has begun");
        bots.own_game = featured.clone().filter(|rules| rules.program().is_some());
        Lobby { featured, ..self }
    }

    pub fn shared(self, is_shared: bool) -> Lobby {
        Lobby { is_shared, ..self }
    }

    /// What the play page may choose from.
    pub(super) fn offer(&self) -> Value {
        let (bots, presets) = (self.bots.list(), self.bots.presets(self.featured.as_ref()));
        json!({ "bots": bots, "presets": presets, "hasTime": self.limits.has_time() })
    }

    /// The visitor's games, and the offer, which may have changed since the page was loaded.
    pub(super) fn list(&self, visitor: &Visitor) -> Value {
        let mut games = self.list.read();
        games.retain(|game| self.is_own(&game.note, visitor));
        json!({ "offer": self.offer(), "games": games })
    }

    fn is_own(&self, note: &PlayNote, Visitor(visitor): &Visitor) -> bool {
        !self.is_shared || (visitor.is_some() && *visitor == note.visitor)
    }

    fn check_own(&self, note: &PlayNote, visitor: &Visitor) -> Result<(), Refusal> {
        let why = "it was started in another browser, and only that browser can play it";
        self.is_own(note, visitor).then_some(()).ok_or(Refusal(StatusCode::FORBIDDEN, why.into()))
    }

    /// An error about the server's own files, whose details are not for a browser.
    fn failure(&self, error: Error) -> Refusal {
        Refusal::of(Error::host(error.summary()), self.reporter)
    }

    pub(super) fn start(&self, new_game: NewGame, visitor: Visitor) -> Result<Token, Refusal> {
        let checked = new_game.check(&self.bots, &self.limits);
        let (sides, manifest, opening) = checked.map_err(|e| Refusal::of(e, self.reporter))?;
        let _changing = lock(&self.changing);
        self.check_room()?;
        if self.folders.finished().len() + self.folders.unfinished().len() >= MOST_KEPT {
            let why = format!("the server holds {MOST_KEPT} games; move some away, or use --out");
            return Err(Refusal(StatusCode::TOO_MANY_REQUESTS, why));
        }
        let token = Token::from(rand::random::<u128>());
        let note = PlayNote { token: token.clone(), visitor: visitor.0, sides };
        let tier = self.bots.sandbox.tier();
        let game = UnfinishedGame::create(&self.folders, note, manifest, opening, tier);
        game.and_then(|game| self.play(game)).map(|_| token).map_err(|error| self.failure(error))
    }

    fn check_room(&self) -> Result<(), Refusal> {
        let threads = lock(&self.threads);
        let playing = threads.values().filter(|(_, thread)| !thread.is_finished()).count();
        if playing >= MOST_AT_ONCE || threads.len() >= 32 * MOST_AT_ONCE {
            let why = format!("{MOST_AT_ONCE} games are being played; wait for one to end");
            return Err(Refusal(StatusCode::TOO_MANY_REQUESTS, why));
        }
        Ok(())
    }

    fn play(&self, saved: UnfinishedGame) -> Result<Arc<LiveGame>> {
        let (live, inbox) = LiveGame::new(&saved, self.shows_logs)?;
        let (bots, folders) = (Arc::clone(&self.bots), self.folders.clone());
        let thread = GameThread::spawn(saved, Arc::clone(&live), inbox, bots, folders)?;
        lock(&self.threads).insert(live.note.token.clone(), (Arc::clone(&live), thread));
        Ok(live)
    }

    pub(super) fn in_play(
        &self,
        token: &Token,
        visitor: &Visitor,
    ) -> Result<Option<Arc<LiveGame>>, Refusal> {
        let live = lock(&self.threads).get(token).map(|(live, _)| Arc::clone(live));
        let live = live.filter(|live| live.is_current());
        live.map(|live| self.check_own(&live.note, visitor).map(|()| live)).transpose()
    }

    /// Finds a game that was not in play, and starts its bots again unless it is over.
    pub(super) fn take_up(&self, token: &Token, visitor: &Visitor) -> Result<Found, Refusal> {
        let _changing = lock(&self.changing);
        if let Some(live) = self.in_play(token, visitor)? {
            return Ok(Found::InPlay(live));
        }
        self.end_thread(token);
        if let Some(replay) = self.find_replay(token, visitor)? {
            return Ok(Found::Over(Box::new(replay.into_state())));
        }
        let folder = self.own_unfinished(token, visitor)?;
        self.check_room()?;
        let saved = UnfinishedGame::open(&folder, self.bots.sandbox.tier());
        let live = saved.and_then(|saved| saved.map(|saved| self.play(saved)).transpose());
        live.map_err(|error| self.failure(error))?.map(Found::InPlay).ok_or_else(no_such_game)
    }

    pub(super) fn discard(&self, token: &Token, visitor: &Visitor) -> Result<(), Refusal> {
        let _changing = lock(&self.changing);
        let folder = self.own_unfinished(token, visitor)?;
        self.end_thread(token);
        UnfinishedGame::discard(&folder).map_err(|error| self.failure(error))
    }

    fn own_unfinished(&self, token: &Token, visitor: &Visitor) -> Result<RunFolder, Refusal> {
        let folder = self.folders.unfinished_folder(token);
        let note = PlayNote::read(&folder).map_err(|error| self.failure(error))?;
        self.check_own(&note.ok_or_else(no_such_game)?, visitor).map(|()| folder)
    }

    /// A finished game. Anyone who has its address may see it, but not what its bots printed.
    pub(super) fn replay(&self, token: &Token, visitor: &Visitor) -> Result<Replay, Refusal> {
        self.find_replay(token, visitor)?.ok_or_else(no_such_game)
    }

    fn find_replay(&self, token: &Token, visitor: &Visitor) -> Result<Option<Replay>, Refusal> {
        let Some(game) = self.list.finished(token) else { return Ok(None) };
        let shows_logs = self.shows_logs && self.is_own(&game.note, visitor);
        let replay = Replay::read(game.folder, game.note, shows_logs);
        replay.map(Some).map_err(|error| self.failure(error))
    }

    /// Ends a game's bots, and waits until they are gone.
    fn end_thread(&self, token: &Token) {
        let Some((live, thread)) = lock(&self.threads).remove(token) else { return };
        live.leave();
        drop(thread.join());
    }

    /// Ends the bots of the games whose pages have gone.
    pub(super) fn end_abandoned(&self) {
        let mut threads = lock(&self.threads);
        threads.retain(|_, (live, thread)| !(live.end_if_abandoned() && thread.is_finished()));
    }

    /// Ends the bots of every game, and waits until they are gone.
    pub(super) fn close(&self) {
        let _changing = lock(&self.changing);
        let threads = std::mem::take(&mut *lock(&self.threads));
        threads.values().for_each(|(live, _)| live.leave());
        threads.into_values().for_each(|(_, thread)| drop(thread.join()));
    }
}
