//! The list of built-in bots.

use std::fmt;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rules::any::{ListedTurn, MultiplayerTurn};
use rules::protocol::{NO_LIMIT, Turn};
use rules::{Game, Move, Position, Rules};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::options::{OptionError, Options};
use crate::{multiplayer, negamax, reference, simple, threats};

/// The share of the limit spent searching. The rest covers the pipes and a busy host.
const SHARE: f64 = 0.6;
/// Beyond this, a longer limit only keeps people waiting.
const LONGEST_SEARCH: Duration = Duration::from_secs(60);

/// A bot that comes with the referee, with its options. It is shown as a user would write it.
#[derive(Clone, Debug)]
pub struct Builtin {
    spelling: String,
    kind: Kind,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    First,
    Random,
    Greedy,
    Tactical,
    Threats,
    Negamax(negamax::Settings),
    Reference(reference::Level),
}

/// What a user is told about a built-in.
pub struct Listing {
    /// What users call it.
    pub name: &'static str,
    /// How it plays, in a line.
    pub summary: &'static str,
    /// Each option as it is written, with its meaning.
    pub options: &'static [(&'static str, &'static str)],
    read: fn(&mut Options) -> Result<Kind, OptionError>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Info {
    Negamax(negamax::Info),
    Reference(reference::Info),
}

/// A built-in's answer to a turn.
#[derive(Serialize)]
pub(crate) struct Answer {
    #[serde(flatten)]
    played: Move,
    ply: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    info: Option<Info>,
}

impl Builtin {
    /// Every built-in, weakest first.
    pub const ALL: &[Listing] = &[
        Listing {
            name: "first",
            summary: "the first legal move",
            options: &[],
            read: |_| Ok(Kind::First),
        },
        Listing {
            name: "random",
            summary: "any legal move",
            options: &[],
            read: |_| Ok(Kind::Random),
        },
        Listing {
            name: "greedy",
            summary: "makes its longest run or largest capture, and never looks at the opponent",
            options: &[],
            read: |_| Ok(Kind::Greedy),
        },
        Listing {
            name: "tactical",
            summary: "wins if it can, else blocks or saves its king, else plays at random",
            options: &[],
            read: |_| Ok(Kind::Tactical),
        },
        Listing {
            name: "threats",
            summary: "wins, blocks, and makes and stops double threats, with no search; not for chess",
            options: &[],
            read: |_| Ok(Kind::Threats),
        },
        Listing {
            name: "negamax",
            summary: "the classroom search, with its counts in `info`",
            options: negamax::OPTIONS,
            read: |options| negamax::Settings::read(options).map(Kind::Negamax),
        },
        Listing {
            name: "reference",
            summary: "the strongest: a deep search, and the solver near the end",
            options: reference::OPTIONS,
            read: |options| reference::Level::read(options).map(Kind::Reference),
        },
    ];

    /// The built-in that `text` names, in any letter case; `None` if it names none.
    pub fn parse(text: &str) -> Option<Result<Builtin, OptionError>> {
        let (name, given) = text.split_once(':').unwrap_or((text, ""));
        let listing = Builtin::ALL.iter().find(|bot| bot.name.eq_ignore_ascii_case(name.trim()))?;
        let mut options = Options::parse(listing.name, given);
        let kind = (listing.read)(&mut options).and_then(|kind| options.finish().map(|()| kind));
        let spelling =
            text.to_lowercase().replace(char::is_whitespace, "").trim_end_matches(':').to_owned();
        Some(kind.map(|kind| Builtin { spelling, kind }))
    }

    /// What to use instead, if it cannot play a game.
    pub fn objection(&self, rules: Rules) -> Option<&'static str> {
        match self.kind {
            Kind::Threats if rules.connect().is_none() => {
                Some("use `tactical`, `negamax` or `reference`")
            }
            Kind::Negamax(settings) => settings.objection(rules),
            _ => None,
        }
    }

    /// What to use instead, if it cannot play the game of a rules program.
    pub(crate) fn objection_to_programs(&self) -> Option<&'static str> {
        let remedy = "use `first`, `random` or a bot of your own, since the others know only the built-in games";
        (!matches!(self.kind, Kind::First | Kind::Random)).then_some(remedy)
    }

    /// The reply to a turn of a rules program's game.
    pub(crate) fn pick(&self, turn: &ListedTurn) -> Map<String, Value> {
        let mut reply = match self.kind {
            Kind::First => &turn.legal[0],
            _ => simple::random(&Vec::from_iter(&turn.legal), &mut turn_rng(turn.seed, turn.ply)),
        }
        .clone();
        reply.insert("ply".into(), turn.ply.into());
        reply
    }

    /// What to use instead, if it cannot play Connect-N for three or four.
    pub(crate) fn objection_to_multiplayer(&self) -> Option<&'static str> {
        let remedy =
            "use `threats`, `tactical`, `greedy` or `random`, since a search needs a game of two";
        matches!(self.kind, Kind::Negamax(_) | Kind::Reference(_)).then_some(remedy)
    }

    /// The reply to a turn of Connect-N for three or four.
    pub(crate) fn answer_multiplayer(&self, turn: &MultiplayerTurn) -> Answer {
        let (views, rng) = (turn.position.views(), &mut turn_rng(turn.seed, turn.ply));
        let cell = match self.kind {
            Kind::First => views[0].legal()[0],
            Kind::Random => simple::random(&views[0].legal(), rng),
            Kind::Greedy => multiplayer::greedy(&views, rng),
            Kind::Tactical => multiplayer::tactical(&views, rng),
            Kind::Threats | Kind::Negamax(_) | Kind::Reference(_) => {
                multiplayer::threats(&views, rng)
            }
        };
        Answer { played: Move::Stone(cell), ply: turn.ply, info: None }
    }

    /// The move of the strongest built-in in an unfinished game, found within `time_ms`.
    pub fn suggest(game: &Game, time_ms: u32) -> Move {
        let (rules, position, ply) =
            (game.rules(), game.position().clone(), game.moves().len() as u32);
        let strongest =
            Builtin { spelling: String::new(), kind: Kind::Reference(reference::Level::TOP) };
        let turn = Turn { rules, position, ply, time_ms, seed: 0 };
        strongest.answer(&turn, Instant::now(), &mut reference::Memory::default()).played
    }

    pub(crate) fn answer(
        &self,
        turn: &Turn,
        received: Instant,
        memory: &mut reference::Memory,
    ) -> Answer {
        let position = &turn.position;
        let mut rng = turn_rng(turn.seed, turn.ply);
        let limit = match turn.time_ms {
            NO_LIMIT => turn.rules.default_time(),
            time_ms => Duration::from_millis(time_ms.into()),
        };
        let deadline = received + limit.mul_f64(SHARE).min(LONGEST_SEARCH);
        let (played, info) = match (self.kind, position) {
            (Kind::First, _) => (position.legal()[0], None),
            (Kind::Random, _) => (simple::random(&position.legal(), &mut rng), None),
            (Kind::Greedy, _) => (simple::greedy(position, &mut rng), None),
            (Kind::Threats, Position::Connect(board)) => {
                (Move::Stone(threats::choose(board, &mut rng)), None)
            }
            (Kind::Tactical | Kind::Threats, _) => (simple::tactical(position, &mut rng), None),
            (Kind::Negamax(settings), _) => {
                let (played, info) = negamax::choose(position, settings, deadline, &mut rng);
                (played, Some(Info::Negamax(info)))
            }
            (Kind::Reference(level), _) => {
                let (played, info) = memory.choose(position, level, deadline, &mut rng);
                (played, Some(Info::Reference(info)))
            }
        };
        Answer { played, ply: turn.ply, info }
    }
}

/// Seeded afresh for each turn, so that a move does not depend on those before it.
fn turn_rng(seed: u32, ply: u32) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(u64::from(seed) << 32 | u64::from(ply))
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spelling.fmt(f)
    }
}
