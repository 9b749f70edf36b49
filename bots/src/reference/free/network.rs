//! The small neural network that values a position and ranks its moves.
//!
//! Each empty cell has *features*: the sum of a vector for each of its shapes, with the negative
//! numbers set to 0. Half of them are from one side's view, and half from the other's. The sum of
//! all cells' features, with the mover's half first, feeds a hidden layer. That layer gives the
//! position's value, and a *taste*: the weights by which a cell's features make its rank.
//!
//! A move changes few cells, so the sum is kept from move to move.

use std::array::from_fn;
use std::sync::OnceLock;

use super::shapes::{IDLE, INPUTS, Pair, Shape};
use super::stones::Stones;

pub(super) const FEATURES: usize = 32;
pub(super) const HALF: usize = FEATURES / 2;
/// What the sum of the features is multiplied by.
pub(super) const POOLING: f32 = 1.0 / 16.0;
/// The score at which the odds of winning are e to 1.
pub(super) const SCORE_UNIT: f32 = 200.0;
/// The lead in rank at which a move is e times as likely to be the best.
pub(super) const RANK_UNIT: i32 = 128;
/// Features and tastes are whole numbers of this fraction of 1.
const FINENESS: f32 = 128.0;
const MOST_SCORE: f32 = 3000.0;

/// Every layer is as wide as the features, so all the weights are rows of one table.
pub(super) type Row = [f32; FEATURES];

/// The first row of each part of the weights.
pub(super) mod rows {
    use super::{FEATURES, INPUTS};

    /// For each input: what it adds to the features of its owner, and then of the other side.
    pub(in super::super) const SHAPES: usize = 0;
    /// These two have a row for each number that they are given, and then the bias.
    pub(in super::super) const HIDDEN: usize = SHAPES + INPUTS;
    pub(in super::super) const TASTE: usize = HIDDEN + FEATURES + 1;
    pub(in super::super) const VALUE: usize = TASTE + FEATURES + 1;
    pub(in super::super) const ALL: usize = VALUE + 1;
}

#[derive(Clone)]
pub(super) struct Weights(pub(super) Vec<Row>);

/// The weights that `reference` plays with.
pub(super) static WEIGHTS: OnceLock<Weights> = OnceLock::new();

impl Weights {
    /// Those that the tuner last made, unless it has set others.
    pub(super) fn in_use() -> &'static Weights {
        let tuned = || Weights::parse(include_str!("weights.txt")).expect("the tuner wrote them");
        WEIGHTS.get_or_init(tuned)
    }

    /// Reads a row from each line, in thousandths.
    pub(super) fn parse(text: &str) -> Option<Weights> {
        let number = |word: &str| Some(word.parse::<i32>().ok()? as f32 / 1000.0);
        let row = |line: &str| {
            line.split_whitespace().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
        };
        let rows = text.lines().filter(|line| !line.starts_with('#')).map(row);
        rows.collect::<Option<Vec<_>>>().filter(|rows| rows.len() == rows::ALL).map(Weights)
    }

    /// What both sides' shapes along one direction add to a cell's features.
    pub(super) fn vector(&self, shapes: [Shape; 2]) -> Row {
        let mut vector = [0.0; FEATURES];
        for (side, shape) in shapes.into_iter().enumerate() {
            for input in shape.inputs() {
                add(&mut vector, &seen_by(side, self.0[rows::SHAPES + input]), 1.0);
            }
        }
        vector
    }

    /// The output of the layer whose rows begin at `first`.
    #[inline(always)]
    pub(super) fn layer(&self, first: usize, input: &Row) -> Row {
        let mut output = self.0[first + FEATURES];
        for (row, &factor) in self.0[first..first + FEATURES].iter().zip(input) {
            add(&mut output, row, factor);
        }
        output
    }
}

#[inline(always)]
pub(super) fn add(sum: &mut Row, row: &Row, factor: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, number)| *sum += factor * number);
}

/// Eight separate sums can be added at once, and give the same result on every machine.
#[inline(always)]
pub(super) fn dot(a: &Row, b: &Row) -> f32 {
    let lanes: [f32; 8] =
        from_fn(|lane| (0..FEATURES / 8).map(|at| a[8 * at + lane] * b[8 * at + lane]).sum());
    lanes.iter().sum()
}

/// The features with the half of `side` first, or back again.
#[inline(always)]
pub(super) fn seen_by<T: Copy>(side: usize, features: [T; FEATURES]) -> [T; FEATURES] {
    if side == 0 { features } else { from_fn(|at| features[at ^ HALF]) }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Vector([i16; FEATURES]);

/// The network at work on one line of play.
pub(super) struct Network {
    weights: Weights,
    /// By pair.
    vectors: Vec<Vector>,
    /// Sums of all cells' features, each with the number of the board's changes that it includes.
    sums: Vec<(usize, [i32; FEATURES])>,
}

/// What the network makes of a position.
pub(super) struct Opinion {
    hidden: Row,
    /// For the mover.
    pub(super) score: i32,
}

/// The weights of a cell's features in its rank, with the first side's half first.
pub(super) struct Taste([i16; FEATURES]);

impl Network {
    pub(super) fn new(weights: Weights) -> Network {
        let sums = vec![(0, [0; FEATURES])];
        Network { weights, vectors: vec![Vector([0; FEATURES]); usize::from(IDLE) + 1], sums }
    }

    /// Forgets all but the board's first `changes`.
    #[inline]
    pub(super) fn rewind(&mut self, changes: usize) {
        while self.sums.pop_if(|(included, _)| *included > changes).is_some() {}
    }

    /// Learns the pairs that the board has met since the last time.
    #[inline]
    fn catch_up(&mut self, stones: &Stones) {
        for &shapes in &stones.shapes.pairs[self.vectors.len()..] {
            let vector = self.weights.vector(shapes).map(|number| (number * FINENESS).round());
            self.vectors.push(Vector(vector.map(|number| number as i16)));
        }
    }

    #[inline(always)]
    fn features(&self, pairs: [Pair; 4]) -> [i16; FEATURES] {
        let [a, b, c, d] = pairs.map(|pair| &self.vectors[usize::from(pair)].0);
        from_fn(|at| a[at].wrapping_add(b[at]).wrapping_add(c[at].wrapping_add(d[at])))
    }

    pub(super) fn judge(&mut self, stones: &Stones) -> Opinion {
        self.catch_up(stones);
        judge(self, stones)
    }

    pub(super) fn taste(&self, opinion: &Opinion, mover: usize) -> Taste {
        let taste = seen_by(mover, self.weights.layer(rows::TASTE, &opinion.hidden));
        Taste(taste.map(|weight| (weight * FINENESS) as i16))
    }

    /// Sets how likely each move is to be the best, in a position that has been judged.
    pub(super) fn rank(&self, stones: &Stones, taste: &Taste, moves: &mut [Ranked]) {
        rank(self, stones, taste, moves);
    }
}

/// A cell, with how likely it is to be the best move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ranked(i32);

impl Ranked {
    #[inline]
    pub(super) fn new(cell: usize, rank: i32) -> Ranked {
        Ranked(rank.clamp(i16::MIN.into(), i16::MAX.into()) << 16 | cell as i32)
    }

    /// The place of the best move.
    #[inline]
    pub(super) fn best(moves: &[Ranked]) -> Option<usize> {
        #[multiversion::multiversion(targets("x86_64+avx2"))]
        fn best(moves: &[Ranked]) -> Option<usize> {
            let placed = moves.iter().zip(0..).map(|(ranked, at)| ranked.0 & !0xffff | at);
            (!moves.is_empty()).then_some(usize::from(placed.fold(i32::MIN, i32::max) as u16))
        }
        best(moves)
    }

    #[inline]
    pub(super) fn cell(self) -> usize {
        usize::from(self.0 as u16)
    }

    #[inline]
    pub(super) fn rank(self) -> i32 {
        self.0 >> 16
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn judge(network: &mut Network, stones: &Stones) -> Opinion {
    let (included, mut sum) = network.sums[network.sums.len() - 1];
    // So few changes cannot overflow the short numbers that are quicker to add.
    for changes in stones.changes[included..].chunks(16) {
        let mut gain = [0i16; FEATURES];
        for change in changes {
            let before = network.features(change.before.each());
            let [was, is] =
                [change.was, change.is].map(|pair| &network.vectors[usize::from(pair)].0);
            for at in 0..FEATURES {
                let after = before[at].wrapping_sub(was[at]).wrapping_add(is[at]);
                gain[at] = gain[at].wrapping_add(after.max(0) - before[at].max(0));
            }
        }
        sum = from_fn(|at| sum[at].wrapping_add(gain[at].into()));
    }
    if stones.changes.len() > included {
        network.sums.push((stones.changes.len(), sum));
    }
    let input = seen_by(stones.mover, sum).map(|sum| sum as f32 * (POOLING / FINENESS));
    let hidden = network.weights.layer(rows::HIDDEN, &input).map(|number| number.max(0.0));
    let score = dot(&hidden, &network.weights.0[rows::VALUE]) * SCORE_UNIT;
    Opinion { hidden, score: score.clamp(-MOST_SCORE, MOST_SCORE) as i32 }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn rank(network: &Network, stones: &Stones, taste: &Taste, moves: &mut [Ranked]) {
    for ranked in moves {
        let features = network.features(stones.pairs(ranked.cell()));
        let parts =
            features.iter().zip(&taste.0).map(|(&a, &b)| i32::from(a.max(0)) * i32::from(b));
        let rank = parts.fold(0, i32::wrapping_add) / ((FINENESS * FINENESS) as i32 / RANK_UNIT);
        *ranked = Ranked::new(ranked.cell(), rank);
    }
}
