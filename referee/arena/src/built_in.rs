//! Playing Connect-N or chess, in the types that hold only those games. The game itself is played
//! as any other is.

#![expect(clippy::disallowed_types, clippy::disallowed_methods, reason = "it converts those types")]

use std::io;

use rules::any::{Allowance, TimeControl};
use rules::{BySeat, Game, Move, Origin, Ply, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Contestant, Halt, Tracer, Unwatched, Worker, any};

/// What bots are held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Limits {
    /// The time for a move.
    pub time_ms: u32,
    /// Lateness that is forgiven, and not told to the bot.
    pub margin_ms: u32,
    /// The time from launch to `ready`.
    pub startup_ms: u32,
    /// The resident memory of all a bot's processes together.
    pub memory_bytes: u64,
    /// Whether any output that is not the reply forfeits.
    pub strict: bool,
}

impl From<Limits> for any::Limits {
    fn from(
        Limits { time_ms, margin_ms, startup_ms, memory_bytes, strict }: Limits,
    ) -> any::Limits {
        let time = TimeControl::per_move(time_ms);
        any::Limits { time, margin_ms, startup_ms, memory_bytes, strict }
    }
}

/// One game to play.
#[derive(Clone, Copy, Debug)]
pub struct Setup<'a> {
    /// The game.
    pub origin: Origin,
    /// Legal first moves that are given and not chosen.
    pub opening: &'a [Move],
    /// Who plays.
    pub seats: BySeat<Contestant<'a>>,
    /// What they are held to.
    pub limits: Limits,
    /// Whether a bot's process is kept for its next game on this worker, unless it forfeits.
    pub reuse: bool,
    /// Who is shown every line to and from the bots.
    pub tracer: Option<&'a Tracer>,
}

/// A finished game.
#[derive(Debug)]
pub struct Played {
    /// Every move, the opening's too.
    pub moves: Vec<Ply>,
    /// How it ended.
    pub verdict: Verdict,
    /// Each bot's standard error and debug output.
    pub logs: BySeat<Vec<u8>>,
}

/// How a bot did in a game that was played only so far.
#[derive(Debug)]
pub struct Tried {
    /// Every move, the opening's too.
    pub moves: Vec<Ply>,
    /// How the game ended, if it did.
    pub verdict: Option<Verdict>,
    /// The last line that was taken as a reply, legal or not.
    pub reply: Option<String>,
    /// Whether a bot ran out of time after printing an answer in the wrong form.
    pub misspoke: bool,
    /// Each bot's standard error and debug output.
    pub logs: BySeat<Vec<u8>>,
}

/// What a person does on their turn.
#[derive(Clone, Copy, Debug)]
pub enum Choice {
    /// Plays a legal move.
    Play(Move),
    /// Goes back to the position after this many moves.
    Rewind(usize),
    /// Abandons the game.
    Quit,
}

/// Whoever watches a game, and speaks for the people who play in it.
pub trait Audience {
    /// Called between moves, when no clock is running.
    fn moved(&mut self, game: &Game, ply: &Ply);

    /// Called when the host has stretched a move, and the game starts again.
    fn restarted(&mut self);

    /// Asks the person whose turn it is.
    fn choose(&mut self, game: &Game) -> impl Future<Output = Choice>;
}

impl Audience for Unwatched {
    fn moved(&mut self, _: &Game, _: &Ply) {}

    fn restarted(&mut self) {}

    async fn choose(&mut self, _: &Game) -> Choice {
        Choice::Quit
    }
}

/// An [`Audience`] as the audience of any game.
struct Adapter<'a, A>(&'a mut A);

const BUILT_IN: &str = "a built-in game was set up";

impl<A: Audience> any::Audience for Adapter<'_, A> {
    fn moved(&mut self, game: &rules::any::Game, ply: &rules::any::Ply, _: Option<Allowance>) {
        self.0.moved(game.built_in().expect(BUILT_IN), &ply.built_in().expect(BUILT_IN));
    }

    fn restarted(&mut self) {
        self.0.restarted();
    }

    async fn choose(&mut self, game: &rules::any::Game) -> any::Choice {
        match self.0.choose(game.built_in().expect(BUILT_IN)).await {
            Choice::Play(played) => any::Choice::Play(played.into()),
            Choice::Rewind(plies) => any::Choice::Rewind(plies),
            Choice::Quit => any::Choice::Quit,
        }
    }
}

impl Worker {
    /// Plays one game. There is no result if a person quits it.
    pub fn play(
        &mut self,
        setup: &Setup<'_>,
        audience: &mut impl Audience,
    ) -> Result<Option<Played>, Halt> {
        let tried = self.play_built_in(setup, None, audience)?;
        Ok(tried.and_then(|Tried { moves, verdict, logs, .. }| {
            Some(Played { moves, verdict: verdict?, logs })
        }))
    }

    /// Plays a game until it ends or has `plies` moves, the opening's included.
    pub fn play_part(
        &mut self,
        setup: &Setup<'_>,
        plies: usize,
        audience: &mut impl Audience,
    ) -> Result<Option<Tried>, Halt> {
        self.play_built_in(setup, Some(plies), audience)
    }

    fn play_built_in(
        &mut self,
        &Setup { origin, opening, seats, limits, reuse, tracer }: &Setup<'_>,
        plies: Option<usize>,
        audience: &mut impl Audience,
    ) -> Result<Option<Tried>, Halt> {
        let start = Game::after(origin, opening.iter().copied()).map_err(|(number, why)| {
            Halt::Host(io::Error::other(format!("opening move {number}: {why}")))
        })?;
        let (start, limits) = (&(&start).into(), limits.into());
        let setup =
            any::Setup { start, earlier: &[], seats: seats.into(), limits, plies, reuse, tracer };
        let played = self.play_any(&setup, &mut Adapter(audience))?;
        Ok(played.map(|any::Played { moves, verdict, reply, misspoke, logs, .. }| {
            let moves = moves.iter().filter_map(rules::any::Ply::built_in).collect();
            Tried { moves, verdict, reply, misspoke, logs: logs.first_two().map(Vec::clone) }
        }))
    }
}
