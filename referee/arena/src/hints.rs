//! Recognising the mistakes that beginners' bots make, and saying how to put each right.

use std::time::Duration;

use rules::Reason;
use rules::any::Line;
use rules::protocol::Refusal;
use rules::text::excerpt;

use crate::clock::Account;
use crate::detail::Case;
use crate::exchange::Heard;
use crate::fault::{Fault, Owed, Silence};
use crate::os::Exit;
use crate::{Clock, Dialect};

const THE_LOOP: &str = r#"A bot runs for the whole game, and answers each line as it comes:
  for line in sys.stdin:
      message = json.loads(line)
      if message["type"] == "start":
          print(json.dumps({"ready": True}), flush=True)
      elif message["type"] == "turn":
          print(json.dumps(message["legal"][0]), flush=True)
`referee new` writes this loop for you. For a program that reads one board, prints one move and
exits, put once: before its name."#;
const STILL_THINKING: &str = "It was still thinking. Look at the clock as you search, and answer \
    with the best move so far by 80% of \"time_ms\".";
const FLUSH: &str = "print(..., flush=True), fflush(stdout), System.out.flush() or (flush-output)";
const NO_MOVE: &str = "A function may have returned nothing (None or null) in place of a move. \
    Return a legal move on every path, even when all moves lose.";

/// How much of the end of a log is searched for the error that ended the bot.
const LAST_LINES: usize = 12;
const OUT_OF_RANGE: [&str; 5] = [
    "IndexError",
    "IndexOutOfBounds",
    "index out of bounds",
    "index is out of range",
    "index too large",
];
const END_OF_INPUT: [&str; 2] = ["EOFError", "NoSuchElementException"];

impl Case<'_> {
    /// The likely cause and its remedy.
    pub(crate) fn hint(&self, fault: &Fault) -> Option<String> {
        match fault {
            _ if self.dialect() == Dialect::Gomocup => None,
            Fault::Overdue { account, silence, .. } => self.of_lateness(account, silence),
            Fault::Gone(Some(Exit::OverMemory(_) | Exit::OverTasks(_))) => None,
            Fault::Gone(exit) => self.of_exit(exit.is_some_and(Exit::is_success)),
            Fault::Refused { line, refusal } => self.of_refusal(line, refusal),
            Fault::Stray(stray) => self.of_near_miss(&stray.line),
            _ => None,
        }
    }

    pub(crate) fn has_misspoken(&self, fault: &Fault) -> bool {
        matches!(fault, Fault::Overdue { .. })
            && self.of_strays().is_some_and(|hint| self.hint(fault) == Some(hint))
    }

    fn of_lateness(&self, account: &Account, silence: &Silence) -> Option<String> {
        if account.is_stalling {
            return None;
        }
        let has_late_answer = self.remains.late.lines().any(|line| self.is_answer(line));
        let is_starting = matches!(self.owed, Owed::Ready);
        // A runtime's start takes some CPU time, however idle the bot is afterwards.
        let start = if is_starting { Duration::from_millis(500) } else { Duration::ZERO };
        let was_busy = (account.computing + account.unread + account.debt) * account.cores
            > start + account.charged() / 2;
        if was_busy || matches!(silence, Silence::Late) {
            return Some(if is_starting {
                "It was still at work. Say ready sooner, or give a longer --startup.".into()
            } else {
                STILL_THINKING.into()
            });
        }
        let unfinished = if let Silence::Unfinished(text) = silence { Some(text) } else { None };
        if unfinished.is_some_and(|text| self.is_answer(text)) {
            return Some("End each answer with a newline.".into());
        }
        // With no reading of its CPU time, a slow bot looks like one that holds its answer back.
        if !is_starting && account.clock == Clock::Wall {
            return self.of_strays().or(Some(format!(
                "{STILL_THINKING}\nIf it is not slow, flush after each answer: {FLUSH}."
            )));
        }
        if has_late_answer {
            return Some(format!(
                "The answer came after its input was closed. Unless it sleeps, it did not flush its \
                 output, or it waited for more input than one line.\nFlush after each answer: \
                 {FLUSH}.\nRead one line at a time, and not with json.load(sys.stdin); or, for a \
                 program that makes one move and exits, put once: before its name."
            ));
        }
        if let Some(hint) = self.of_strays() {
            return Some(hint);
        }
        if self.remains.woke && !self.only_met_the_end() && is_starting {
            return Some(format!(
                "It did nothing until its input was closed, so it reads more than one line at a \
                 time, as json.load(sys.stdin) does, or does not flush its output.\n{THE_LOOP}"
            ));
        }
        is_starting
            .then(|| format!("The first message is \"start\", and needs an answer.\n{THE_LOOP}"))
    }

    fn of_exit(&self, is_clean: bool) -> Option<String> {
        let is_starting = matches!(self.owed, Owed::Ready);
        if self.last_words_have(&["is not JSON serializable"]) {
            return Some(
                "JSON takes only plain numbers: turn a numpy integer into one with int(...)."
                    .into(),
            );
        }
        // Before an error, what it printed was only debug output.
        if let Some(hint) = self.of_strays().filter(|_| is_clean) {
            return Some(hint);
        }
        let wanted_a_turn = ["KeyError: 'board'", "KeyError: 'legal'", "KeyError: 'moves'"];
        if self.dialect() == Dialect::Native && (is_clean || self.last_words_have(&wanted_a_turn)) {
            let lead = match (is_starting, is_clean) {
                (true, true) => {
                    "A starter must keep the line that calls `run`, and an agent for Kaggle needs kaggle: before its name. Code for a course's own skeleton needs its --harness.\n"
                }
                (true, false) => "The first message is \"start\", which has no board.\n",
                (false, _) => "",
            };
            return Some(format!("{lead}{THE_LOOP}"));
        }
        if is_starting {
            None
        } else if self.last_words_have(&[
            "non-iterable NoneType",
            "'NoneType' object is not subscriptable",
            "undefined is not iterable",
        ]) {
            Some(NO_MOVE.into())
        } else {
            self.last_words_have(&OUT_OF_RANGE).then(|| self.game.rules().remedy_for_range())
        }
    }

    /// What to do about a module that could not be imported, where the sandbox is not the cause.
    pub(crate) fn of_missing_module(&self) -> Option<String> {
        let named_after = |sign| {
            // Node.js prints its whole stack after the error.
            let mut lines = self.log.lines().rev().take(3 * LAST_LINES);
            let (name, _) = lines.find_map(|line| line.split_once(sign)?.1.split_once('\''))?;
            Some(excerpt(name))
        };
        if let Some(name) = named_after("No module named '") {
            let file = name.replace('.', "/") + ".py";
            return Some(match name.as_str() {
                "protocol" => "protocol.py is missing. It comes with the starter, and belongs beside the bot: `referee new` writes it.".into(),
                _ => format!(
                    "Python has no `{name}`. If it is the bot's own, {file} is missing from its files; \
                     if it is there, name the bot's whole folder and not one file. \
                     If it is a package, it is not installed: use `python3 -m pip install`, or the \
                     requirements.txt of the course's harness. A bot's own requirements are never installed."
                ),
            });
        }
        let name = named_after("Cannot find module '")?;
        Some(match name.starts_with(['.', '/']) {
            true => format!("{name} is missing from the bot's files."),
            false => format!("`{name}` is not installed: run `npm install` in the bot's folder."),
        })
    }

    fn of_refusal(&self, line: &str, refusal: &Refusal) -> Option<String> {
        if !refusal.echoed_ply && self.may_be_stale(line) {
            return Some(
                "If it printed two moves on its previous turn, this is the second of them: print \
                 one move a turn, or echo \"ply\" in each reply."
                    .into(),
            );
        }
        if refusal.reason == Reason::BadReply {
            let example = || format!("A move looks like {}.", self.example());
            return Some(if line.contains("null") { NO_MOVE.into() } else { example() });
        }
        let mut hint = "Any entry of the turn's \"legal\" list is a legal move.".to_owned();
        // Next to a cell that is taken there is nearly always one that is free, which proves nothing.
        if refusal.why.ends_with("is taken") || refusal.why.ends_with("is full") {
            return Some(
                hint + " If it does choose from those, `referee check` looks for a mistake in its coordinates.",
            );
        }
        for mistake in self.game.misreadings(line, self.opening).unwrap_or_default() {
            let remedy = mistake.remedy();
            hint += &format!("\nEvery move that it sent would be legal with {mistake}. {remedy}");
        }
        if refusal.why.contains("off the board") {
            hint += &format!("\n{}", self.game.rules().remedy_for_range());
        }
        Some(hint)
    }

    /// The explanation of the latest debug line that was meant as the answer.
    fn of_strays(&self) -> Option<String> {
        let on_standard_error = || {
            let is_there = self.log.lines().next_back().is_some_and(|line| self.is_answer(line));
            (is_there && self.remains.late.is_empty()).then(|| {
                "It printed an answer on standard error; answers go to standard output.".into()
            })
        };
        let near_miss = self.remains.strays.iter().find_map(|line| self.of_near_miss(line));
        near_miss.or_else(on_standard_error)
    }

    fn of_near_miss(&self, line: &str) -> Option<String> {
        let line = line.trim();
        if let Some(start) = line.find('{').filter(|&at| at > 0 && self.is_answer(&line[at..])) {
            return Some(format!(
                "`{0}` is stuck in front of the answer. If it is a prompt, as in input(\"{0}\"), \
                 remove it: the answer must be alone on its line.",
                excerpt(&line[..start])
            ));
        }
        let fields = serde_json::json!(self.game.legal().first());
        let mut keys = fields.as_object()?.keys().map(String::as_str).chain(["ready"]);
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(line).is_ok();
        if !is_json && line.starts_with('{') && keys.any(|key| line.contains(key)) {
            if line.contains('\'') || line.contains("True") {
                let numpy = if line.contains("np.") {
                    ", with int(...) around each numpy number"
                } else {
                    ""
                };
                return Some(format!(
                    "That is Python's syntax, and not JSON: use print(json.dumps(reply)){numpy}."
                ));
            }
            return Some(format!(
                "JSON has double quotes around its keys, as in {}. In JavaScript, use \
                 console.log(JSON.stringify(reply)).",
                self.example()
            ));
        }
        if matches!(self.owed, Owed::Ready) {
            return None;
        }
        if ["None", "null", "undefined"].contains(&line) {
            return Some(NO_MOVE.into());
        }
        // A move may be typed out under a key of the bot's own choosing.
        let wrapped = serde_json::from_str::<serde_json::Value>(line).unwrap_or_default();
        let meant =
            self.game.reply(&self.game.read_typed(wrapped["move"].as_str().unwrap_or(line)).ok()?);
        Some(format!("If `{}` is its move, print it as JSON: {meant}", excerpt(line)))
    }

    fn example(&self) -> String {
        match (self.owed, self.game.legal().first()) {
            (Owed::Move(_), Some(legal)) => self.game.reply(legal),
            _ => self.dialect().ready().into(),
        }
    }

    fn last_words_have(&self, signs: &[&str]) -> bool {
        let mut last_lines = self.log.lines().rev().take(LAST_LINES);
        last_lines.any(|line| signs.iter().any(|sign| line.contains(sign)))
    }

    /// Whether its last error is only that its input closed, which is no fault.
    pub(crate) fn only_met_the_end(&self) -> bool {
        self.remains.woke && self.last_words_have(&END_OF_INPUT)
    }

    fn is_answer(&self, line: &str) -> bool {
        match self.owed {
            Owed::Ready => matches!(self.dialect().hear_ready(line), Heard::Answer(())),
            Owed::Move(_) => {
                matches!(
                    self.dialect().hear_move(line, self.game),
                    Heard::Answer(_) | Heard::Fault(_)
                )
            }
        }
    }

    /// Whether `line` fits the bot's previous turn, and its true answer may have come after it.
    fn may_be_stale(&self, line: &str) -> bool {
        let previous = self.game.seats().iter().rposition(|&seat| seat == self.game.mover());
        let previous = previous.filter(|&plies| plies >= self.opening);
        let earlier = previous.and_then(|plies| self.game.rewound(plies).ok());
        earlier.is_some_and(|earlier| matches!(earlier.judge(line), Line::Move(_)))
            && (self.remains.was_cut_off || self.remains.late.lines().any(|l| self.is_answer(l)))
            && self.dialect() == Dialect::Native
    }
}
