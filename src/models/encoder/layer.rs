//! One transformer layer, in pieces that fit the cache and that an idle core can take over.

use std::ops::Range;

use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};
use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use serde::{Deserialize, Serialize};

use super::architecture::Architecture;
use super::attention::{Head, Positions};
use super::balance::Balance;
use super::kernels::TILE_TOKENS;
use super::lanes::Gelu;
use super::linear::Linear;
use super::ops::{LayerNorm, add};
use super::packed::Slab;
use super::weights::Weights;

/// More tokens overflow the second-level cache, and fewer wait for the weights to be read again.
const BLOCK_TOKENS: usize = 96;

#[derive(Serialize, Deserialize)]
pub(super) struct Layer {
    attention: Attention,
    attention_output: Dense,
    attention_norm: LayerNorm,
    expand: Dense,
    contract: Dense,
    output_norm: LayerNorm,
}

#[derive(Serialize, Deserialize)]
struct Dense(Balance, Linear);

#[derive(Serialize, Deserialize)]
struct Attention {
    balance: Balance,
    query: Linear,
    key: Linear,
    value: Linear,
    /// The [`Positions`] of each head in turn, as the bits of half floats.
    positions: Option<Slab>,
    width: usize,
    head_width: usize,
}

impl Layer {
    /// Each part takes its [`Balance`] from the `sample` states as they pass through.
    pub(super) fn load(
        weights: &Weights,
        architecture: &Architecture,
        depth: usize,
        relative_embeddings: Option<&[f32]>,
        sample: &mut [f32],
    ) -> anyhow::Result<Self> {
        let (width, wide) = (architecture.hidden_size, architecture.intermediate_size);
        let (name, tokens) = (|part: &str| format!("encoder.layer.{depth}.{part}"), sample.len() / width);
        let dense = |part: &str, balance, outputs| {
            Linear::load(weights, &name(part), &balance, outputs).map(|linear| Dense(balance, linear))
        };
        let attention =
            Attention::load(weights, architecture, &name("attention.self"), relative_embeddings, sample)?;
        let context = attention
            .side_by_side(&attention.apply(sample, tokens, &architecture.buckets(tokens)), 0..tokens);
        let attention_output = dense("attention.output.dense", Balance::of(&context, width), width)?;
        let attention_norm = LayerNorm::load(weights, architecture, &name("attention.output"))?;
        attention_output.add_to(sample, &context, &attention_norm);
        let expand = dense("intermediate.dense", Balance::of(sample, width), wide)?;
        let expanded = expand.activate(sample);
        let contract = dense("output.dense", Balance::unscaled(&expanded, wide), width)?;
        let output_norm = LayerNorm::load(weights, architecture, &name("output"))?;
        contract.add_to(sample, &expanded, &output_norm);
        Ok(Self { attention, attention_output, attention_norm, expand, contract, output_norm })
    }

    pub(super) fn slabs(&mut self) -> impl Iterator<Item = &mut Slab> {
        let Attention { query, key, value, positions, .. } = &mut self.attention;
        let linears =
            [query, key, value, &mut self.attention_output.1, &mut self.expand.1, &mut self.contract.1];
        linears.into_iter().map(|linear| &mut linear.groups).chain(positions)
    }

    /// The next states of the first `wanted` tokens, in place of all of `hidden`.
    pub(super) fn apply(&self, hidden: &mut Vec<f32>, wanted: usize, buckets: &[usize]) {
        let (width, block_tokens) = (self.attention.width, block_tokens(wanted));
        let heads = self.attention.apply(hidden, wanted, buckets);
        hidden.truncate(wanted * width);
        hidden.par_chunks_mut(block_tokens * width).enumerate().for_each(|(number, block)| {
            let first = number * block_tokens;
            let context = self.attention.side_by_side(&heads, first..first + block.len() / width);
            self.attention_output.add_to(block, &context, &self.attention_norm);
            let expanded = self.expand.activate(block);
            self.contract.add_to(block, &expanded, &self.output_norm);
        });
    }
}

fn block_tokens(tokens: usize) -> usize {
    tokens.div_ceil(tokens.div_ceil(BLOCK_TOKENS)).next_multiple_of(TILE_TOKENS)
}

impl Dense {
    fn activate(&self, input: &[f32]) -> Vec<f32> {
        let mut output = self.1.apply(&self.0.quantise(input));
        Gelu.map_mut(&mut output);
        output
    }

    fn add_to(&self, hidden: &mut [f32], input: &[f32], norm: &LayerNorm) {
        add(hidden, &self.1.apply(&self.0.quantise(input)));
        norm.apply(hidden);
    }
}

impl Attention {
    fn load(
        weights: &Weights,
        architecture: &Architecture,
        name: &str,
        relative_embeddings: Option<&[f32]>,
        sample: &[f32],
    ) -> anyhow::Result<Self> {
        let (width, suffix) =
            (architecture.hidden_size, if architecture.is_deberta() { "_proj" } else { "" });
        let linear = |part: &str, balance: &Balance| {
            Linear::load(weights, &format!("{name}.{part}{suffix}"), balance, width)
        };
        let balance = Balance::of(sample, width);
        let mut attention = Self {
            query: linear("query", &balance)?,
            key: linear("key", &balance)?,
            value: linear("value", &balance)?,
            balance,
            positions: None,
            width,
            head_width: width / architecture.num_attention_heads,
        };
        if let Some(embeddings) = relative_embeddings {
            // They go through the same weights as tokens do, but are nothing like them.
            let balance = Balance::of(embeddings, width);
            let project =
                |part| linear(part, &balance).map(|linear| linear.apply(&balance.quantise(embeddings)));
            let (queries, keys) = rayon::join(|| project("query"), || project("key"));
            let (queries, keys) = (queries?, keys?);
            let by_head: Vec<f32> = (0..architecture.num_attention_heads)
                .flat_map(|head| attention.columns_of(head, [&queries, &keys].into_iter()))
                .collect();
            let halve =
                |bits: &mut [u16]| bits.reinterpret_cast_mut::<f16>().convert_from_f32_slice(&by_head);
            attention.positions = Some(Slab::new(by_head.len(), halve)?.0);
        }
        Ok(attention)
    }

    /// For each head, what the first `wanted` tokens read from all of them.
    fn apply(&self, hidden: &[f32], wanted: usize, buckets: &[usize]) -> Vec<Vec<f32>> {
        let block_tokens = block_tokens(hidden.len() / self.width);
        let project = |(number, block): (usize, &[f32])| {
            let mut input = self.balance.quantise(block);
            let (keys, values) = (self.key.apply(&input), self.value.apply(&input));
            input.tokens.truncate(wanted.saturating_sub(number * block_tokens));
            [self.query.apply(&input), keys, values]
        };
        let projected: Vec<_> =
            hidden.par_chunks(block_tokens * self.width).enumerate().map(project).collect();
        let attend = |head| {
            let [queries, keys, values] =
                [0, 1, 2].map(|part| self.columns_of(head, projected.iter().map(|block| &block[part])));
            let relative = self.positions_of(head).map(|positions| (positions, buckets));
            Head { queries, keys, values, width: self.head_width, relative }.dispatch()
        };
        (0..self.width / self.head_width).into_par_iter().map(attend).collect()
    }

    fn positions_of(&self, head: usize) -> Option<Positions<'_>> {
        let all: &[f16] = self.positions.as_ref()?.items::<u16>().reinterpret_cast();
        let length = all.len() / self.width * self.head_width;
        let (queries, keys) = all[head * length..][..length].split_at(length / 2);
        Some(Positions { queries, keys })
    }

    fn side_by_side(&self, heads: &[Vec<f32>], tokens: Range<usize>) -> Vec<f32> {
        let mut context = Vec::with_capacity(tokens.len() * self.width);
        for token in tokens {
            for head in heads {
                context.extend_from_slice(&head[token * self.head_width..][..self.head_width]);
            }
        }
        context
    }

    fn columns_of<'a>(&self, head: usize, blocks: impl Iterator<Item = &'a Vec<f32>>) -> Vec<f32> {
        let mut columns = Vec::new();
        for block in blocks {
            columns.reserve(block.len() / self.width * self.head_width);
            for row in block.chunks_exact(self.width) {
                columns.extend_from_slice(&row[head * self.head_width..][..self.head_width]);
            }
        }
        columns
    }
}
