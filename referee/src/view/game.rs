//! One game in words: its heading, its moves and its result.

use common::text;
use common::text::board::mark_of;
use common::text::{BOLD, DIM, Table};
use rules::any::{
    Allowance, BySeat, Forfeit, Game, Origin, Ply, Record, Rules, Seat, TimeControl, time_text,
};
use rules::text::{excerpt, printable, printable_lines};
use store::Scoring;

use crate::console;

/// A player's mark and name, as in "X ada". The mark has the seat's colour.
pub(super) fn player(rules: &Rules, players: &BySeat<&str>, seat: Seat) -> String {
    let (style, side) = mark_of(rules, seat);
    format!("{style}{side}{style:#} {}", printable(players[seat]))
}

pub(super) fn recorded_player(record: &Record, seat: Seat) -> String {
    player(&record.rules, &names(record), seat)
}

pub(super) fn heading(players: &BySeat<&str>, origin: &Origin, time: TimeControl) -> String {
    let all: Vec<_> = players.seats().map(|seat| player(&origin.rules, players, seat)).collect();
    let start = origin.start.map_or(String::new(), |start| format!("From {start}\n"));
    format!("{}: {}, {time}\n{start}", all.join(" against "), origin.rules)
}

fn names(record: &Record) -> BySeat<&str> {
    record.players.map(String::as_str)
}

pub(super) fn record_heading(record: &Record) -> String {
    let (id, stage) = (printable(record.id.as_str()), record.stage);
    let title = format!("{BOLD}Game {id}{BOLD:#} ({stage}, round {})\n", record.round);
    title + &heading(&names(record), &record.origin(), record.time())
}

/// The line for move `number`, counted from 1. It has an `allowance` under a clock or a bank.
pub(super) fn move_line(
    game: &Game,
    number: usize,
    mover: &str,
    ply: &Ply,
    is_given: bool,
    allowance: Option<Allowance>,
) -> String {
    let of_limit =
        allowance.map_or(String::new(), |had| format!(" of {}", time_text(had.limit_ms())));
    let mut notes: Vec<_> = ply.ms.iter().map(|ms| format!("{ms:.1} ms{of_limit}")).collect();
    notes.extend(is_given.then(|| "opening".into()));
    notes.extend(ply.info.iter().map(|info| excerpt(info.get())));
    let mut line = format!("{number:>3}. {mover} plays {}", game.notation(&ply.played));
    if !notes.is_empty() {
        line += &format!("  {DIM}{}{DIM:#}", notes.join("  "));
    }
    line + "\n"
}

pub(super) fn recorded_move(record: &Record, game: &Game, index: usize) -> String {
    let mover = recorded_player(record, record.moves[index].seat);
    let allowance =
        record.game_clock.and_then(|_| record.allowances().nth(index)).map(|(_, had)| had);
    move_line(game, index + 1, &mover, &record.moves[index], index < record.opening, allowance)
}

/// A line for each player who is out of a game of three or four.
pub(super) fn out_lines(rules: &Rules, players: &BySeat<&str>, forfeits: &[Forfeit]) -> String {
    let line = |it: &Forfeit| {
        format!("     {} is out ({}).\n", player(rules, players, it.seat), it.reason)
    };
    forfeits.iter().map(line).collect()
}

/// The [`out_lines`] that come after `plies` moves of a record.
pub(super) fn recorded_out(record: &Record, plies: usize) -> String {
    let forfeits: Vec<_> = record.out.iter().filter(|it| it.ply == plies).cloned().collect();
    out_lines(&record.rules, &names(record), &forfeits)
}

/// Who won and why, with the evidence of any forfeit.
pub(super) fn result_text(record: &Record) -> String {
    let ending = record.result.any_ending();
    let moves = text::count(record.moves.len(), "move");
    let (winner, reason) = (ending.winner.map(|seat| recorded_player(record, seat)), ending.reason);
    let headline = match (winner, reason.on_the_board(ending.winner.is_some())) {
        (Some(winner), Some(how)) => format!("{winner} wins {how} after {moves}."),
        (Some(winner), None) if !record.out.is_empty() => {
            format!("{winner} wins as the last player left.")
        }
        (None, None) if !record.out.is_empty() => format!("Everyone forfeits ({reason})."),
        (Some(winner), None) => format!("{winner} wins by forfeit ({reason})."),
        (None, Some(why)) => format!("Draw: {why} after {moves}."),
        (None, None) => format!("Both forfeit ({reason})."),
    };
    let detail = printable_lines(&record.detail());
    if detail.is_empty() { format!("{headline}\n") } else { format!("{headline}\n{detail}\n") }
}

/// A record's moves as far as `game` has come, then the board, then the result if it is the end.
pub(crate) fn game_text(record: &Record, game: &Game) -> String {
    let plies = game.moves().len();
    let line = |index| recorded_move(record, game, index) + &recorded_out(record, index + 1);
    let moves: String = [recorded_out(record, 0)].into_iter().chain((0..plies).map(line)).collect();
    let last = match record.moves.len() {
        all if all == plies => result_text(record),
        all => format!("After {plies} of {all} moves.\n"),
    };
    format!("{}{moves}\n{}\n{last}", record_heading(record), console::board(game))
}

/// A sentence on how a game is scored, unless that is as it was played.
pub(crate) fn scoring_text(record: &Record, scoring: Scoring) -> String {
    match (scoring, scoring.ruled_result(&record.players)) {
        (Scoring::Uncounted, _) => "This game does not count in the standings.\n".into(),
        (_, Some(result)) => format!("By a ruling, it is scored as {}.\n", printable(&result)),
        (_, None) => String::new(),
    }
}

pub(crate) fn list_table() -> Table {
    Table::new(["Id", "Stage", ">Round", "First", "Second", "Winner", "Reason", ">Moves", "Note"])
}

pub(crate) fn list_row(record: &Record, scoring: Scoring) -> [String; 9] {
    let ending = record.result.any_ending();
    let (first, second) = (record.players[Seat::FIRST].clone(), record.players.0[1..].join(", "));
    let note = match (scoring, scoring.ruled_result(&record.players)) {
        (Scoring::Uncounted, _) => "does not count".into(),
        (_, Some(result)) => format!("by a ruling, {result}"),
        (_, None) => String::new(),
    };
    [
        record.id.to_string(),
        record.stage.to_string(),
        record.round.to_string(),
        first,
        second,
        ending.winner.map(|seat| record.players[seat].clone()).unwrap_or_default(),
        ending.reason.to_string(),
        record.moves.len().to_string(),
        note,
    ]
}
