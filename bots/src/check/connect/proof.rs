//! What a position asks of the mover, and which moves do it.

use rules::connect::{Board, Cell, Rules};
use rules::{Move, Seat};

use crate::check::{LEGAL, Question, Topic};
use crate::threats::dangers;
use crate::tracker::{DIRECTIONS, Tracker, is_overline, step};

const fn required(name: &'static str, skill: &'static str) -> Topic {
    Topic { name, is_required: true, skill }
}

const fn advisory(name: &'static str, skill: &'static str) -> Topic {
    Topic { name, is_required: false, skill }
}

/// These two are in the order of the tracker's directions.
pub(super) const WINS: [Topic; 4] = [
    required("win-across", "takes a win in a row"),
    required("win-down", "takes a win in a column"),
    required("win-diagonal", "takes a win on a \\ diagonal"),
    required("win-antidiagonal", "takes a win on a / diagonal"),
];
pub(super) const BLOCKS: [Topic; 4] = [
    required("block-across", "blocks a win in a row"),
    required("block-down", "blocks a win in a column"),
    required("block-diagonal", "blocks a win on a \\ diagonal"),
    required("block-antidiagonal", "blocks a win on a / diagonal"),
];
pub(super) const WIN_FIRST: Topic =
    required("win-before-block", "takes its own win when the opponent has one too");
pub(super) const SEVERAL: Topic = required("block-one-of-two", "blocks one of several threats");
pub(super) const FALSE_LINES: Topic = required(
    "false-lines",
    "blocks, and is not fooled by a line that wraps round or hangs in the air",
);
pub(super) const OVERLINES: Topic =
    required("overlines", "wins and blocks, and does not take a line that is too long for a win");
pub(super) const ADVISORY: [Topic; 4] = [
    advisory("not-under-a-win", "does not play under the opponent's winning cell"),
    advisory("make-double-threat", "makes a threat that no block stops"),
    advisory("stop-double-threat", "prevents a threat that no block would stop"),
    advisory("win-in-three", "finds a forced win in three moves"),
];

/// Whether looking five plies ahead takes only moments. Short lines and gravity leave no move to
/// rule out.
pub(super) fn is_searchable(rules: Rules) -> bool {
    rules.cells() <= if rules.connect() >= 4 { 400 } else { 30 }
        && (!rules.gravity() || rules.cols() <= 12)
}

/// The most urgent thing that the mover can do.
pub(in crate::check) fn pose(board: &Board, moves: Vec<Move>) -> Question {
    let (own, other) = (board.mover(), board.mover().other());
    let wins = those(board, |cell| board.completes_line(cell, own));
    let threats = those(board, |cell| board.completes_line(cell, other));
    let (topic, accepted, line) = match (wins.first(), &threats[..]) {
        (Some(&win), []) => (WINS[line_of(board, win, own).direction], wins, Some((win, own))),
        (Some(&win), _) => (WIN_FIRST, wins, Some((win, own))),
        (None, &[only]) => {
            (BLOCKS[line_of(board, only, other).direction], threats, Some((only, other)))
        }
        (None, [_, ..]) => (SEVERAL, threats, None),
        (None, []) => match look_ahead(board) {
            Some((topic, accepted)) => (topic, accepted, None),
            None => return any_move(board, moves),
        },
    };
    let mut question = any_move(board, moves);
    // Such positions are kept to one topic, so that a bot that ignores the rule fails only that.
    let overlines = overlines(board);
    let topic = if topic.is_required && !overlines.is_empty() { OVERLINES } else { topic };
    if topic == OVERLINES {
        let also = match overlines.iter().all(|cell| accepted.contains(cell)) {
            true => "also completes a line of the right length",
            false => "is the wrong move",
        };
        let phrase = format!("where the cell that makes a line too long {also}");
        question.traits.push(("overline", phrase));
    }
    if let Some((cell, seat)) = line {
        let rules = board.rules();
        let Through { gap, ends, .. } = line_of(board, cell, seat);
        let heading = if rules.is_exact() { "exact gap" } else { "gap" };
        question.traits.push((heading, format!("where the empty cell is {gap}")));
        let [top, left] =
            [ends.iter().any(|end| end.row == 0), ends.iter().any(|end| end.col == 0)];
        let bottom = ends.iter().any(|end| end.row + 1 == rules.rows());
        let right = ends.iter().any(|end| end.col + 1 == rules.cols());
        for (edge, touches) in [
            ("the first row", top),
            ("the last row", bottom),
            ("the first column", left),
            ("the last column", right),
            ("the first row or column", top || left),
            ("the last row or column", bottom || right),
            ("an edge", top || left || bottom || right),
        ] {
            question.traits.push((
                edge,
                format!(
                    "where the line {} {edge}",
                    if touches { "touches" } else { "does not touch" }
                ),
            ));
        }
    }
    Question { topic, accepted: accepted.into_iter().map(Move::Stone).collect(), ..question }
}

/// The position, with every legal move accepted.
pub(in crate::check) fn any_move(board: &Board, moves: Vec<Move>) -> Question {
    let rules = board.rules();
    let shape = if rules.rows() == rules.cols() { "square" } else { "not square" };
    let traits = vec![
        ("seat", format!("as player {}", board.mover())),
        ("length", format!("with connect {}", rules.connect())),
        ("shape", format!("on a board that is {shape}")),
        ("size", format!("on {}x{}", rules.rows(), rules.cols())),
    ];
    let accepted = board.legal().into_iter().map(Move::Stone).collect();
    Question { topic: LEGAL, origin: rules::Rules::Connect(rules).into(), moves, accepted, traits }
}

fn those(board: &Board, test: impl Fn(Cell) -> bool) -> Vec<Cell> {
    board.legal().into_iter().filter(|&cell| test(cell)).collect()
}

/// The legal cells on which either side would make a line that is too long.
fn overlines(board: &Board) -> Vec<Cell> {
    let runs = |cell| Seat::BOTH.into_iter().flat_map(move |seat| board.runs(cell, seat));
    let rules = board.rules();
    those(board, |cell| rules.is_exact() && runs(cell).any(|run| is_overline(rules, run)))
}

/// The advisory topic of a position in which neither side can win at once.
fn look_ahead(board: &Board) -> Option<(Topic, Vec<Cell>)> {
    let [under, make_double, stop_double, in_three] = ADVISORY;
    let (own, other) = (board.mover(), board.mover().other());
    if !is_searchable(board.rules()) {
        return None;
    }
    for (topic, plies) in [(make_double, 3), (in_three, 5)] {
        if board.can_force(own, plies) {
            return Some((topic, those(board, |cell| board.after(cell).can_force(own, plies - 1))));
        }
    }
    // With free placement no move can bring a danger about.
    if !board.rules().gravity() && dangers(&mut Tracker::new(board)).is_empty() {
        return None;
    }
    let [now, soon] =
        [1, 3].map(|plies| those(board, |cell| !board.after(cell).can_force(other, plies)));
    if (1..now.len()).contains(&soon.len()) {
        return Some((stop_double, soon));
    }
    (1..board.legal().len()).contains(&now.len()).then_some((under, now))
}

/// A line that a stone would complete.
struct Through {
    direction: usize,
    /// Where in it the stone would lie.
    gap: &'static str,
    ends: [Cell; 2],
}

fn line_of(board: &Board, cell: Cell, seat: Seat) -> Through {
    let (rules, cols) = (board.rules(), usize::from(board.rules().cols()));
    let run = |direction, sign: isize| -> Vec<_> {
        let along =
            (1..).map_while(|count| step(rules, rules.index(cell), direction, sign * count));
        let cells =
            along.map(|index| Cell { row: (index / cols) as u8, col: (index % cols) as u8 });
        cells.take_while(|&next| board.at(next) == Some(seat)).collect()
    };
    let runs =
        DIRECTIONS.map(|direction| [run(direction, -1), run(direction, 1)]).into_iter().enumerate();
    let length = |[before, after]: &[Vec<Cell>; 2]| before.len() + 1 + after.len();
    let winning = runs.filter(|(_, runs)| rules.is_winning_run(length(runs)));
    let (direction, runs) = winning.max_by_key(|(_, runs)| length(runs)).unwrap_or_default();
    let gap = match runs.each_ref().map(Vec::len) {
        [before, after] if before + after >= rules.connect().into() => {
            "between runs that make more than a line"
        }
        [0, _] => "at the left or upper end of the line",
        [_, 0] => "at the right or lower end of the line",
        _ => "inside the line",
    };
    Through { direction, gap, ends: runs.map(|run| run.last().copied().unwrap_or(cell)) }
}
