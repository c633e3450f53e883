//! A question's vector, measured against what is usual in these documents.
//!
//! All passages of one manual share its subject, and a plain cosine rewards that as much as the part of
//! the question that tells them apart. So the directions in which passages vary most are damped.

use crate::models::{cosine, dot, unit_length};

pub(super) const SAMPLE_SIZE: usize = 512;
/// A direction with this share of all variance is damped by half.
const DAMPED_SHARE: f32 = 0.026;
const DAMPING_ROUNDS: usize = 8;
/// The same for a regression, which must keep the finer directions.
const REGRESSION_SHARE: f32 = 0.002;
const REGRESSION_ROUNDS: usize = 24;
/// A passage is near a question when it is at most this many times as far as passages are from each other.
const NEAR: f32 = 1.15;
const LEAST_NEAR_COSINE: f32 = 0.25;
/// Among a few passages the spread is chance: too small makes noise a lead, and too large hides a real one.
const LEAST_SPREAD: f32 = 0.02;
const MOST_SPREAD: f32 = 0.15;

/// Vectors from all over the documents, less their mean.
pub(crate) struct Sample {
    mean: Vec<f32>,
    deviations: Vec<Vec<f32>>,
}

#[derive(Clone)]
pub(crate) struct Probe {
    pub(super) plain: Vec<f32>,
    /// Of unit length.
    pub(super) damped: Vec<f32>,
    usual: f32,
    spread: f32,
    /// One less the mean cosine of two passages.
    usual_distance: f32,
}

impl Probe {
    pub(crate) fn cosine(&self, vector: &[f32]) -> f32 {
        cosine(&self.plain, vector)
    }

    /// Whether a passage with this cosine is on the question's subject at all.
    pub(crate) fn is_near(&self, cosine: f32) -> bool {
        cosine >= LEAST_NEAR_COSINE && 1.0 - cosine <= NEAR * self.usual_distance
    }

    /// By how many standard deviations the vector is nearer than the usual passage. Unlike a cosine,
    /// this means about the same for every embedder.
    pub(crate) fn z_score(&self, vector: &[f32]) -> f32 {
        (cosine(&self.damped, vector) - self.usual) / self.spread
    }
}

impl Sample {
    pub(crate) fn new(mut vectors: Vec<Vec<f32>>) -> Self {
        let mut mean = vec![0.0; vectors.first().map_or(0, Vec::len)];
        for vector in &vectors {
            add_scaled(&mut mean, 1.0 / vectors.len() as f32, vector);
        }
        for vector in &mut vectors {
            add_scaled(vector, -1.0, &mean);
        }
        Self { mean, deviations: vectors }
    }

    pub(super) fn probe(&self, plain: &[f32]) -> Probe {
        let count = self.deviations.len() as f32;
        // Among few passages every direction has a large share, and all of them matter.
        let ridge = self.variance() * DAMPED_SHARE.max(4.0 / count);
        let damped = unit_length(self.damp(plain, ridge, DAMPING_ROUNDS));
        let squares: f32 = self.deviations.iter().map(|deviation| dot(deviation, &damped).powi(2)).sum();
        let spread = (squares / self.deviations.len().max(1) as f32).sqrt().clamp(LEAST_SPREAD, MOST_SPREAD);
        let usual_distance = if count > 1.0 { self.variance() / (count - 1.0) } else { 1.0 };
        Probe { plain: plain.to_vec(), usual: dot(&self.mean, &damped), damped, spread, usual_distance }
    }

    /// How much of each of the sample's vectors makes up this one's distance from their mean.
    pub(crate) fn regress(&self, vector: &[f32]) -> Vec<f32> {
        let (mut centred, ridge) =
            (vector.to_vec(), (self.variance() * REGRESSION_SHARE).max(f32::MIN_POSITIVE));
        add_scaled(&mut centred, -1.0, &self.mean);
        let solved = self.damp(&centred, ridge, REGRESSION_ROUNDS);
        self.deviations.iter().map(|deviation| dot(deviation, &solved) / ridge).collect()
    }

    /// Summed over the vectors.
    fn variance(&self) -> f32 {
        self.deviations.iter().map(|deviation| dot(deviation, deviation)).sum()
    }

    /// Solves `(1 + covariance / ridge) × damped = plain` by conjugate gradients.
    fn damp(&self, plain: &[f32], ridge: f32, rounds: usize) -> Vec<f32> {
        if !ridge.is_normal() {
            return plain.to_vec();
        }
        let (mut damped, mut residual, mut direction) =
            (vec![0.0; plain.len()], plain.to_vec(), plain.to_vec());
        for _ in 0..rounds {
            let error = dot(&residual, &residual);
            if error < 1e-8 {
                break;
            }
            let mut image = direction.clone();
            for deviation in &self.deviations {
                add_scaled(&mut image, dot(deviation, &direction) / ridge, deviation);
            }
            let step = error / dot(&direction, &image);
            add_scaled(&mut damped, step, &direction);
            add_scaled(&mut residual, -step, &image);
            let kept = dot(&residual, &residual) / error;
            direction.iter_mut().zip(&residual).for_each(|(old, new)| *old = new + kept * *old);
        }
        damped
    }
}

fn add_scaled(sums: &mut [f32], factor: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_half_of_the_passages_share_counts_for_less() {
        let sample = Sample::new(
            (0..400).map(|n| if n % 2 == 0 { vec![1.0, 0.0, 0.0] } else { vec![0.0, 0.0, 1.0] }).collect(),
        );
        let (probe, common, rare) = (sample.probe(&[0.8, 0.6, 0.0]), [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
        assert!(probe.cosine(&common) > probe.cosine(&rare) && probe.z_score(&common) < probe.z_score(&rare));
    }

    #[test]
    fn one_passage_or_a_zero_vector_gives_no_lead() {
        assert_eq!(Sample::new(vec![vec![1.0, 0.0]]).probe(&[1.0, 0.0]).z_score(&[1.0, 0.0]), 0.0);
        assert_eq!(
            Sample::new(vec![vec![1.0, 0.0], vec![0.0, 1.0]]).probe(&[0.0, 0.0]).z_score(&[1.0, 0.0]),
            0.0
        );
    }
}
