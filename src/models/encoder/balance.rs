//! Evens out a layer's inputs before they are rounded to bytes.
//!
//! In these models a few inputs are always tens of times larger than the rest, and would leave the rest
//! only a few of a byte's steps. So each input has its usual value taken off and is scaled down if it
//! varies widely, and the layer's bias and weights make up for both.

use rten_simd::SimdOp;
use serde::{Deserialize, Serialize};

use super::kernels::{GROUP_INPUTS, Token};
use super::lanes::{Balanced, Quantise};

const LEAST_FACTOR: f32 = 1.0 / 32.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Balance {
    pub usual: Vec<f32>,
    /// At most 1.
    pub factors: Vec<f32>,
}

/// The input of a layer, or of several that share a [`Balance`].
pub(super) struct Quantised {
    /// Each token's are padded to whole groups.
    pub bytes: Vec<u8>,
    pub tokens: Vec<Token>,
}

impl Balance {
    /// `sample` is what the layer gets for some ordinary text.
    pub(super) fn of(sample: &[f32], width: usize) -> Self {
        let usual = Self::unscaled(sample, width).usual;
        let spread = |(input, usual): (usize, &f32)| {
            sample[input..].iter().step_by(width).map(|value| (value - usual).powi(2)).sum::<f32>().sqrt()
        };
        let spreads: Vec<f32> = usual.iter().enumerate().map(spread).collect();
        let ordinary = *spreads.clone().select_nth_unstable_by(width * 3 / 4, f32::total_cmp).1;
        // The root shares the trouble between inputs and weights, which are rounded too.
        let factor =
            |spread: f32| if spread > ordinary { (ordinary / spread).sqrt().max(LEAST_FACTOR) } else { 1.0 };
        Self { usual, factors: spreads.into_iter().map(factor).collect() }
    }

    /// For inputs of which only a few, different for each text, are ever far from their usual value.
    pub(super) fn unscaled(sample: &[f32], width: usize) -> Self {
        // The median, since a token or two stand out as well.
        let median = |input: usize| {
            let mut values: Vec<f32> = sample[input..].iter().step_by(width).copied().collect();
            *values.select_nth_unstable_by(sample.len() / width / 2, f32::total_cmp).1
        };
        Self { usual: (0..width).map(median).collect(), factors: vec![1.0; width] }
    }

    pub(super) fn quantise(&self, values: &[f32]) -> Quantised {
        let (width, padded) = (self.usual.len(), self.usual.len().next_multiple_of(GROUP_INPUTS));
        let (mut bytes, mut row) = (vec![0; values.len() / width * padded], vec![0.0; width]);
        let quantise = |(values, bytes): (&[f32], &mut [u8])| {
            let (low, high) =
                Balanced { values, usual: &self.usual, factors: &self.factors, result: &mut row }.dispatch();
            let scale = ((high - low) / 255.0).max(f32::MIN_POSITIVE);
            let token = Token { scale, zero: (-low / scale + 0.5) as i32 };
            Quantise { values: &row, token, bytes }.dispatch();
            token
        };
        let tokens = values.chunks_exact(width).zip(bytes.chunks_exact_mut(padded)).map(quantise).collect();
        Quantised { bytes, tokens }
    }
}
