//! Which cases a bot is given, and which checks they count toward.

use std::time::Duration;

use arena::any::Limits;
use bots::any::check::{self, Question};
use bots::check::LEGAL;
use common::input::folded;
use common::{Error, Result, did_you_mean, text};
use rules::Reason;
use rules::any::{Game, Rules};
use settings::{CheckOptions, LimitOptions, read_moves, time_flag};

use super::positions;

const PROTOCOL: &str = "protocol";
/// The flags that need no value to be true.
const SWITCHES: [&str; 2] = ["--gravity", "--exact"];
const TIME: &str = "time";
/// The limits that are tried unless one is given.
const SHORT_TIMES_MS: [u32; 3] = [1000, 500, 300];
/// How many moves a bot makes in each of the games that test its protocol.
const GAME_MOVES: usize = 5;

/// One named check, such as `legal-moves`. A bot passes it by passing all of its cases.
pub(super) struct CheckKind {
    pub(super) name: String,
    pub(super) skill: &'static str,
    pub(super) is_required: bool,
}

/// One launch of the bot.
pub(super) struct Case {
    /// The index of its check.
    pub(super) check: usize,
    pub(super) question: Question,
    pub(super) limits: Limits,
    /// How many plies are played from the position. Past one, the opponent plays at random.
    pub(super) plies: usize,
    /// The flags that repeat it.
    flags: Vec<String>,
}

/// All the checks that a bot is given, and their cases.
pub struct CheckSuite {
    pub(super) checks: Vec<CheckKind>,
    pub(super) cases: Vec<Case>,
    /// The options that the suite was made from.
    pub(crate) options: CheckOptions,
}

impl CheckSuite {
    fn empty(options: &CheckOptions) -> CheckSuite {
        CheckSuite { checks: Vec::new(), cases: Vec::new(), options: options.clone() }
    }

    pub fn new(options: &CheckOptions) -> Result<CheckSuite> {
        let CheckOptions { game, limits, seed, .. } = options;
        if game.has_start() {
            let cause = "a whole check has positions of its own, so --fen has no meaning in it";
            return Err(Error::input(cause)
                .remedy("leave it out, or add the position to a file for --positions"));
        }
        let drawn =
            options.positions.as_ref().map(|path| positions::read(path, game)).transpose()?;
        let games = game.games_to_check()?;
        let mut suite = CheckSuite::empty(options);
        let shared_flags =
            [options.game_flags(game.clone()), Vec::from_iter(limits.time_flag())].concat();
        let only = |name: &str| [shared_flags.clone(), vec![format!("--only={name}")]].concat();

        let check = suite.check(PROTOCOL, "says ready, and answers move after move", true);
        let mut start = Game::new(games[0].clone())?;
        while suite.cases.len() < 2 && !start.is_over() {
            let (question, limits) = (Question::any_move(&start), limits.limits(&games[0]));
            let plies = 2 * GAME_MOVES - 1;
            suite.cases.push(Case { check, question, limits, plies, flags: only(PROTOCOL) });
            start = start.after_legal(&start.legal()[0])?;
        }
        suite.check(LEGAL.name, LEGAL.skill, true);
        let check = suite.check(TIME, "answers in time", true);

        let questions = check::questions(&games, *seed)?;
        let quiet = questions.iter().filter(|question| question.topic == LEGAL).step_by(2);
        for (question, short) in quiet.zip(SHORT_TIMES_MS) {
            let usual = limits.limits(question.game.rules());
            let time = match limits.has_time() {
                true => usual.time.nearly_spent(short),
                false => usual.time.with_move_time(Some(short.min(usual.time.time_ms))),
            };
            suite.add(check, question.clone(), Limits { time, ..usual });
        }
        questions.into_iter().for_each(|question| suite.add_on_topic(question, limits));

        for (name, question, place) in drawn.into_iter().flatten() {
            if suite.checks.iter().any(|check| folded(&check.name) == folded(&name)) {
                return Err(Error::input(format!("there is already a check called `{name}`"))
                    .at(place)
                    .remedy("give the position another name"));
            }
            let check = suite.check(&name, "plays an accepted move", true);
            let file =
                options.positions.iter().map(|path| format!("--positions={}", path.display()));
            let flags = file.chain(only(&name)).collect();
            let limits = limits.limits(question.game.rules());
            suite.cases.push(Case { check, question, limits, plies: 1, flags });
        }
        Ok(suite)
    }

    /// A suite of the one position that `moves` reach.
    pub fn of_position(options: &CheckOptions, moves: &str) -> Result<CheckSuite> {
        let game = read_moves(options.game.origin()?, moves)?;
        let mut suite = CheckSuite::empty(options);
        suite.check(LEGAL.name, LEGAL.skill, true);
        suite.add_on_topic(Question::of(&game)?, &options.limits);
        if suite.checks.last().is_some_and(|check| check.is_required) {
            suite.checks.drain(..suite.checks.len() - 1);
            suite.cases[0].check = 0;
        }
        Ok(suite)
    }

    /// This suite with only one of its checks.
    pub fn only(mut self, name: &str) -> Result<CheckSuite> {
        let names = || self.checks.iter().map(|check| check.name.as_str());
        let index = names().position(|known| folded(known) == folded(name)).ok_or_else(|| {
            let all = format!("the checks are: {}", names().collect::<Vec<_>>().join(", "));
            Error::input(format!("there is no check `{name}`"))
                .remedy(did_you_mean(name, names()).unwrap_or(all))
        })?;
        self.checks = vec![self.checks.swap_remove(index)];
        self.cases.retain(|case| case.check == index);
        self.cases.iter_mut().for_each(|case| case.check = 0);
        Ok(self)
    }

    pub fn case_count(&self) -> usize {
        self.cases.len()
    }

    /// How long a bot takes if it spends its `time_ms` on every move.
    pub fn longest(&self) -> Duration {
        let time = |Case { question, limits, plies, .. }: &Case| {
            limits.time.spent_on(question.game.rules(), plies.div_ceil(2) as u32, 1.0)
        };
        self.cases.iter().map(time).sum()
    }

    pub fn games(&self) -> impl Iterator<Item = &Rules> {
        self.cases.iter().map(|case| case.question.game.rules())
    }

    /// A forfeit fails the check that its case belongs to, and also the check that this returns.
    pub(super) fn check_for(&self, reason: Reason) -> Option<usize> {
        let name = match reason {
            Reason::Timeout => TIME,
            Reason::IllegalMove => LEGAL.name,
            _ => PROTOCOL,
        };
        let named = |name| self.checks.iter().position(|check| check.name == name);
        named(name).or_else(|| named(LEGAL.name))
    }

    /// The command that gives `bot` one case again. It never shows the seed.
    pub(super) fn command(&self, case: &Case, bot: &str) -> String {
        let word = |flag: &String| match flag.split_once('=') {
            Some((key, "true")) if SWITCHES.contains(&key) => key.into(),
            Some((key, value)) if value != "false" && !value.starts_with('-') => {
                format!("{key} {}", text::quoted(value))
            }
            _ => text::quoted(flag),
        };
        let flags: Vec<_> = self.options.flags().iter().chain(&case.flags).map(word).collect();
        format!("referee check {} {}", text::quoted(bot), flags.join(" "))
    }

    /// The index of the check called `name`, which is added if it is new.
    fn check(&mut self, name: &str, skill: &'static str, is_required: bool) -> usize {
        self.checks.iter().position(|check| check.name == name).unwrap_or_else(|| {
            self.checks.push(CheckKind { name: name.into(), skill, is_required });
            self.checks.len() - 1
        })
    }

    fn add_on_topic(&mut self, question: Question, limits: &LimitOptions) {
        let (topic, limits) = (question.topic, limits.limits(question.game.rules()));
        let check = self.check(topic.name, topic.skill, topic.is_required);
        self.add(check, question, limits);
    }

    fn add(&mut self, check: usize, mut question: Question, limits: Limits) {
        let mut flags =
            self.options.game_flags(self.options.game.narrowed_to(question.game.origin()));
        let usual = LimitOptions::default().limits(question.game.rules()).time;
        flags.extend(Some(time_flag(limits.time)).filter(|flag| *flag != time_flag(usual)));
        flags.push(format!("--moves={}", question.game.listed(question.game.moves())));
        question.traits.push(("time", format!("with {}", limits.time)));
        self.cases.push(Case { check, question, limits, plies: 1, flags });
    }
}
