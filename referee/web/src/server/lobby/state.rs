//! All that a page needs in order to show a game, whether or not it has seen the game before.

use rules::Start;
use rules::any::{BySeat, Forfeit, Game, Move, Pictures, Ply, Rules, Seat, TimeControl};
use serde::Serialize;
use settings::Schedule;
use store::{Manifest, PlayNote, Side};

use super::crash::Crash;
use crate::game::{Clocks, Moves, without_evidence};

#[derive(Clone, Serialize)]
pub(in crate::server) struct State {
    /// This number changes whenever the state does, apart from what the bots have printed.
    pub(super) version: u64,
    players: BySeat<String>,
    sides: BySeat<Side>,
    rules: Rules,
    start: Option<Start>,
    time_ms: u32,
    pub(super) opening: usize,
    #[serde(flatten)]
    pub(super) moves: Moves,
    /// What a rules program has drawn. After an undo, it may run past the moves for a moment.
    #[serde(skip_serializing_if = "Pictures::is_empty")]
    pictures: Pictures,
    /// Whose turn it is, once the game has been taken up.
    mover: Option<Seat>,
    /// Among three or four players: who is out. No move from before a forfeit can be taken back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) out: Vec<Forfeit>,
    #[serde(flatten)]
    clocks: Option<Clocks>,
    #[serde(skip)]
    time: TimeControl,
    has_hints: bool,
    /// The bot whose files are being read and built.
    pub(super) preparing: Option<String>,
    /// The legal moves. The list is empty unless a person is to move.
    pub(super) legal: Vec<Move>,
    pub(super) hint: Option<Move>,
    /// Why the move that was last asked for is illegal.
    pub(super) objection: Option<String>,
    /// The end of each bot's output, and the number of lines that the bots have printed.
    pub(super) printed: BySeat<String>,
    pub(super) lines: u64,
    /// The game, once it is over and recorded.
    pub(super) finished: Option<serde_json::Value>,
    pub(super) crash: Option<Crash>,
    pub(super) stopped: Option<Stopped>,
}

/// Why a game cannot go on for now.
#[derive(Clone, Serialize)]
pub(super) struct Stopped {
    pub(super) why: String,
    /// The evidence, such as a compiler's errors.
    pub(super) detail: String,
    /// Whether a new game from the same position would work.
    pub(super) needs_new_game: bool,
}

impl State {
    pub(super) fn new(note: &PlayNote, manifest: &Manifest, plies: &[Ply]) -> State {
        let mut moves = Moves::default();
        plies.iter().for_each(|ply| moves.push(ply, true));
        let settings = &manifest.settings;
        State {
            // It is random, so that a page notices when the game has been taken up again.
            version: rand::random::<u32>().into(),
            players: manifest.players().map(|&name| name.to_owned()),
            sides: note.sides.clone(),
            rules: settings.rules.clone(),
            start: settings.origin().start,
            time_ms: settings.limits.time.time_ms,
            opening: if let Schedule::Play { opening } = settings.schedule { opening } else { 0 },
            moves,
            pictures: Pictures::default(),
            mover: None,
            out: Vec::new(),
            clocks: Clocks::after(plies, settings.limits.time, &settings.rules),
            time: settings.limits.time,
            has_hints: bots::any::has_reference(&settings.rules),
            preparing: None,
            legal: Vec::new(),
            hint: None,
            objection: None,
            printed: BySeat::blank(settings.rules.players()),
            lines: 0,
            finished: None,
            crash: None,
            stopped: None,
        }
    }

    /// Shows the position that `plies` have led to.
    pub(super) fn show(&mut self, game: &Game, plies: &[Ply]) {
        self.out = without_evidence(game.forfeits());
        self.clocks = Clocks::after(plies, self.time, game.rules());
        (self.pictures, self.mover) = (game.pictures().clone(), Some(game.mover()));
    }
}
