//! The data from which the page shows one game.

use std::sync::LazyLock;
use std::time::Duration;

use bots::any::Review;
use common::{Error, Result};
use regex_lite::Regex;
use rules::any::{
    self, BySeat, Forfeit, Move, Pictures, Ply, Record, Rules, Seat, TimeControl, Timers,
};
use rules::text::printable_lines;
use rules::{Ending, Stage, Start};
use runner::analysis;
use serde::Serialize;
use serde_json::Value;

use crate::privacy::Mask;

/// How long a game is analysed for, if it is analysed.
pub(crate) type Budget = Option<Duration>;

#[derive(Serialize)]
pub(crate) struct GameData {
    id: String,
    stage: Stage,
    round: Option<u32>,
    players: BySeat<String>,
    rules: Rules,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Start>,
    title: String,
    time_ms: u32,
    #[serde(flatten)]
    clocks: Option<Clocks>,
    opening: usize,
    #[serde(flatten)]
    moves: Moves,
    /// What a rules program drew before the first move, and after each move.
    #[serde(skip_serializing_if = "Pictures::is_empty")]
    pictures: Pictures,
    line: Vec<Move>,
    result: any::Ending,
    /// Among three or four players: the forfeits, without their evidence.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    out: Vec<Forfeit>,
    /// What a rules program said of the result.
    #[serde(skip_serializing_if = "String::is_empty")]
    score: String,
    /// For a timeout: the time charged, the wall time, the CPU time and the waiting.
    #[serde(skip_serializing_if = "Option::is_none")]
    times: Option<[u64; 4]>,
    #[serde(skip_serializing_if = "String::is_empty")]
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) logs: Option<BySeat<Option<String>>>,
    /// The result that a ruling has given the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ruled: Option<Ending>,
    /// False for a game that the standings leave out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) counts: Option<bool>,
    #[serde(skip_serializing_if = "Value::is_null")]
    marks: Value,
    /// What the analysis found besides the marks, and how far it got.
    #[serde(skip_serializing_if = "String::is_empty")]
    analysis: String,
    /// What a game of the playoff is called, as in "Final, game 2".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) occasion: Option<String>,
    /// Whether it holds what only staff may see.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    private: bool,
}

/// What the bots had left as a game went on, under a clock or a bank.
#[derive(Clone, Serialize)]
pub(crate) struct Clocks {
    /// The times in words.
    clock: String,
    /// The limit on each move.
    limits_ms: Vec<u32>,
    /// The limit on each seat's next move. For a bot that ran out of time, it is the one it broke.
    last_limits_ms: BySeat<u32>,
}

impl Clocks {
    pub(crate) fn after(plies: &[Ply], time: TimeControl, rules: &Rules) -> Option<Clocks> {
        time.game_clock?;
        let timers = Timers::new(time, rules);
        let end = timers.clone().after(plies);
        let last = |seat| end.allowance(seat, plies.len()).limit_ms();
        Some(Clocks {
            clock: time.to_string(),
            limits_ms: timers.through(plies).map(|(_, allowance)| allowance.limit_ms()).collect(),
            last_limits_ms: Seat::all(rules.players()).map(last).collect(),
        })
    }
}

/// The moves, as one list for each field. That JSON is a third of the size of a list of objects.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Moves {
    pub(crate) moves: Vec<Move>,
    /// Who played each move. It is left out if the seats take turns and player 1 begins.
    #[serde(skip_serializing_if = "take_turns")]
    seats: Vec<Seat>,
    ms: Vec<Option<f64>>,
    /// This list ends at the last move that has any info.
    info: Vec<String>,
}

fn take_turns(seats: &[Seat]) -> bool {
    seats.iter().copied().eq(Seat::all(2).cycle().take(seats.len()))
}

impl Moves {
    pub(crate) fn push(&mut self, ply: &Ply, has_info: bool) {
        if let Some(info) = ply.info.as_ref().filter(|_| has_info) {
            self.info.resize(self.moves.len(), String::new());
            self.info.push(info.get().into());
        }
        self.moves.push(ply.played.clone());
        self.seats.push(ply.seat);
        self.ms.push(ply.ms.map(|ms| (ms * 10.0).round() / 10.0));
    }

    pub(crate) fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.seats.truncate(plies);
        self.ms.truncate(plies);
        self.info.truncate(plies);
    }
}

impl GameData {
    pub(crate) fn of(record: &Record, mask: &Mask, budget: Budget) -> Result<GameData> {
        let game = record.replay().map_err(|why| {
            Error::input(format!("game {} is damaged: {why}", record.id))
                .remedy("restore it from a copy")
        })?;
        let mut moves = Moves::default();
        for ply in &record.moves {
            moves.push(ply, !mask.is_anonymous());
        }
        let analysis = budget.map(|budget| analysis::analyse(record, budget)).transpose()?;
        let marks = analysis.as_ref().map(|found| analysis::to_json(&game, found)["marks"].take());
        let words = |found: &Review| {
            let finding =
                analysis::finding(record, found, |s| mask.name(&record.players[s]).into());
            finding
                .into_iter()
                .chain([analysis::reach(record, &found.analysis)])
                .collect::<Vec<_>>()
                .join(" ")
        };
        // The evidence of a forfeit may quote the bot, and what the rules say is for everyone.
        let said = record.detail();
        let (score, evidence) =
            if record.result.forfeited().is_empty() { (&*said, "") } else { ("", &*said) };
        let detail = if mask.is_private() { evidence } else { "" };
        Ok(GameData {
            id: mask.id(&record.id),
            stage: record.stage,
            round: mask.round(record.stage, record.round),
            players: record.players.map(|name| mask.name(name).into()),
            rules: record.rules.clone(),
            start: record.start,
            title: record.origin().to_string(),
            time_ms: record.time_ms,
            clocks: Clocks::after(&record.moves, record.time(), &record.rules),
            opening: record.opening,
            moves,
            pictures: record.pictures.clone(),
            line: game.winning_line(),
            result: record.result.any_ending(),
            out: without_evidence(&record.out),
            score: printable_lines(score),
            times: times(evidence).filter(|_| record.out.is_empty()),
            detail: printable_lines(detail),
            logs: None,
            ruled: None,
            counts: None,
            marks: marks.unwrap_or_default(),
            analysis: analysis.as_ref().map(words).unwrap_or_default(),
            occasion: None,
            private: mask.is_private(),
        })
    }

    /// The same game as the author of the bot in `seat` may see it, with that bot's `log`.
    pub(crate) fn for_author(mut self, record: &Record, seat: Seat, log: Option<String>) -> Self {
        self.moves = Moves::default();
        for ply in &record.moves {
            self.moves.push(ply, ply.seat == seat);
        }
        // Where both have forfeited, the detail quotes the opponent too.
        let is_own = record.result.forfeited() == [seat];
        self.detail = if is_own { printable_lines(&record.result.detail) } else { String::new() };
        self.logs.insert(BySeat::blank(record.rules.players()))[seat] = log;
        self
    }
}

/// The evidence may quote a bot, so it is not for every visitor.
pub(crate) fn without_evidence(forfeits: &[Forfeit]) -> Vec<Forfeit> {
    forfeits.iter().map(|forfeit| Forfeit { detail: String::new(), ..*forfeit }).collect()
}

/// The figures in a timeout's detail. Only they are public, because the rest may quote the bot.
fn times(detail: &str) -> Option<[u64; 4]> {
    static SUM: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?m)^It was charged (\d+) ms: (\d+) ms computing[^.\n]*\.(?: It was not charged for (\d+) ms)?";
        Regex::new(pattern).expect("the pattern is valid")
    });
    /// The wording in older records.
    static LIST: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?m)^It was charged (\d+) ms: wall time (\d+) ms, CPU time (\d+) ms, waiting for a core (\d+) ms\.$";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let Some(sum) = SUM.captures(detail) else {
        return Some(LIST.captures(detail)?.extract().1.map(|figure| figure.parse().unwrap_or(0)));
    };
    let figure = |index| sum.get(index).and_then(|text| text.as_str().parse().ok()).unwrap_or(0u64);
    let [charged, cpu, waited] = [1, 2, 3].map(figure);
    Some([charged, charged.saturating_add(waited), cpu, waited])
}
