//! A game in progress, whatever its kind.

use std::sync::Arc;

use super::program::ProgramState;
use super::rules::Kind;
use super::state::{Board, State};
use super::{Failure, Forfeit, Move, Multiplayer, Origin, Pictures, Rules, Unplayed};
use crate::any::Seat;
use crate::{IllegalMove, Verdict};

/// A position and the legal moves that led to it.
pub struct Game {
    origin: Origin,
    first: Arc<dyn State>,
    pub(super) state: Box<dyn State>,
    pub(super) moves: Vec<Move>,
    seats: Vec<Seat>,
    /// In a game that has been rewound or is being replayed, some of these may be still to come.
    forfeits: Vec<Forfeit>,
    pictures: Pictures,
}

impl Clone for Game {
    fn clone(&self) -> Game {
        Game {
            origin: self.origin.clone(),
            first: Arc::clone(&self.first),
            state: self.state.fork(),
            moves: self.moves.clone(),
            seats: self.seats.clone(),
            forfeits: self.forfeits.clone(),
            pictures: self.pictures.clone(),
        }
    }
}

impl From<&crate::Game> for Game {
    fn from(game: &crate::Game) -> Game {
        let moves: Vec<Move> = game.moves().iter().map(|&played| played.into()).collect();
        let start = Game::from_state(game.origin().into(), crate::Game::new(game.origin()));
        start.after(&moves).expect("they have been played")
    }
}

impl Game {
    /// A game at its start.
    pub fn new(origin: impl Into<Origin>) -> Result<Game, Failure> {
        let origin = origin.into();
        Ok(match &origin.rules.0 {
            &Kind::BuiltIn(rules) => {
                let game = crate::Game::new(crate::Origin { rules, start: origin.start });
                Game::from_state(origin, game)
            }
            &Kind::Multiplayer(rules) => Game::from_state(origin, Multiplayer::new(rules)),
            Kind::Program(rules) => {
                let state = ProgramState::set_up(rules, origin.seed)?;
                Game::from_state(origin, state)
            }
        })
    }

    pub(super) fn from_state(origin: Origin, first: impl State + 'static) -> Game {
        Game::starting_at(origin, Arc::new(first))
    }

    fn starting_at(origin: Origin, first: Arc<dyn State>) -> Game {
        let mut pictures = Pictures::default();
        if let Board::Picture(picture) = first.board() {
            pictures.push(picture);
        }
        let (moves, seats, forfeits) = Default::default();
        Game { origin, state: first.fork(), first, moves, seats, forfeits, pictures }
    }

    /// This game with more `forfeits`, each of which takes effect when the game reaches its ply.
    #[must_use]
    pub fn with_forfeits(mut self, forfeits: &[Forfeit]) -> Game {
        forfeits.iter().for_each(|forfeit| self.forfeit(forfeit.clone()));
        self
    }

    /// Adds one forfeit, as [`Game::with_forfeits`] does.
    pub fn forfeit(&mut self, forfeit: Forfeit) {
        if forfeit.ply == self.moves.len() {
            self.state.put_out(forfeit.seat);
        }
        self.forfeits.push(forfeit);
    }

    /// The forfeits so far, in order.
    pub fn forfeits(&self) -> &[Forfeit] {
        &self.forfeits[..self.forfeits.partition_point(|forfeit| forfeit.ply <= self.moves.len())]
    }

    /// This game after more `moves`, or the number of the first that fails, counted from 1.
    pub fn after<'a>(
        mut self,
        moves: impl IntoIterator<Item = &'a Move>,
    ) -> Result<Game, (usize, Unplayed)> {
        for played in moves {
            self.play(played).map_err(|why| (self.moves.len() + 1, why))?;
        }
        Ok(self)
    }

    /// This game after one more move, which is legal.
    pub fn after_legal(&self, played: &Move) -> Result<Game, Failure> {
        self.clone().after([played]).map_err(|(_, why)| why.of_legal_move())
    }

    /// This game as it was after its first `plies` moves.
    pub fn rewound(&self, plies: usize) -> Result<Game, Failure> {
        let start = Game::starting_at(self.origin.clone(), Arc::clone(&self.first));
        start
            .with_forfeits(&self.forfeits)
            .after(self.moves.iter().take(plies))
            .map_err(|(_, why)| why.of_legal_move())
    }

    /// Plays a move for the mover.
    pub fn play(&mut self, played: &Move) -> Result<(), Unplayed> {
        self.play_or_wait(played, &mut || {})
    }

    /// Like [`Game::play`], and calls `on_delay` if a rules program does not answer at once.
    pub fn play_or_wait(
        &mut self,
        played: &Move,
        on_delay: &mut dyn FnMut(),
    ) -> Result<(), Unplayed> {
        let seat = self.mover();
        self.state.play(played, on_delay)?;
        self.moves.push(played.clone());
        self.seats.push(seat);
        let due = self.forfeits.iter().filter(|forfeit| forfeit.ply == self.moves.len());
        due.for_each(|forfeit| self.state.put_out(forfeit.seat));
        if let Board::Picture(picture) = self.state.board() {
            self.pictures.push(picture);
        }
        Ok(())
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.origin.rules
    }

    /// Where the game began.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// The board as it stands.
    pub fn board(&self) -> Board<'_> {
        self.state.board()
    }

    /// The game, if it is a built-in game of two. The solver, analysis and the strong bots need that.
    pub fn built_in(&self) -> Option<&crate::Game> {
        if let Board::BuiltIn(game) = self.board() { Some(game) } else { None }
    }

    /// The places that won the game, each as the move to it.
    pub fn winning_line(&self) -> Vec<Move> {
        match self.board() {
            Board::BuiltIn(game) => {
                game.position().winning_line().into_iter().map(Move::from).collect()
            }
            Board::Multiplayer(board) => {
                board.winning_cells().into_iter().map(Move::from).collect()
            }
            Board::Picture(_) => Vec::new(),
        }
    }

    /// What a record needs in order to show each position so far without the rules program.
    pub fn pictures(&self) -> &Pictures {
        &self.pictures
    }

    /// Every move so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The seat that played each move.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    /// Whose turn it is.
    pub fn mover(&self) -> Seat {
        self.state.mover()
    }

    /// The legal moves in the protocol's order; none once the game is over.
    pub fn legal(&self) -> Vec<Move> {
        self.state.legal()
    }

    /// How the game ended, if it has.
    pub fn verdict(&self) -> Option<Verdict> {
        self.state.verdict().or_else(|| Forfeit::verdict(self.forfeits(), self.rules().players()))
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.verdict().is_some()
    }

    /// The legal move that a person means by `text`.
    pub fn read_typed(&self, text: &str) -> Result<Move, IllegalMove> {
        self.state.read_typed(text)
    }

    /// How a person types a move: "a column from 0 to 6".
    pub fn typing_hint(&self) -> String {
        self.state.typing_hint()
    }

    /// The moves to list for a person. There are none where the board shows what is legal.
    pub fn menu(&self) -> Vec<Move> {
        if self.state.needs_menu() { self.legal() } else { Vec::new() }
    }

    /// A move as a person reads it.
    pub fn notation(&self, played: &Move) -> String {
        self.state.notation(played)
    }

    /// Moves as a person types them, with spaces between them and none within them.
    pub fn listed(&self, moves: &[Move]) -> String {
        let word = |played| super::program::one_word(&self.notation(played));
        moves.iter().map(word).collect::<Vec<_>>().join(" ")
    }

    /// The shortest reply with which a bot makes this move.
    pub fn reply(&self, played: &Move) -> String {
        self.state.reply(played)
    }
}
