//! One transformer layer, in pieces that fit the cache and that an idle core can take over.

use std::borrow::Cow;

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Silu;
use serde::{Deserialize, Serialize};

use super::balance::Balance;
use super::lanes::Gelu;
use super::linear::{Linear, block_tokens};
use super::ops::{LayerNorm, add};
use super::self_attention::{AttentionPlan, SelfAttention};
use super::slab::Slab;
use super::weights::DenseWeights;

/// A layer as its architecture describes it, with the large weights still in their file.
pub(super) struct LayerPlan {
    pub attention: AttentionPlan,
    pub attention_output: DenseWeights,
    pub attention_norm: Option<LayerNorm>,
    pub expand: DenseWeights,
    pub activation: Activation,
    pub contract: DenseWeights,
    pub feed_forward_norm: LayerNorm,
    pub norm_order: NormOrder,
}

/// Whether a norm is applied to a block's input, or to the states once its output is added.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum NormOrder {
    Before,
    After,
}

/// A gated one is applied to the first half of each row, which the second half then multiplies.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Activation {
    Gelu,
    GatedGelu,
    GatedSilu,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Layer {
    attention: SelfAttention,
    attention_output: Dense,
    attention_norm: Residual,
    expand: Dense,
    activation: Activation,
    contract: Dense,
    feed_forward_norm: Residual,
}

#[derive(Serialize, Deserialize)]
struct Dense(Balance, Linear);

/// The way into a block and out of it.
#[derive(Serialize, Deserialize)]
struct Residual(Option<LayerNorm>, NormOrder);

impl Layer {
    /// Each part takes its [`Balance`] from the `sample` states as they pass through.
    pub(super) fn load(plan: LayerPlan, buckets: &[usize], sample: &mut [f32]) -> anyhow::Result<Self> {
        let (width, activation) = (plan.contract.bias.len(), plan.activation);
        let tokens = sample.len() / width;
        let attention_norm = Residual(plan.attention_norm, plan.norm_order);
        let feed_forward_norm = Residual(Some(plan.feed_forward_norm), plan.norm_order);

        let input = attention_norm.input(sample);
        let attention = SelfAttention::load(&plan.attention, &input)?;
        let context = attention.side_by_side(&attention.apply(&input, tokens, buckets), 0..tokens);
        let attention_output = Dense::load(&plan.attention_output, Balance::of(&context, width))?;
        attention_norm.add(sample, &attention_output.apply(&context));

        let input = feed_forward_norm.input(sample);
        let expand = Dense::load(&plan.expand, Balance::of(&input, width))?;
        let expanded = activation.apply(expand.apply(&input), tokens);
        let contract = Dense::load(&plan.contract, Balance::unscaled(&expanded, expanded.len() / tokens))?;
        feed_forward_norm.add(sample, &contract.apply(&expanded));
        Ok(Self {
            attention,
            attention_output,
            attention_norm,
            expand,
            activation,
            contract,
            feed_forward_norm,
        })
    }

    pub(super) fn slabs(&mut self) -> impl Iterator<Item = &mut Slab> {
        let dense = [&mut self.attention_output, &mut self.expand, &mut self.contract];
        self.attention.slabs().chain(dense.into_iter().map(|dense| &mut dense.1.groups))
    }

    /// The next states of the first `wanted` tokens, in place of all of `hidden`.
    pub(super) fn apply(&self, hidden: &mut Vec<f32>, wanted: usize, buckets: &[usize]) {
        let (width, block_tokens) = (self.attention.width, block_tokens(wanted));
        let heads = self.attention.apply(&self.attention_norm.input(hidden), wanted, buckets);
        hidden.truncate(wanted * width);
        hidden.par_chunks_mut(block_tokens * width).enumerate().for_each(|(number, block)| {
            let (first, tokens) = (number * block_tokens, block.len() / width);
            let context = self.attention.side_by_side(&heads, first..first + tokens);
            self.attention_norm.add(block, &self.attention_output.apply(&context));
            let expanded = self.expand.apply(&self.feed_forward_norm.input(block));
            self.feed_forward_norm.add(block, &self.contract.apply(&self.activation.apply(expanded, tokens)));
        });
    }
}

impl Dense {
    fn load(weights: &DenseWeights, balance: Balance) -> anyhow::Result<Self> {
        Linear::load(weights, &balance).map(|linear| Self(balance, linear))
    }

    fn apply(&self, input: &[f32]) -> Vec<f32> {
        self.1.apply(&self.0.quantise(input))
    }
}

impl Residual {
    fn input<'a>(&self, hidden: &'a [f32]) -> Cow<'a, [f32]> {
        let mut input = Cow::Borrowed(hidden);
        if let Self(Some(norm), NormOrder::Before) = self {
            norm.apply(input.to_mut());
        }
        input
    }

    fn add(&self, hidden: &mut [f32], output: &[f32]) {
        add(hidden, output);
        if let Self(Some(norm), NormOrder::After) = self {
            norm.apply(hidden);
        }
    }
}

impl Activation {
    fn apply(self, mut values: Vec<f32>, tokens: usize) -> Vec<f32> {
        let activate: fn(&mut [f32]) = match self {
            Self::Gelu => {
                Gelu.map_mut(&mut values);
                return values;
            }
            Self::GatedGelu => |half| Gelu.map_mut(half),
            Self::GatedSilu => |half| Silu {}.map_mut(half),
        };
        let (row_length, mut gated) = (values.len() / tokens, Vec::with_capacity(values.len() / 2));
        for row in values.chunks_exact_mut(row_length) {
            let (half, gates) = row.split_at_mut(row_length / 2);
            activate(half);
            gated.extend(half.iter().zip(gates).map(|(value, gate)| value * *gate));
        }
        gated
    }
}
