//! A Bradley-Terry fit: each entrant has a strength, and wins in proportion to it.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayViewMut2, Axis};
use serde::Serialize;

/// Each entrant is given this much of a win and of a loss against an average opponent, which keeps
/// an unbeaten one finite.
pub(crate) const PRIOR: f64 = 0.5;
const ELO_PER_LOG: f64 = 400.0 / std::f64::consts::LN_10;
const MOST_STEPS: usize = 100;

/// A strength in Elo, the average being 0, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rating {
    /// The likeliest value, to a tenth.
    pub elo: f64,
    /// The interval's lower end.
    pub elo_low: f64,
    /// Its upper end.
    pub elo_high: f64,
}

/// The ratings of entrants who each scored these points against the opponents of these indices.
pub fn rate(wins: &[Vec<(usize, f64)>], prior: f64) -> Vec<Rating> {
    let count = wins.len();
    let mut logs = vec![0.0; count];
    for _ in 0..MOST_STEPS {
        let (slope, curvature) = derivatives(wins, prior, &logs);
        let step = solve(&curvature, slope);
        // Far from the peak, Newton's method overshoots.
        let longest = step.iter().fold(0.0, |most: f64, change| most.max(change.abs()));
        logs.iter_mut().zip(step).for_each(|(log, change)| *log += change / longest.max(1.0));
        if longest < 1e-7 {
            break;
        }
    }
    let variances = variances(&derivatives(wins, prior, &logs).1);
    let mean = logs.iter().sum::<f64>() / count as f64;
    let rating = |(log, variance): (&f64, f64)| {
        let [elo, elo_low, elo_high] = [0.0, -1.96, 1.96].map(|errors| {
            ((log - mean + errors * variance.sqrt()) * ELO_PER_LOG * 10.0).round() / 10.0 + 0.0
        });
        Rating { elo, elo_low, elo_high }
    };
    logs.iter().zip(variances).map(rating).collect()
}

/// The negated Hessian of the log-likelihood. It is kept by match, since in a large field most
/// entrants never meet.
struct Curvature {
    diagonal: Array1<f64>,
    /// Two entrants, and what is taken off the two cells where their rows and columns cross.
    matches: Vec<(usize, usize, f64)>,
    /// Without a prior only differences are fixed. This constant in every cell fixes the mean too.
    anchor: f64,
}

impl Curvature {
    fn times(&self, vector: &Array1<f64>) -> Array1<f64> {
        let mut image = &self.diagonal * vector + self.anchor * vector.sum();
        for &(a, b, weight) in &self.matches {
            image[a] -= weight * vector[b];
            image[b] -= weight * vector[a];
        }
        image
    }

    fn matrix(&self) -> Array2<f64> {
        let mut matrix = Array2::from_diag(&self.diagonal) + self.anchor;
        for &(a, b, weight) in &self.matches {
            matrix[[a, b]] -= weight;
            matrix[[b, a]] -= weight;
        }
        matrix
    }
}

/// The gradient of the log-likelihood, and its curvature.
fn derivatives(wins: &[Vec<(usize, f64)>], prior: f64, logs: &[f64]) -> (Array1<f64>, Curvature) {
    let chance = |gap: f64| 1.0 / (1.0 + (-gap).exp());
    let [mut slope, mut diagonal] = [(); 2].map(|()| Array1::zeros(logs.len()));
    let mut matches = Vec::new();
    for (a, own_wins) in wins.iter().enumerate() {
        let average = chance(logs[a]);
        slope[a] += prior * (1.0 - 2.0 * average);
        diagonal[a] += 2.0 * prior * average * (1.0 - average);
        for &(b, points) in own_wins.iter().filter(|(_, points)| *points != 0.0) {
            let expected = chance(logs[a] - logs[b]);
            let weight = points * expected * (1.0 - expected);
            for (own, sign) in [(a, 1.0), (b, -1.0)] {
                slope[own] += sign * points * (1.0 - expected);
                diagonal[own] += weight;
            }
            matches.push((a, b, weight));
        }
    }
    (slope, Curvature { diagonal, matches, anchor: if prior == 0.0 { 1.0 } else { 0.0 } })
}

/// Conjugate gradients, which take a small part of the time of an inversion.
fn solve(curvature: &Curvature, mut rest: Array1<f64>) -> Array1<f64> {
    let (mut answer, mut direction, first) =
        (Array1::zeros(rest.len()), rest.clone(), rest.dot(&rest));
    let mut size = first;
    for _ in 0..2 * rest.len() {
        if size <= first * 1e-8 {
            break;
        }
        let image = curvature.times(&direction);
        let length = size / direction.dot(&image);
        answer.scaled_add(length, &direction);
        rest.scaled_add(-length, &image);
        let before = std::mem::replace(&mut size, rest.dot(&rest));
        direction = direction * (size / before) + &rest;
    }
    answer
}

/// The variance of each strength about the mean of all.
fn variances(curvature: &Curvature) -> Array1<f64> {
    let mut covariance = curvature.matrix();
    invert(covariance.view_mut());
    let with_mean = covariance.mean_axis(Axis(1)).unwrap_or_default();
    let of_mean = with_mean.mean().unwrap_or_default();
    (&covariance.diag() - 2.0 * with_mean + of_mean).mapv(|variance| variance.max(0.0))
}

/// Inverts a symmetric, positive definite matrix by halves and their Schur complement, so that
/// nearly all the work is in products of large matrices.
fn invert(mut matrix: ArrayViewMut2<'_, f64>) {
    let half = matrix.nrows() / 2;
    if half == 0 {
        return matrix.mapv_inplace(|value| 1.0 / value.max(f64::EPSILON));
    }
    let (top, bottom) = matrix.split_at(Axis(0), half);
    let (mut top_left, mut top_right) = top.split_at(Axis(1), half);
    let (mut bottom_left, mut bottom_right) = bottom.split_at(Axis(1), half);
    invert(top_left.view_mut());
    let solved = top_left.dot(&top_right);
    general_mat_mul(-1.0, &bottom_left, &solved, 1.0, &mut bottom_right);
    invert(bottom_right.view_mut());
    general_mat_mul(-1.0, &solved, &bottom_right, 0.0, &mut top_right);
    general_mat_mul(-1.0, &top_right, &solved.t(), 1.0, &mut top_left);
    bottom_left.assign(&top_right.t());
}
