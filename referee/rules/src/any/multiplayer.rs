//! Connect-N for three or four players.

use std::io::Write;

use schemars::JsonSchema;
use serde::Serialize;

use super::built_in::own;
use super::state::{Board, State};
use super::{Failure, MOST_PLAYERS, Move, Seat, Unplayed};
use crate::connect::{self, Cell};
use crate::position::Playable;
use crate::protocol::json;
use crate::reply::{Fields, Refusal};
use crate::{IllegalMove, Misreading, Verdict};

/// Connect-N for three or four players.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "game", rename = "connect-n")]
#[schemars(inline)]
pub(super) struct MultiplayerRules {
    #[serde(flatten)]
    pub(super) board: connect::Rules,
    #[schemars(range(min = 3, max = MOST_PLAYERS))]
    pub(super) players: usize,
}

/// A position of Connect-N for three or four players.
#[derive(Clone, Debug)]
pub struct Multiplayer {
    rules: MultiplayerRules,
    /// Rows from the top, with 0 for an empty cell and otherwise a seat's number.
    rows: Vec<Vec<u8>>,
    out: Vec<Seat>,
    mover: Seat,
    /// The [`Multiplayer::view`] of the mover, or of whoever ended the game. It judges the moves.
    board: connect::Board,
}

impl Multiplayer {
    pub(super) fn new(rules: MultiplayerRules) -> Multiplayer {
        let rows = vec![vec![0; rules.board.cols().into()]; rules.board.rows().into()];
        let board = connect::Board::new(rules.board);
        Multiplayer { rules, rows, out: Vec::new(), mover: Seat::FIRST, board }
    }

    /// The position of a turn message.
    pub(super) fn from_rows(
        rules: MultiplayerRules,
        rows: Vec<Vec<u8>>,
        out: Vec<Seat>,
        mover: Seat,
    ) -> Result<Multiplayer, String> {
        Ok(Multiplayer { board: view(rules, &rows, mover)?, rules, rows, out, mover })
    }

    /// The size of the board and the length of a line.
    pub fn rules(&self) -> connect::Rules {
        self.rules.board
    }

    /// The stone on a cell.
    pub fn at(&self, cell: Cell) -> Option<Seat> {
        self.rows[usize::from(cell.row)][usize::from(cell.col)].try_into().ok()
    }

    /// See [`connect::Board::winning_cells`].
    pub fn winning_cells(&self) -> Vec<Cell> {
        self.board.winning_cells()
    }

    /// The view of each player who is still in an unfinished game, in turn from the mover.
    pub fn views(&self) -> Vec<connect::Board> {
        self.in_turn().map(|seat| self.view(seat)).collect()
    }

    /// The position as a game of two, in which `seat` is player 1 and is to move, and all the
    /// others' stones are player 2's. Only the lines of player 1 mean anything in it.
    fn view(&self, seat: Seat) -> connect::Board {
        view(self.rules, &self.rows, seat).expect("the board has its size, and is not full")
    }

    /// The seats that are still in, from the mover on.
    fn in_turn(&self) -> impl Iterator<Item = Seat> {
        let round = Seat::all(self.rules.players).cycle().skip(self.mover.index());
        round.take(self.rules.players).filter(|seat| !self.out.contains(seat))
    }

    /// Gives the turn to the next seat that is still in, unless the game has ended on the board.
    fn pass_turn(&mut self) {
        let next = self.in_turn().find(|&seat| seat != self.mover);
        if let Some(next) = next.filter(|_| self.board.ending().is_none()) {
            (self.mover, self.board) = (next, self.view(next));
        }
    }
}

fn view(rules: MultiplayerRules, rows: &[Vec<u8>], seat: Seat) -> Result<connect::Board, String> {
    let stone = |&number: &u8| if number == 0 { 0 } else { 1 + u8::from(number != u8::from(seat)) };
    let rows: Vec<Vec<u8>> = rows.iter().map(|row| row.iter().map(stone).collect()).collect();
    connect::Board::from_rows(rules.board, &rows, crate::Seat::First)
}

impl State for Multiplayer {
    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn mover(&self) -> Seat {
        self.mover
    }

    fn verdict(&self) -> Option<Verdict> {
        let ending = self.board.ending()?;
        Some(Verdict::among(
            ending.winner.map(|_| self.mover),
            ending.reason,
            &self.out,
            String::new(),
        ))
    }

    fn board(&self) -> Board<'_> {
        Board::Multiplayer(self)
    }

    fn legal(&self) -> Vec<Move> {
        self.board.legal().into_iter().map(Move::from).collect()
    }

    fn play(&mut self, played: &Move, _: &mut dyn FnMut()) -> Result<(), Unplayed> {
        if self.board.ending().is_some() || self.in_turn().count() < 2 {
            return Err(IllegalMove("the game is already over".into()).into());
        }
        let cell = played.built_in().and_then(crate::Move::cell);
        let cell = cell.ok_or_else(|| IllegalMove("a move needs `row` and `col`".into()))?;
        self.board.apply(crate::Move::Stone(cell))?;
        self.rows[usize::from(cell.row)][usize::from(cell.col)] = self.mover.into();
        self.pass_turn();
        Ok(())
    }

    fn put_out(&mut self, seat: Seat) {
        self.out.push(seat);
        if seat == self.mover {
            self.pass_turn();
        }
    }

    fn ends_game(&self, played: &Move) -> Result<bool, Failure> {
        Ok(self.board.ends_game(own(played)))
    }

    fn is_nearly_won(&self) -> Result<bool, Failure> {
        let can_win = |view: &connect::Board| {
            view.legal().into_iter().any(|cell| view.completes_line(cell, view.mover()))
        };
        Ok(self.views().iter().any(can_win))
    }

    fn write_turn(&mut self, moves: &[Move], out: &mut Vec<u8>) {
        let [board, moves, legal] = [json(&self.rows), json(&moves), json(&self.board.legal())];
        let _ = write!(out, r#""board":{board},"moves":{moves},"legal":{legal}"#);
        if !self.out.is_empty() {
            let _ = write!(out, r#","out":{}"#, json(&self.out));
        }
    }

    fn read_reply(&self, fields: &Fields<'_>) -> Option<Result<Move, Refusal>> {
        Some(self.board.read_reply(fields)?.map(Move::from))
    }

    fn reread(&self, fields: &Fields<'_>, mistake: Misreading) -> Option<Move> {
        self.board.reread(fields, mistake).map(Move::from)
    }

    fn reply(&self, played: &Move) -> String {
        self.board.reply(own(played))
    }

    fn read_typed(&self, text: &str) -> Result<Move, IllegalMove> {
        self.board.read_typed(text).map(Move::from)
    }

    fn typing_hint(&self) -> String {
        self.board.typing_hint()
    }

    fn notation(&self, played: &Move) -> String {
        self.board.notation(own(played))
    }

    fn needs_menu(&self) -> bool {
        false
    }
}
