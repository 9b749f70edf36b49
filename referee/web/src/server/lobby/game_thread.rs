//! The thread that plays a game on from the moves in its folder, and adds each move to them.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use arena::any::{Audience, Choice};
use arena::{Player, Worker};
use common::{Error, Result};
use entrants::{Entry, Players, RulesProgram};
use rules::any::{Allowance, BySeat, Forfeit, Game, Ply, Seat};
use rules::text::printable_lines;
use runner::{GamePlan, GameRunner};
use store::{BrowserGames, FinishedGame, UnfinishedGame};
use tokio::sync::mpsc;

use super::bots::OfferedBots;
use super::live_game::{Action, LiveGame};
use super::replay::Replay;
use super::state::{State, Stopped};

/// The stack is large because the solver, which gives hints, recurses once for each cell.
const STACK_BYTES: usize = 64 << 20;
const HINT_MS: u32 = 800;

/// Why the thread ends without a result.
enum NoResult {
    /// The page has gone, or the server is stopping.
    Left,
    Stopped(Stopped),
}

impl NoResult {
    fn because(why: String, detail: &str) -> NoResult {
        NoResult::Stopped(Stopped { why, detail: printable_lines(detail), needs_new_game: false })
    }

    fn changed(name: &str) -> NoResult {
        let why = format!("the files of {name} have changed since it began this game");
        NoResult::Stopped(Stopped { why, detail: String::new(), needs_new_game: true })
    }

    fn of(error: Error, why: String) -> NoResult {
        if error.is_interrupted() {
            NoResult::Left
        } else {
            NoResult::because(why, &error.summary())
        }
    }
}

impl From<Error> for NoResult {
    fn from(error: Error) -> NoResult {
        NoResult::of(error, "the server failed".into())
    }
}

pub(super) struct GameThread {
    saved: UnfinishedGame,
    live: Arc<LiveGame>,
    inbox: mpsc::Receiver<Action>,
    bots: Arc<OfferedBots>,
    /// The number of moves when the bots were started. The arena takes these for an opening.
    begun_at: usize,
    /// The players who were out by then.
    out_before: Vec<Forfeit>,
    /// The first failure to write the moves.
    written: Result<()>,
}

impl GameThread {
    pub(super) fn spawn(
        saved: UnfinishedGame,
        live: Arc<LiveGame>,
        inbox: mpsc::Receiver<Action>,
        bots: Arc<OfferedBots>,
        folders: BrowserGames,
    ) -> Result<JoinHandle<()>> {
        let game = GameThread {
            saved,
            live,
            inbox,
            bots,
            begun_at: 0,
            out_before: Vec::new(),
            written: Ok(()),
        };
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        builder.spawn(move || game.run(&folders)).map_err(Error::host)
    }

    fn run(self, folders: &BrowserGames) {
        let (live, reporter) = (Arc::clone(&self.live), self.bots.reporter);
        let mut ending = self.play_and_record(folders);
        if let Err(NoResult::Stopped(Stopped { why, detail, .. })) = &mut ending
            && !live.shows_logs
            && !detail.is_empty()
        {
            reporter.warn(&format!("{why}: {}", std::mem::take(detail)));
            *why += "; the server's terminal says why";
        }
        live.change(|state| {
            (state.legal, state.preparing) = (Vec::new(), None);
            match ending {
                Ok(last) => *state = last,
                Err(NoResult::Stopped(stopped)) => state.stopped = Some(stopped),
                Err(NoResult::Left) => {}
            }
        });
    }

    fn play_and_record(mut self, folders: &BrowserGames) -> Result<State, NoResult> {
        let played = self.play();
        if played.is_err() && self.live.printed.count() > 0 {
            self.saved.keep_printed(&self.live.printed.text())?;
        }
        let folder = self.saved.record(folders, played?)?;
        Ok(Replay::read(folder, self.live.note.clone(), self.live.shows_logs)?.into_state())
    }

    fn play(&mut self) -> Result<FinishedGame, NoResult> {
        self.give_rules()?;
        let mut start = self.position()?;
        let names = self.saved.manifest.players().map(|&name| name.to_owned());
        let mut players = Players::new();
        for seat in names.seats() {
            players.insert(names[seat].clone(), self.player(seat, &names[seat])?);
        }
        self.saved.write_manifest()?;
        self.live.change(|state| state.preparing = None);

        let settings = self.saved.manifest.settings.clone();
        let seated = names.map(|name| (name.as_str(), &players[name].1));
        let tracer = Some(self.live.printed.tracer(seated, start.clone()));
        let runner = GameRunner { settings, players, tracer };
        let (settings, names) = (&runner.settings, names.map(String::as_str));
        let fixture = settings
            .fixtures(names.first_two().0.map(|&name| name))
            .next()
            .expect("there is one game");
        let worker =
            Worker::with_cores(&self.live.stop, self.bots.sandbox, settings.confinement.cores());
        let mut worker = worker.map_err(Error::from)?;
        loop {
            let printed = self.live.printed.text();
            (self.begun_at, self.out_before) = (start.moves().len(), start.forfeits().into());
            let (earlier, names, limits) =
                (&self.saved.plies().to_vec(), names.clone(), settings.limits);
            let plan = GamePlan { fixture: &fixture, names, start: &start, earlier, limits };
            match runner.play(&mut worker, plan, self)? {
                Some(game) => return self.whole(game, printed),
                None => self.written.clone()?,
            }
            start = self.position()?;
        }
    }

    /// Gives the game its rules program, if it needs one. That must be the one that began it.
    fn give_rules(&mut self) -> Result<(), NoResult> {
        let settings = &mut self.saved.manifest.settings;
        if !settings.rules.lacks_program() {
            return Ok(());
        }
        let offered = self.bots.own_game.as_ref().filter(|own| own.is_same_kind(&settings.rules));
        let Some(offered) = offered else {
            let why = format!(
                "the server no longer offers {}; start it again with that --game",
                settings.rules
            );
            return Err(NoResult::because(why, ""));
        };
        if RulesProgram::of(offered).map(|program| &program.version)
            != settings.rules_version.as_ref()
        {
            return Err(NoResult::changed("the rules program"));
        }
        settings.rules = settings.rules.clone().with_program(offered.program().cloned());
        Ok(())
    }

    /// The game after the moves in its folder, which the page is then shown.
    fn position(&self) -> Result<Game> {
        self.saved
            .position()
            .inspect(|game| self.live.change(|state| state.show(game, self.saved.plies())))
    }

    /// The version and the player of a seat. A bot's version may change only until it has moved.
    fn player(&mut self, seat: Seat, name: &str) -> Result<(String, Player), NoResult> {
        let seats: Vec<_> = self.saved.plies().iter().map(|ply| ply.seat).collect();
        let is_out = self.saved.forfeits().iter().any(|forfeit| forfeit.seat == seat);
        let manifest = &mut self.saved.manifest;
        let (settings, entry) = (&manifest.settings, &mut manifest.entrants[seat.index()]);
        // A player who is out is never asked again, and so needs no bot.
        let Some(key) = self.saved.note.sides[seat].bot.as_ref().filter(|_| !is_out) else {
            return Ok((entry.version.clone(), Player::Human));
        };
        let why = format!("the server no longer offers {name}; start it again with that --bot");
        let bot = self.bots.find(key).ok_or_else(|| NoResult::because(why, ""))?;
        self.live.change(|state| state.preparing = Some(name.into()));
        let built = self.bots.build(bot, settings, &self.live.stop);
        let (built, player) =
            built.map_err(|e| NoResult::of(e, format!("{name} cannot be run")))?;
        if let Player::Unbuilt(errors) = &player {
            return Err(NoResult::because(format!("{name} did not build"), errors));
        }
        let mut chosen = seats.iter().skip(self.live.state.borrow().opening);
        if built.version != entry.version && chosen.any(|&mover| mover == seat) {
            return Err(NoResult::changed(name));
        }
        *entry = Entry { name: name.into(), ..built };
        Ok((entry.version.clone(), player))
    }

    /// The whole game, from the part that the bots have played since they were last started.
    fn whole(
        &self,
        mut game: FinishedGame,
        printed: BySeat<String>,
    ) -> Result<FinishedGame, NoResult> {
        let FinishedGame { record, logs } = &mut game;
        (record.opening, record.moves) =
            (self.live.state.borrow().opening, self.saved.plies().to_vec());
        for seat in printed.seats() {
            logs[seat].splice(..0, printed[seat].bytes());
        }
        // A bot may fail to start only before the first move, so no record can hold this ending.
        if self.begun_at > record.opening && record.verify().is_err() {
            return Err(NoResult::because(
                "a bot did not start again".into(),
                &record.result.detail,
            ));
        }
        Ok(game)
    }

    fn rewind(&mut self, plies: usize) {
        self.written = self.saved.truncate(plies);
        self.live.change(|state| {
            state.moves.truncate(plies);
            state.legal.clear();
        });
    }
}

impl Audience for GameThread {
    fn moved(&mut self, game: &Game, ply: &Ply, _: Option<Allowance>) {
        self.written = self.written.clone().and(self.saved.push(ply.clone()));
        self.live.change(|state| {
            state.moves.push(ply, true);
            state.show(game, self.saved.plies());
            state.legal.clear();
        });
    }

    fn forfeited(&mut self, game: &Game) {
        self.written = self.written.clone().and(self.saved.set_forfeits(game.forfeits()));
        self.live.change(|state| state.show(game, self.saved.plies()));
    }

    fn restarted(&mut self) {
        self.rewind(self.begun_at);
        self.written = self.written.clone().and(self.saved.set_forfeits(&self.out_before));
    }

    async fn choose(&mut self, game: &Game) -> Choice {
        if self.written.is_err() {
            return Choice::Quit;
        }
        let plies = game.moves().len();
        self.live.change(|state| {
            state.show(game, self.saved.plies());
            state.legal = game.legal();
        });
        loop {
            let action = self.inbox.recv().await.expect("the live game holds the sender");
            let hint = self.live.state.borrow().hint.clone();
            match action {
                Action::Move { ply, text } if ply == plies => match game.read_typed(&text) {
                    Ok(played) => return Choice::Play(played),
                    Err(why) => self.live.change(|state| {
                        (state.hint, state.objection) = (hint, Some(why.to_string()));
                    }),
                },
                Action::Undo { ply, to } if ply == plies => {
                    self.rewind(to);
                    // The arena cannot go back into its opening, so the bots are started again.
                    return if to < self.begun_at { Choice::Quit } else { Choice::Rewind(to) };
                }
                Action::Hint { ply } if ply == plies && hint.is_none() => {
                    let hint = bots::any::suggest(game, HINT_MS);
                    self.live.change(|state| state.hint = hint);
                }
                _ => {}
            }
        }
    }
}
