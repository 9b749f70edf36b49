//! Testing a rules program by itself, with games of random moves.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bots::check::LEGAL;
use common::{Error, Reporter, Result};
use rules::any::program::{NoAnswer, Program, quoted};
use rules::any::{Failure, Game, Origin, Rules};
use rules::{BySeat, derive_seed};
use serde::Serialize;
use serde_json::Value;

const GAMES: usize = 200;
/// No further game is started once the requests and answers that are kept reach this size.
const MOST_BYTES: usize = 16 << 20;
/// Nor after this time, if `LEAST_GAMES` have been played.
const ENOUGH_TIME: Duration = Duration::from_secs(20);
const LEAST_GAMES: usize = 3;
/// A bot ignores a request that it does not know, so it looks like rules that never answer.
const MAY_BE_A_BOT: &str =
    "If that program is a bot, leave out the --game before it: --game names the game's rules.";

#[derive(Default, Serialize)]
pub struct RulesReport {
    pub passed: bool,
    pub game: String,
    /// The random games that were finished.
    pub games: usize,
    pub wins: BySeat<usize>,
    pub draws: usize,
    /// The moves of the shortest, the median and the longest game.
    pub moves: [usize; 3],
    /// How often a seat moved twice in a row.
    pub extra_turns: usize,
    pub has_pictures: bool,
    /// How many requests were sent again, to a new process and in another order.
    pub repeated: usize,
    /// The median time of an answer.
    pub answer_ms: f64,
    /// In how many positions the check asks a bot for a win in one move.
    pub win_positions: usize,
    /// The first thing that went wrong, with its evidence.
    pub fault: Option<String>,
}

struct Exchange {
    request: String,
    answer: String,
    time: Duration,
}

/// A program, with all that it has been asked.
struct Recorder {
    program: Arc<dyn Program>,
    exchanges: Mutex<Vec<Exchange>>,
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.program.fmt(f)
    }
}

impl Recorder {
    fn take(&self) -> Vec<Exchange> {
        std::mem::take(&mut self.exchanges.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Program for Recorder {
    fn ask(&self, request: &str, on_delay: &mut dyn FnMut()) -> Result<String, NoAnswer> {
        let began = Instant::now();
        let answer = self.program.ask(request, on_delay)?;
        let exchange =
            Exchange { request: request.into(), answer: answer.clone(), time: began.elapsed() };
        self.exchanges.lock().unwrap_or_else(PoisonError::into_inner).push(exchange);
        Ok(answer)
    }
}

/// Tests the program of `rules`. Its faults are in the report, and are no error.
pub fn check_rules(rules: &Rules, seed: u64, reporter: &dyn Reporter) -> Result<RulesReport> {
    let program = rules.program().ok_or_else(|| {
        Error::input("there is no bot to check")
            .remedy("name a bot; or, to test a rules program by itself, give --game PATH")
    })?;
    let mut report = RulesReport { game: rules.to_string(), ..RulesReport::default() };
    let tested = report.play(rules, program, seed, reporter).and_then(|exchanges| {
        report.repeat(&**program, &exchanges)?;
        let questions = bots::any::check::questions(std::slice::from_ref(rules), seed)?;
        report.win_positions = questions.iter().filter(|question| question.topic != LEGAL).count();
        Ok(())
    });
    match tested {
        Err(Failure::Interrupted) => Err(Error::interrupted()),
        tested => Ok(RulesReport {
            passed: tested.is_ok(),
            fault: tested.err().map(|f| f.to_string()),
            ..report
        }),
    }
}

impl RulesReport {
    fn play(
        &mut self,
        rules: &Rules,
        program: &Arc<dyn Program>,
        seed: u64,
        reporter: &dyn Reporter,
    ) -> Result<Vec<Exchange>, Failure> {
        let recorder =
            Arc::new(Recorder { program: Arc::clone(program), exchanges: Mutex::default() });
        let origin = Origin::from(rules.clone().with_program(Some(recorder.clone())));
        let (mut exchanges, mut lengths, mut bytes) = (Vec::new(), Vec::new(), 0);
        let (began, progress) = (Instant::now(), reporter.progress("Playing", "games", 0..GAMES));
        while self.games < GAMES
            && bytes < MOST_BYTES
            && (self.games < LEAST_GAMES || began.elapsed() < ENOUGH_TIME)
        {
            let seed = derive_seed(seed, &["rules", &self.games.to_string()]);
            let game = origin.clone().seeded(seed).random_game(seed).map_err(|why| match why {
                Failure::Broken(text) if self.games == 0 && recorder.take().is_empty() => {
                    Failure::Broken(format!("{text}\n{MAY_BE_A_BOT}"))
                }
                other => other,
            })?;
            self.count(&game);
            lengths.push(game.moves().len());
            lengths.sort_unstable();
            self.moves = [0, lengths.len() / 2, lengths.len() - 1].map(|index| lengths[index]);
            let new = recorder.take();
            bytes += new.iter().map(|one| one.request.len() + one.answer.len()).sum::<usize>();
            exchanges.extend(new);
            progress.advance();
        }
        let mut times: Vec<_> = exchanges.iter().map(|exchange| exchange.time).collect();
        times.sort_unstable();
        self.answer_ms = times[times.len() / 2].as_micros() as f64 / 1000.0;
        Ok(exchanges)
    }

    fn count(&mut self, game: &Game) {
        self.games += 1;
        match game.verdict().and_then(|verdict| verdict.ending().winner) {
            Some(seat) => self.wins[seat] += 1,
            None => self.draws += 1,
        }
        self.extra_turns += game.seats().windows(2).filter(|pair| pair[0] == pair[1]).count();
        self.has_pictures |= !game.pictures().is_empty();
    }

    /// Each thread has a process of its own, so a new thread finds out whether an answer depends on
    /// the process, as the order of a Python set does, or on earlier requests.
    fn repeat(&mut self, program: &dyn Program, exchanges: &[Exchange]) -> Result<(), Failure> {
        let json = |line: &str| serde_json::from_str::<Value>(line).ok();
        let repeat_one = |Exchange { request, answer, .. }: &Exchange| {
            let again = match program.ask(request, &mut || {}) {
                Ok(again)
                    if again == *answer
                        || json(&again).is_some_and(|a| Some(a) == json(answer)) =>
                {
                    self.repeated += 1;
                    return Ok(());
                }
                Err(NoAnswer::Interrupted) => return Err(Failure::Interrupted),
                Err(NoAnswer::Failed(how)) => format!("The second time, it {how}"),
                Ok(again) => format!("The second answer was:\n{}", quoted(&again)),
            };
            Err(Failure::Broken(format!(
                "the rules program answers one request in two ways\nThe request was:\n{}\n\
                 The first answer was:\n{}\n{again}\n\
                 Keep all that changes in `state`, draw random numbers only from `seed`, and list \
                 the moves in a fixed order.",
                quoted(request),
                quoted(answer)
            )))
        };
        let repeat_all = || exchanges.iter().rev().try_for_each(repeat_one);
        std::thread::scope(|scope| scope.spawn(repeat_all).join().expect("it does not panic"))
    }
}
