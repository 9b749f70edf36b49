//! The `board`, `moves` and `legal` of a turn, edited in place as stones are played.
//!
//! Serialising them again for each move would cost more than the pipe that carries them.

use super::{Board, Cell, Rules};
use crate::position::StateText;
use crate::{Move, Seat};

pub(super) struct Text {
    rules: Rules,
    /// `[0,1],[2,0],`: two bytes for each cell and two more for each row.
    board: Vec<u8>,
    /// Here and in `legal`, every entry has a comma after it.
    moves: Vec<u8>,
    legal: Vec<u8>,
}

impl Text {
    pub(super) fn new(board: &Board, moves: &[Move]) -> Text {
        let rules = board.rules();
        let mut text = Text { rules, board: Vec::new(), moves: Vec::new(), legal: Vec::new() };
        for cell in rules.all_cells() {
            if cell.col == 0 {
                text.board.push(b'[');
            }
            text.board.push(b'0' + board.at(cell).map_or(0, u8::from));
            text.board.extend_from_slice(if cell.col + 1 == rules.cols() { b"]," } else { b"," });
        }
        moves.iter().for_each(|&Move::Stone(cell)| push_entry(&mut text.moves, cell));
        board.legal().into_iter().for_each(|cell| push_entry(&mut text.legal, cell));
        text
    }
}

impl StateText for Text {
    fn update(&mut self, seat: Seat, Move::Stone(cell): Move) {
        let digit = 2 * (self.rules.index(cell) + usize::from(cell.row)) + 1;
        self.board[digit] = b'0' + u8::from(seat);

        let end_of_moves = self.moves.len();
        push_entry(&mut self.moves, cell);
        let entry = &self.moves[end_of_moves..];
        let start = memchr::memmem::find(&self.legal, entry).expect("the move was legal");
        let mut successor = Vec::new();
        if self.rules.gravity() && cell.row > 0 {
            push_entry(&mut successor, Cell { row: cell.row - 1, ..cell });
        }
        self.legal.splice(start..start + entry.len(), successor);
    }

    fn write(&self, out: &mut Vec<u8>) {
        let lists = [
            ("\"board\":[", &self.board),
            (",\"moves\":[", &self.moves),
            (",\"legal\":[", &self.legal),
        ];
        for (opening, entries) in lists {
            out.extend_from_slice(opening.as_bytes());
            out.extend_from_slice(entries.strip_suffix(b",").unwrap_or_default());
            out.push(b']');
        }
    }
}

fn push_entry(list: &mut Vec<u8>, cell: Cell) {
    for (key, number) in [(b"{\"row\":", cell.row), (b",\"col\":", cell.col)] {
        list.extend_from_slice(key);
        if number >= 10 {
            list.push(b'0' + number / 10);
        }
        list.push(b'0' + number % 10);
    }
    list.extend_from_slice(b"},");
}
