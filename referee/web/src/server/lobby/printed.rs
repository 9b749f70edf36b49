//! The last lines that each bot has printed, for the page to show while the bots play.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use arena::{Dialect, Flow, Player, Traced, Tracer};
use rules::any::{self, BySeat, Game, Line, Seat};
use rules::text::printable_lines;
use rules::{gomocup, protocol};

use super::lock;

const MOST_LINES: usize = 200;
const LINE_CHARS: usize = 300;

/// Clones add to the same lines.
#[derive(Clone)]
pub(super) struct Printed(Arc<Mutex<Lines>>);

struct Lines {
    last: BySeat<VecDeque<String>>,
    count: u64,
}

impl Printed {
    pub(super) fn starting_with(earlier: &BySeat<String>) -> Printed {
        let lines = Lines { last: BySeat::blank(earlier.0.len()), count: 0 };
        let printed = Printed(Arc::new(Mutex::new(lines)));
        for seat in earlier.seats() {
            earlier[seat].lines().for_each(|line| printed.push(seat, line));
        }
        printed
    }

    fn push(&self, seat: Seat, line: &str) {
        let Lines { last, count } = &mut *lock(&self.0);
        if last[seat].len() == MOST_LINES {
            last[seat].pop_front();
        }
        let cut = line.char_indices().nth(LINE_CHARS);
        last[seat]
            .push_back(cut.map_or_else(|| line.into(), |(end, _)| format!("{}…", &line[..end])));
        *count += 1;
    }

    /// How many lines there have been, including those that are no longer kept.
    pub(super) fn count(&self) -> u64 {
        lock(&self.0).count
    }

    pub(super) fn text(&self) -> BySeat<String> {
        // A copy, so that a bot whose clock is running does not wait while the text is made.
        let last = lock(&self.0).last.clone();
        last.map(|lines| lines.iter().map(|line| printable_lines(line) + "\n").collect())
    }

    /// A tracer that adds what the `players` print, but not their replies.
    pub(super) fn tracer(&self, players: BySeat<(&str, &Player)>, game: Game) -> Tracer {
        let (printed, names) = (self.clone(), players.map(|&(name, _)| name.to_owned()));
        let dialects = players.map(|(_, player)| match player {
            Player::Bot(launch) => launch.dialect,
            _ => Dialect::Native,
        });

        Tracer::new(move |Traced { name, flow, text, .. }| {
            let Some(seat) = names.seats().find(|&seat| names[seat] == name) else { return };
            if flow == Flow::Logged
                || (flow == Flow::Heard && !is_reply(text, dialects[seat], &game))
            {
                printed.push(seat, text);
            }
        })
    }
}

/// Whether a line has the form of a reply. That does not depend on the position in `game`.
fn is_reply(line: &str, dialect: Dialect, game: &Game) -> bool {
    let (is_ready, judged) = match dialect {
        Dialect::Gomocup => {
            (line.is_empty() || gomocup::is_ready(line), any::gomocup::judge(line, game))
        }
        Dialect::Native | Dialect::Once => (protocol::is_ready(line), game.judge(line)),
    };
    is_ready || !matches!(judged, Line::Stray)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_each_of_the_last_lines_is_kept() {
        let printed = Printed::starting_with(&BySeat::blank(2));
        (0..1000).for_each(|n| {
            printed.push(rules::Seat::Second.into(), &format!("{n}\x1b{}", "é".repeat(999)))
        });
        let [first, second] = printed.text().0.try_into().unwrap();
        assert_eq!((&*first, second.lines().count(), printed.count()), ("", MOST_LINES, 1000));
        assert!(second.starts_with(&format!("800\\u{{1b}}{}…\n801", "é".repeat(LINE_CHARS - 4))));
    }
}
