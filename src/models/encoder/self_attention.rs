//! A layer's self-attention: the projections, the positions, and every head.

use std::ops::Range;

use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};
use rayon::prelude::*;
use rten_simd::SimdOp;
use serde::{Deserialize, Serialize};

use super::attention::{Head, Positions};
use super::balance::Balance;
use super::linear::{Linear, block_tokens};
use super::slab::Slab;
use super::weights::DenseWeights;

pub(super) struct AttentionPlan {
    /// Of the queries, the keys and the values.
    pub projections: [DenseWeights; 3],
    pub heads: usize,
    pub relative_embeddings: Option<Vec<f32>>,
    pub rotary_base: Option<f32>,
    /// How far to either side a token attends, if not everywhere.
    pub reach: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SelfAttention {
    balance: Balance,
    query: Linear,
    key: Linear,
    value: Linear,
    /// The [`Positions`] of each head in turn, as the bits of half floats.
    positions: Option<Slab>,
    /// The angle by which each pair of a head's columns turns from one token to the next.
    frequencies: Option<Vec<f32>>,
    reach: Option<usize>,
    pub width: usize,
    head_width: usize,
}

impl SelfAttention {
    pub(super) fn load(plan: &AttentionPlan, sample: &[f32]) -> anyhow::Result<Self> {
        let [query, key, value] = &plan.projections;
        let (width, head_width) = (query.bias.len(), query.bias.len() / plan.heads);
        let balance = Balance::of(sample, width);
        let frequencies = |base: f32| {
            (0..head_width / 2).map(|pair| base.powf(-2.0 * pair as f32 / head_width as f32)).collect()
        };
        let mut attention = Self {
            query: Linear::load(query, &balance)?,
            key: Linear::load(key, &balance)?,
            value: Linear::load(value, &balance)?,
            balance,
            positions: None,
            frequencies: plan.rotary_base.map(frequencies),
            reach: plan.reach,
            width,
            head_width,
        };
        if let Some(embeddings) = &plan.relative_embeddings {
            // They go through the same weights as tokens do, but are nothing like them.
            let balance = Balance::of(embeddings, width);
            let project =
                |part| Linear::load(part, &balance).map(|linear| linear.apply(&balance.quantise(embeddings)));
            let (queries, keys) = rayon::join(|| project(query), || project(key));
            let (queries, keys) = (queries?, keys?);
            let by_head: Vec<f32> = (0..plan.heads)
                .flat_map(|head| attention.columns_of(head, [&queries, &keys].into_iter()))
                .collect();
            let halve =
                |bits: &mut [u16]| bits.reinterpret_cast_mut::<f16>().convert_from_f32_slice(&by_head);
            attention.positions = Some(Slab::new(by_head.len(), halve)?.0);
        }
        Ok(attention)
    }

    pub(super) fn slabs(&mut self) -> impl Iterator<Item = &mut Slab> {
        let linears = [&mut self.query, &mut self.key, &mut self.value];
        linears.into_iter().map(|linear| &mut linear.groups).chain(&mut self.positions)
    }

    /// For each head, what the first `wanted` tokens read from all of them.
    pub(super) fn apply(&self, hidden: &[f32], wanted: usize, buckets: &[usize]) -> Vec<Vec<f32>> {
        let block_tokens = block_tokens(hidden.len() / self.width);
        let project = |(number, block): (usize, &[f32])| {
            let (first, mut input) = (number * block_tokens, self.balance.quantise(block));
            let (mut keys, values) = (self.key.apply(&input), self.value.apply(&input));
            input.tokens.truncate(wanted.saturating_sub(first));
            let mut queries = self.query.apply(&input);
            self.rotate(first, &mut queries, &mut keys);
            [queries, keys, values]
        };
        let projected: Vec<_> =
            hidden.par_chunks(block_tokens * self.width).enumerate().map(project).collect();
        let attend = |head| {
            let [queries, keys, values] =
                [0, 1, 2].map(|part| self.columns_of(head, projected.iter().map(|block| &block[part])));
            let relative = self.positions_of(head).map(|positions| (positions, buckets));
            Head { queries, keys, values, width: self.head_width, relative, reach: self.reach }.dispatch()
        };
        (0..self.width / self.head_width).into_par_iter().map(attend).collect()
    }

    /// Rotary positions, for a block that starts at the token `first`.
    fn rotate(&self, first: usize, queries: &mut [f32], keys: &mut [f32]) {
        let Some(frequencies) = &self.frequencies else { return };
        let mut queries = queries.chunks_exact_mut(self.width);
        for (position, key) in (first..).zip(keys.chunks_exact_mut(self.width)) {
            let (sines, cosines): (Vec<f32>, Vec<f32>) =
                frequencies.iter().map(|frequency| (position as f32 * frequency).sin_cos()).unzip();
            for head in
                queries.next().into_iter().chain([key]).flat_map(|row| row.chunks_exact_mut(self.head_width))
            {
                let (low, high) = head.split_at_mut(frequencies.len());
                for ((low, high), (sine, cosine)) in low.iter_mut().zip(high).zip(sines.iter().zip(&cosines))
                {
                    (*low, *high) = (*low * cosine - *high * sine, *high * cosine + *low * sine);
                }
            }
        }
    }

    fn positions_of(&self, head: usize) -> Option<Positions<'_>> {
        let all: &[f16] = self.positions.as_ref()?.items::<u16>().reinterpret_cast();
        let length = all.len() / self.width * self.head_width;
        let (queries, keys) = all[head * length..][..length].split_at(length / 2);
        Some(Positions { queries, keys })
    }

    pub(super) fn side_by_side(&self, heads: &[Vec<f32>], tokens: Range<usize>) -> Vec<f32> {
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
