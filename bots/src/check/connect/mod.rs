//! The checks for Connect-N.

mod diagram;
mod fill;
mod plan;
mod proof;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use rules::connect::{Board, Cell, Rules};
use rules::{Move, Origin};

pub use self::diagram::moves_to;
use self::fill::Phase;
use self::plan::{Decoy, Gap, Place, Plan, Shape};
use self::proof::{ADVISORY, BLOCKS, FALSE_LINES, OVERLINES, SEVERAL, WIN_FIRST, WINS};
pub(super) use self::proof::{any_move, pose};
use super::{LEGAL, Question, Topic};
use crate::tracker::{DIRECTIONS, Tracker};

const PHASES: [Phase; 4] = [Phase::Early, Phase::Middle, Phase::Early, Phase::Late];
/// How often a question is attempted, at most and by the size of its board, and how many attempts compete to be the fullest.
const ATTEMPTS: usize = 120;
const CELLS_ATTEMPTED: usize = 20_000;
const RIVALS: usize = 6;
/// How many questions each advisory topic gets, and how many games are searched for them.
const PER_ADVISORY: usize = 5;
const GAMES_SEARCHED: usize = 300;
/// The search also ends when the positions that it has judged have this many cells in all.
const CELLS_SEARCHED: usize = 200_000;

pub(super) fn questions<R: Rng>(boards: &[Rules], rng: &mut R) -> Vec<Question> {
    let mut generator = Generator { boards, rng, questions: Vec::new(), asked: 0 };
    generator.add(any_move(&Board::new(boards[0]), Vec::new()));
    for phase in [Phase::Empty, Phase::Early, Phase::Middle, Phase::Late, Phase::Last] {
        for _ in 0..if phase == Phase::Late { 4 } else { 2 } {
            generator.ask(LEGAL, Some(phase), |rules, _, _| Some(Plan::new(rules)));
        }
    }
    for (topics, is_own) in [(WINS, true), (BLOCKS, false)] {
        for (topic, direction) in topics.into_iter().zip(DIRECTIONS) {
            let gaps = [Gap::First, Gap::Inside, Gap::Last];
            let shapes = Place::CORNERS.into_iter().flat_map(|place| gaps.map(|gap| (place, gap)));
            for (place, gap) in
                shapes.chain([(Place::Anywhere, Gap::Joint), (Place::Anywhere, Gap::Inside)])
            {
                generator.ask(topic, None, |rules, mover, rng| {
                    let side = if is_own { mover } else { mover ^ 1 };
                    let gap = if gap == Gap::Joint && rules.is_exact() { Gap::Inside } else { gap };
                    Plan::new(rules).line(side, Shape { direction, place, gap }, rng)
                });
            }
            // So that no board goes with one place in every topic.
            generator.asked += 1;
        }
    }
    for _ in 0..12 {
        generator.ask(WIN_FIRST, None, |rules, mover, rng| {
            let plan = Plan::new(rules).line(mover, Shape::any(rng), rng)?;
            plan.line(mover ^ 1, Shape::any(rng), rng)
        });
    }
    for direction in DIRECTIONS {
        generator.ask(SEVERAL, None, |rules, mover, rng| {
            let shape = Shape { direction, place: Place::Anywhere, gap: Gap::BothEnds };
            Plan::new(rules).line(mover ^ 1, shape, rng)
        });
        generator.ask(SEVERAL, None, |rules, mover, rng| {
            let plan = Plan::new(rules).line(mover ^ 1, Shape::any(rng), rng)?;
            plan.line(mover ^ 1, Shape::any(rng), rng)
        });
    }
    for decoy in [[Decoy::SameRow; 3], [Decoy::NextRow; 3], [Decoy::InTheAir; 3]].concat() {
        generator.ask(FALSE_LINES, None, |rules, mover, rng| {
            Plan::new(rules).decoy(mover, decoy, rng)?.line(mover ^ 1, Shape::any(rng), rng)
        });
    }
    if boards.iter().any(|rules| rules.is_exact()) {
        generator.add_overlines();
    }
    generator.add_crowded();
    generator.add_advisory();
    generator.questions
}

struct Generator<'a, R> {
    boards: &'a [Rules],
    rng: &'a mut R,
    questions: Vec<Question>,
    /// Chooses the board, seat and phase, so that each topic meets all of them.
    asked: usize,
}

impl<R: Rng> Generator<'_, R> {
    /// Adds a position that follows a plan for the side to move, if the board has one.
    fn ask(
        &mut self,
        topic: Topic,
        phase: Option<Phase>,
        plan: impl Fn(Rules, usize, &mut R) -> Option<Plan>,
    ) {
        let number = self.asked;
        self.asked += 1;
        let rules = self.boards[number % self.boards.len()];
        // Each board gets both seats, also where the number of boards is even.
        let mover = (number % self.boards.len() + number / self.boards.len()) % 2;
        let phase = phase.unwrap_or(PHASES[number / 2 % PHASES.len()]);
        // With a short line, a board of any size soon has threats all over it.
        let phase = if rules.connect() <= 3 && rules.cells() > 36 && phase > Phase::Early {
            Phase::Early
        } else {
            phase
        };
        let empty = Tracker::new(&Board::new(rules));
        let attempts = (0..(CELLS_ATTEMPTED / rules.cells()).clamp(4, ATTEMPTS)).filter_map(|_| {
            let cells =
                plan(rules, mover, self.rng)?.reach(empty.clone(), mover, phase, self.rng)?;
            let (board, moves) = replayed(rules, &cells);
            let question = match topic {
                LEGAL => any_move(&board, moves),
                _ => pose(&board, moves),
            };
            let can_be_failed = topic == LEGAL || question.accepted.len() < board.legal().len();
            let is_on_topic =
                question.topic == topic || (topic == FALSE_LINES && question.topic != OVERLINES);
            (can_be_failed && is_on_topic).then_some(Question { topic, ..question })
        });
        let rivals = if phase >= Phase::Late && rules.cells() <= 1024 { RIVALS } else { 1 };
        if let Some(question) = attempts.take(rivals).max_by_key(|question| question.moves.len()) {
            self.add(question);
        }
    }

    fn add(&mut self, question: Question) {
        let is_same =
            |other: &Question| other.origin == question.origin && other.moves == question.moves;
        if !self.questions.iter().any(is_same) {
            self.questions.push(question);
        }
    }

    /// Sets a line that would be too long beside, or across, one that is about to win.
    fn add_overlines(&mut self) {
        // Whose line wins and whose would be too long, as 0 for the mover, and whether they cross.
        let beside = [(1, 0, false), (1, 0, false), (0, 0, false), (1, 1, false)];
        let kinds = beside.into_iter().chain([(0, 0, true), (1, 1, true)]);
        for (winning, too_long, crosses) in kinds.flat_map(|kind| [kind; 5]) {
            self.ask(OVERLINES, None, |rules, mover, rng| {
                let plan = Plan::new(rules).line(mover ^ winning, Shape::any(rng), rng)?;
                plan.overline(mover ^ too_long, crosses, rng)
            });
        }
    }

    /// Where a line is too short for a threat to stand alone, takes positions from random play.
    fn add_crowded(&mut self) {
        for &rules in self.boards.iter().filter(|rules| rules.connect() == 2) {
            for plies in [2, 3].repeat(6) {
                let moves =
                    Origin::from(rules::Rules::Connect(rules)).opening(plies, self.rng.random());
                let (board, moves) =
                    replayed(rules, &moves.into_iter().filter_map(Move::cell).collect::<Vec<_>>());
                let question = pose(&board, moves);
                if question.topic.is_required && question.accepted.len() < board.legal().len() {
                    self.add(question);
                }
            }
        }
    }

    /// Finds the advisory positions in games between two careless players.
    fn add_advisory(&mut self) {
        let (mut found, mut searched) = (ADVISORY.map(|_| Vec::new()), 0);
        for &rules in self.boards.iter().cycle().take(GAMES_SEARCHED) {
            let is_wanted = |found: &[Vec<Question>; 4], index: usize| {
                found[index].len() < PER_ADVISORY && (index > 0 || rules.gravity())
            };
            if !proof::is_searchable(rules) || !(0..4).any(|index| is_wanted(&found, index)) {
                continue;
            }
            let mut tracker = Tracker::new(&Board::new(rules));
            let (mut cells, mut seen) = (Vec::new(), Vec::new());
            while let Some(cell) =
                careless_move(&tracker, self.rng).filter(|_| searched < CELLS_SEARCHED)
            {
                searched += rules.cells();
                cells.push(tracker.cell(cell));
                tracker.play(cell);
                let (board, moves) = replayed(rules, &cells);
                let question = pose(&board, moves);
                let Some(index) = ADVISORY.iter().position(|topic| *topic == question.topic) else {
                    continue;
                };
                let is_telling = index == 0 || 2 * question.accepted.len() <= board.legal().len();
                if is_telling && is_wanted(&found, index) && !seen.contains(&index) {
                    seen.push(index);
                    found[index].push(question);
                }
            }
        }
        found.into_iter().flatten().for_each(|question| self.add(question));
    }
}

/// A block if one is needed, else a fair move; `None` when the game is about to end.
fn careless_move(tracker: &Tracker, rng: &mut impl Rng) -> Option<usize> {
    let legal = tracker.legal();
    if legal.len() < 2 || legal.iter().any(|&cell| tracker.wins_at(cell, tracker.mover)) {
        return None;
    }
    let block = legal.iter().copied().find(|&cell| tracker.wins_at(cell, tracker.mover ^ 1));
    let looked_at = rng.random_range(1..=legal.len().div_ceil(5));
    block.or_else(|| legal.sample(rng, looked_at).copied().max_by_key(|&c| tracker.promise(c)))
}

fn replayed(rules: Rules, cells: &[Cell]) -> (Board, Vec<Move>) {
    let moves: Vec<_> = cells.iter().copied().map(Move::Stone).collect();
    let game = rules::Game::after(rules::Rules::Connect(rules), moves.iter().copied());
    let board =
        game.ok().and_then(|game| game.position().connect().cloned()).expect("the moves are legal");
    (board, moves)
}
