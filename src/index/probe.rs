//! A question's vector, measured against what is usual in these documents.
//!
//! All passages of one manual share its subject, and a plain cosine rewards that as much as the part of
//! the question that tells them apart. So the directions in which passages vary most are damped.

use crate::models::{cosine, dot};

pub(super) const SAMPLE_SIZE: usize = 512;
/// A direction with this share of all variance is damped by half.
const DAMPED_SHARE: f32 = 0.026;
const SOLVER_ROUNDS: usize = 8;
/// Among a few passages the spread is chance: too small makes noise a lead, and too large hides a real one.
const LEAST_SPREAD: f32 = 0.02;
const MOST_SPREAD: f32 = 0.15;

/// Vectors from all over the documents, less their mean.
pub(super) struct Sample {
    mean: Vec<f32>,
    deviations: Vec<Vec<f32>>,
}

pub(crate) struct Probe {
    pub(super) plain: Vec<f32>,
    /// Of unit length.
    pub(super) damped: Vec<f32>,
    usual: f32,
    spread: f32,
}

impl Probe {
    pub(crate) fn cosine(&self, vector: &[f32]) -> f32 {
        cosine(&self.plain, vector)
    }

    /// By how many standard deviations the vector is nearer than the usual passage. Unlike a cosine,
    /// this means about the same for every embedder.
    pub(crate) fn z_score(&self, vector: &[f32]) -> f32 {
        (cosine(&self.damped, vector) - self.usual) / self.spread
    }
}

impl Sample {
    pub(super) fn new(mut vectors: Vec<Vec<f32>>) -> Self {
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
        let mut damped = self.damp(plain);
        let length = dot(&damped, &damped).sqrt().max(f32::MIN_POSITIVE);
        damped.iter_mut().for_each(|value| *value /= length);
        let squares: f32 = self.deviations.iter().map(|deviation| dot(deviation, &damped).powi(2)).sum();
        let spread = (squares / self.deviations.len().max(1) as f32).sqrt().clamp(LEAST_SPREAD, MOST_SPREAD);
        Probe { plain: plain.to_vec(), usual: dot(&self.mean, &damped), damped, spread }
    }

    /// Solves `(1 + covariance / ridge) × damped = plain` by conjugate gradients.
    fn damp(&self, plain: &[f32]) -> Vec<f32> {
        let squares: f32 = self.deviations.iter().map(|deviation| dot(deviation, deviation)).sum();
        // Among few passages every direction has a large share, and all of them matter.
        let ridge = squares * DAMPED_SHARE.max(4.0 / self.deviations.len() as f32);
        if !ridge.is_normal() {
            return plain.to_vec();
        }
        let (mut damped, mut residual, mut direction) =
            (vec![0.0; plain.len()], plain.to_vec(), plain.to_vec());
        for _ in 0..SOLVER_ROUNDS {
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
