//! Fitting the weights to games, by gradient descent.
//!
//! The value learns a blend of the search's score and the game's result, and the ranks learn the
//! move that the search chose.

use std::array::from_fn;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rules::connect::{Board, Cell};

use super::super::Engine;
use super::super::network::{FEATURES, POOLING, Row, SCORE_UNIT, Weights, add, dot, rows, seen_by};
use super::super::search::Search;
use super::super::shapes::{IDLE, Pair, Shape};
use super::games::{Game, rules};
use crate::reference::{Allowance, DECISIVE};

const BATCH: usize = 256;
const FIRST_RATE: f32 = 0.004;
/// How much of a value's target is the game's result.
const RESULT_SHARE: f32 = 0.25;
/// How much more an error in the value counts than one in the ranks.
const VALUE_WEIGHT: f32 = 4.0;
const ZERO: Row = [0.0; FEATURES];

/// A position to learn from.
struct Lesson {
    mover: usize,
    /// The pairs of each active cell. The moves that the search had to choose from come first.
    cells: Vec<[Pair; 4]>,
    choices: usize,
    /// The place of the search's move, unless every move lost.
    best: Option<usize>,
    /// The mover's expected points.
    points: f32,
}

/// Positions, and the shapes that their pairs stand for.
pub(super) struct Lessons {
    lessons: Vec<Lesson>,
    pairs: Vec<[Shape; 2]>,
}

/// The mean cross-entropy of the values and of the ranks.
#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    pub(super) value: f32,
    pub(super) ranks: f32,
}

pub(super) fn random_weights(rng: &mut impl Rng) -> Weights {
    let size = |row| if row < rows::HIDDEN { 0.05 } else { 0.2 };
    Weights(
        (0..rows::ALL).map(|row| from_fn(|_| rng.random_range(-1.0..1.0) * size(row))).collect(),
    )
}

fn sigmoid(number: f32) -> f32 {
    1.0 / (1.0 + (-number).exp())
}

impl Lesson {
    /// The position of `search`, in which `played` had this score. A forced move teaches nothing.
    fn of(search: &mut Search<'_>, played: usize, score: i32, game: &Game) -> Option<Lesson> {
        if search.forced(0).is_some() {
            return None;
        }
        search.list_moves();
        let mut cells: Vec<_> = search.moves.drain(..).map(|next| next.cell()).collect();
        let (choices, best) = (cells.len(), cells.iter().position(|&cell| cell == played));
        if search.is_pressed() {
            let rest: Vec<_> =
                search.stones.active().filter(|cell| !cells.contains(cell)).collect();
            cells.extend(rest);
        }
        let mover = search.stones.mover;
        let result = (1 + game.result * [1, -1][mover]) as f32 / 2.0;
        let expected = sigmoid(score as f32 / SCORE_UNIT);
        Some(Lesson {
            mover,
            cells: cells.iter().map(|&cell| search.stones.pairs(cell)).collect(),
            choices,
            best: best.filter(|_| score > -DECISIVE),
            points: expected + RESULT_SHARE * (result - expected),
        })
    }
}

impl Lessons {
    pub(super) fn new(games: &[Game]) -> Lessons {
        let mut all = Lessons { lessons: Vec::new(), pairs: vec![Default::default()] };
        for connect in 4..=6 {
            // The shapes are the same on every size of board, and no weight is used.
            let mut engine = Engine::with(rules(connect, connect), Weights(Vec::new()));
            let first = all.lessons.len();
            for game in games.iter().filter(|game| game.connect == connect) {
                let start = Board::new(rules(game.side, connect));
                let mut search = engine.search(&start, Allowance::by_nodes(0));
                for &(row, col, score) in &game.moves {
                    let played = search.stones.index(Cell { row, col });
                    let lesson =
                        score.and_then(|score| Lesson::of(&mut search, played, score, game));
                    all.lessons.extend(lesson);
                    search.stones.play(played);
                }
            }
            // Each engine numbers its pairs from 1.
            let cells = all.lessons[first..].iter_mut().flat_map(|lesson| &mut lesson.cells);
            for pair in cells.flatten().filter(|pair| **pair != IDLE) {
                *pair += all.pairs.len() as Pair - 1;
            }
            all.pairs.extend(&engine.shapes.pairs[1..]);
        }
        all
    }

    pub(super) fn len(&self) -> usize {
        self.lessons.len()
    }

    /// Goes through the lessons `epochs` times with Adam's steps, and returns the last one's loss.
    pub(super) fn fit(&mut self, weights: &mut Weights, epochs: usize, rng: &mut impl Rng) -> Loss {
        let steps = epochs * self.lessons.len().div_ceil(BATCH);
        let (mut means, mut squares) = (vec![ZERO; rows::ALL], vec![ZERO; rows::ALL]);
        let (mut step, mut loss) = (0, Loss::default());
        for _ in 0..epochs {
            self.lessons.shuffle(rng);
            loss = Loss::default();
            for batch in self.lessons.chunks(BATCH) {
                let slopes = slopes(weights, &self.pairs, batch, &mut loss);
                step += 1;
                let warmth = (step as f32 / 100.0).min(1.0);
                let rate = FIRST_RATE * warmth * (1.0 - step as f32 / steps as f32);
                let bias = 1.0 - 0.99f32.powi(step);
                for (row, at) in
                    (0..rows::ALL).flat_map(|row| (0..FEATURES).map(move |at| (row, at)))
                {
                    let (mean, square) = (&mut means[row][at], &mut squares[row][at]);
                    *mean += 0.1 * (slopes[row][at] - *mean);
                    *square += 0.01 * (slopes[row][at].powi(2) - *square);
                    let weight = &mut weights.0[row][at];
                    *weight -= rate * (*mean / ((*square / bias).sqrt() + 1e-3) + 0.01 * *weight);
                }
            }
        }
        let count = self.lessons.len() as f32;
        Loss { value: loss.value / count, ranks: loss.ranks / count }
    }
}

/// How the batch's loss changes with each weight. That loss is also added to `loss`.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn slopes(weights: &Weights, pairs: &[[Shape; 2]], batch: &[Lesson], loss: &mut Loss) -> Vec<Row> {
    let mut vectors: Vec<_> = pairs.iter().map(|&shapes| weights.vector(shapes)).collect();
    vectors[usize::from(IDLE)] = ZERO;
    let (mut slopes, mut vector_slopes) = (vec![ZERO; rows::ALL], vec![ZERO; pairs.len()]);
    let (mut features, mut shares) = (Vec::new(), Vec::new());
    for lesson in batch {
        let mut sum = ZERO;
        features.clear();
        for cell in &lesson.cells {
            let [a, b, c, d] = cell.map(|pair| &vectors[usize::from(pair)]);
            let cell: Row = from_fn(|at| (a[at] + b[at] + c[at] + d[at]).max(0.0));
            add(&mut sum, &cell, POOLING);
            features.push(cell);
        }
        let input = seen_by(lesson.mover, sum);
        let hidden = weights.layer(rows::HIDDEN, &input).map(|number| number.max(0.0));
        let taste = seen_by(lesson.mover, weights.layer(rows::TASTE, &hidden));

        let points = sigmoid(dot(&hidden, &weights.0[rows::VALUE])).clamp(1e-6, 1.0 - 1e-6);
        loss.value -= lesson.points * points.ln() + (1.0 - lesson.points) * (1.0 - points).ln();
        let value_slope = VALUE_WEIGHT * (points - lesson.points);
        // Each move's probability, less 1 for the best, is the slope of its rank.
        shares.clear();
        if let Some(best) = lesson.best {
            shares.extend(features[..lesson.choices].iter().map(|cell| dot(cell, &taste)));
            let top = shares.iter().copied().fold(f32::MIN, f32::max);
            shares.iter_mut().for_each(|rank| *rank = (*rank - top).max(-30.0).exp());
            let total: f32 = shares.iter().sum();
            shares.iter_mut().for_each(|share| *share /= total);
            loss.ranks -= shares[best].ln();
            shares[best] -= 1.0;
        }
        shares.resize(features.len(), 0.0);

        let mut taste_slope = ZERO;
        features.iter().zip(&shares).for_each(|(cell, &share)| add(&mut taste_slope, cell, share));
        let taste_slope = seen_by(lesson.mover, taste_slope);
        let mut hidden_slope = back(weights, &mut slopes, rows::TASTE, &hidden, &taste_slope);
        add(&mut hidden_slope, &weights.0[rows::VALUE], value_slope);
        add(&mut slopes[rows::VALUE], &hidden, value_slope);
        let hidden_slope = where_positive(&hidden, hidden_slope);
        let input_slope = back(weights, &mut slopes, rows::HIDDEN, &input, &hidden_slope);
        let sum_slope = seen_by(lesson.mover, input_slope).map(|slope| slope * POOLING);
        for ((pairs, cell), &share) in lesson.cells.iter().zip(&features).zip(&shares) {
            let slope = where_positive(cell, from_fn(|at| sum_slope[at] + share * taste[at]));
            pairs.iter().for_each(|&pair| add(&mut vector_slopes[usize::from(pair)], &slope, 1.0));
        }
    }
    for (shapes, slope) in pairs.iter().zip(vector_slopes).skip(usize::from(IDLE) + 1) {
        for (side, shape) in shapes.iter().enumerate() {
            for input in shape.inputs() {
                add(&mut slopes[rows::SHAPES + input], &seen_by(side, slope), 1.0);
            }
        }
    }
    slopes
}

/// Adds to the slopes of the layer whose rows begin at `first`, and returns those of its input.
#[inline(always)]
fn back(weights: &Weights, slopes: &mut [Row], first: usize, input: &Row, slope: &Row) -> Row {
    add(&mut slopes[first + FEATURES], slope, 1.0);
    from_fn(|at| {
        add(&mut slopes[first + at], slope, input[at]);
        dot(&weights.0[first + at], slope)
    })
}

/// A number that was cut off at 0 passes no slope back.
#[inline(always)]
fn where_positive(numbers: &Row, slopes: Row) -> Row {
    from_fn(|at| if numbers[at] > 0.0 { slopes[at] } else { 0.0 })
}
