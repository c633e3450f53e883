//! A dense layer with int8 weights, scaled for each output, and u8 inputs, scaled for each token.

use std::ops::Range;

use rayon::prelude::*;
use rten_simd::SimdOp;
use serde::{Deserialize, Serialize};

use super::balance::{Balance, Quantised};
use super::kernels::{
    GROUP_INPUTS, Group, Kernel, LARGEST_SUM, PANEL_OUTPUTS, Panel, Product, TILE_TOKENS, Token,
};
use super::lanes::Quantise;
use super::slab::Slab;
use super::weights::DenseWeights;
use crate::models::dot;

/// More tokens overflow the second-level cache, and fewer wait for the weights to be read again.
const BLOCK_TOKENS: usize = 96;

/// How many of a text's tokens are multiplied at a time.
pub(super) fn block_tokens(tokens: usize) -> usize {
    tokens.div_ceil(tokens.div_ceil(BLOCK_TOKENS)).next_multiple_of(TILE_TOKENS)
}

#[derive(Serialize, Deserialize)]
pub(super) struct Linear {
    /// Of [`Group`]s.
    pub groups: Slab,
    panels: Vec<Panel>,
    outputs: usize,
}

impl Linear {
    pub(super) fn load(weights: &DenseWeights, balance: &Balance) -> anyhow::Result<Self> {
        Self::new(|rows| weights.table.read(rows), &weights.bias, balance)
    }

    /// `read` gives the weights of some outputs.
    pub(super) fn new(
        read: impl Fn(Range<usize>) -> anyhow::Result<Vec<f32>> + Sync,
        bias: &[f32],
        balance: &Balance,
    ) -> anyhow::Result<Self> {
        let length = balance.usual.len().div_ceil(GROUP_INPUTS);
        let pack = |(number, (groups, bias)): (usize, (&mut [Group], &[f32]))| {
            let first = number * PANEL_OUTPUTS;
            Ok(pack(&mut read(first..first + bias.len())?, bias, balance, groups))
        };
        let (groups, panels) =
            Slab::new(bias.len().div_ceil(PANEL_OUTPUTS) * length, |groups: &mut [Group]| {
                let panels = groups.par_chunks_mut(length).zip(bias.par_chunks(PANEL_OUTPUTS));
                panels.enumerate().map(pack).collect::<anyhow::Result<_>>()
            })?;
        Ok(Self { panels: panels?, groups, outputs: bias.len() })
    }

    /// The input must come from the balance that the layer was made with.
    pub(super) fn apply(&self, Quantised { bytes, tokens }: &Quantised) -> Vec<f32> {
        let (padded, count) = (self.panels.len() * PANEL_OUTPUTS, tokens.len() * self.panels.len());
        let mut outputs = Vec::with_capacity(count);
        Kernel::best().multiply(Product {
            inputs: bytes.as_chunks().0,
            tokens,
            groups: self.groups.items(),
            panels: &self.panels,
            outputs: &mut outputs.spare_capacity_mut()[..count],
        });
        // SAFETY: the kernel has written them. Zeroing them first took a twentieth of all the time.
        unsafe { outputs.set_len(count) };
        let mut outputs = outputs.into_flattened();
        if padded > self.outputs {
            outputs = outputs.chunks_exact(padded).flat_map(|row| &row[..self.outputs]).copied().collect();
        }
        outputs
    }
}

fn pack(rows: &mut [f32], bias: &[f32], balance: &Balance, groups: &mut [Group]) -> Panel {
    const ZERO: u8 = 128;
    let (mut panel, mut bytes) = (Panel::default(), vec![ZERO; groups.len() * GROUP_INPUTS]);
    for (output, row) in rows.chunks_exact_mut(balance.usual.len()).enumerate() {
        panel.bias[output] = bias[output] + dot(row, &balance.usual);
        row.iter_mut().zip(&balance.factors).for_each(|(weight, factor)| *weight /= factor);
        // Rounding can add a half to each of eight weights.
        let scale = largest_sum(row).max(f32::MIN_POSITIVE) / (LARGEST_SUM - 4) as f32;
        Quantise { values: row, token: Token { scale, zero: ZERO.into() }, bytes: &mut bytes }.dispatch();
        for (Group(steps), bytes) in groups.iter_mut().zip(bytes.as_chunks::<GROUP_INPUTS>().0) {
            for (step, &four) in steps.iter_mut().zip(bytes.as_chunks().0) {
                step[output] = (u32::from_ne_bytes(four) ^ u32::from_ne_bytes([ZERO; 4]))
                    .to_ne_bytes()
                    .map(u8::cast_signed);
            }
        }
        let total: u32 = bytes.iter().map(|&byte| u32::from(byte)).sum();
        panel.weight_sums[output] = total as i32 - i32::from(ZERO) * bytes.len() as i32;
        panel.scales[output] = scale;
    }
    panel
}

/// The largest sum of the weights of one sign among the eights that a [`Group`] limits.
fn largest_sum(row: &[f32]) -> f32 {
    let (groups, rest) = row.as_chunks::<GROUP_INPUTS>();
    let mut last = [0.0; GROUP_INPUTS];
    last[..rest.len()].copy_from_slice(rest);
    let mut doubled = [0.0f32; 4];
    for group in groups.iter().chain([&last]) {
        let (mut sums, mut sizes) = ([0.0f32; 4], [0.0f32; 4]);
        for step in group.as_chunks::<4>().0 {
            for at in 0..4 {
                sums[at] += step[at];
                sizes[at] += step[at].abs();
            }
        }
        for at in 0..4 {
            let found = sizes[at] + sizes[at ^ 1] + (sums[at] + sums[at ^ 1]).abs();
            doubled[at] = if found > doubled[at] { found } else { doubled[at] };
        }
    }
    doubled.into_iter().fold(0.0, f32::max) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The largest error in any output, for other tokens than those that the balance was taken from.
    fn error(weights: &[f32], sample: &[f32], values: &[f32], inputs: usize) -> f32 {
        let (balance, bias) = (Balance::of(sample, inputs), vec![1.0; weights.len() / inputs]);
        let read = |rows: Range<usize>| Ok(weights[rows.start * inputs..rows.end * inputs].to_vec());
        let found = Linear::new(read, &bias, &balance).unwrap().apply(&balance.quantise(values));
        assert_eq!(found.len(), values.len() / inputs * bias.len());
        let exact =
            values.chunks(inputs).flat_map(|token| weights.chunks(inputs).map(|row| dot(token, row) + 1.0));
        exact.zip(found).map(|(exact, found)| (exact - found).abs()).max_by(f32::total_cmp).unwrap()
    }

    fn numbers(count: usize, seed: u64) -> Vec<f32> {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..count).map(|_| random.f32() - 0.5).collect()
    }

    #[test]
    fn a_layer_of_any_size_is_near_its_full_precision() {
        for (inputs, outputs) in [(64, 32), (26, 19), (3, 1)] {
            let (sample, values) = (numbers(inputs * 20, 1), numbers(inputs * 5, 2));
            assert!(error(&numbers(inputs * outputs, 3), &sample, &values, inputs) < 0.06);
        }
    }

    #[test]
    fn an_input_that_is_always_large_costs_the_others_no_precision() {
        let [sample, values] = [1, 2].map(|seed| {
            let mut values = numbers(64 * 20, seed);
            values.iter_mut().step_by(64).for_each(|value| *value += 200.0);
            values
        });
        assert!(error(&numbers(64 * 16, 3), &sample, &values, 64) < 0.06);
    }

    #[test]
    fn the_largest_inputs_and_weights_of_one_sign_do_not_overflow() {
        for weight in [1.0, -1.0, 0.0] {
            assert!(error(&[weight; 48 * 16], &[0.0; 48], &[1.0; 48], 48) < 2.0);
        }
    }
}
