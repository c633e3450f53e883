//! Self-attention, with DeBERTa's relative positions where the model has them.

use std::ops::Range;

use rten_simd::SimdOp;
use rten_tensor::{Matrix, NdTensorView};
use rten_vecmath::Softmax;

use super::ops::{Linear, multiply};

pub(super) struct Attention {
    /// Queries, keys and values, side by side.
    projection: Linear,
    heads: usize,
    width: usize,
    /// The relative position embeddings, projected like tokens.
    positions: Option<Vec<f32>>,
}

#[derive(Clone, Copy)]
enum Part {
    Queries,
    Keys,
    Values,
}

impl Attention {
    pub(super) fn new(
        projection: Linear,
        heads: usize,
        width: usize,
        relative_embeddings: Option<&[f32]>,
    ) -> Self {
        let positions = relative_embeddings.map(|embeddings| projection.apply(embeddings));
        Self { projection, heads, width, positions }
    }

    /// What the first `wanted` tokens read from all of them. `buckets` comes from [`relative_buckets`].
    pub(super) fn apply(&self, hidden: &[f32], wanted: usize, buckets: &[usize]) -> Vec<f32> {
        let tokens = hidden.len() / self.width;
        let head_width = self.width / self.heads;
        let terms = if self.positions.is_some() { 3 } else { 1 };
        let factor = ((head_width * terms) as f32).sqrt().recip();
        let projected = self.projection.apply(hidden);
        let mut context = vec![0.0; wanted * self.width];
        for head in 0..self.heads {
            let queries = self.view(&projected, 0..wanted, Part::Queries, head);
            let keys = self.view(&projected, 0..tokens, Part::Keys, head);
            let mut scores = multiply(queries, keys.transposed(), factor);
            if let Some(positions) = &self.positions {
                let used = buckets[0]..buckets[tokens + wanted - 2] + 1;
                let by_query = multiply(
                    queries,
                    self.view(positions, used.clone(), Part::Keys, head).transposed(),
                    factor,
                );
                let by_key = multiply(
                    keys,
                    self.view(positions, used.clone(), Part::Queries, head).transposed(),
                    factor,
                );
                for (query, (row, own)) in
                    scores.chunks_exact_mut(tokens).zip(by_query.chunks_exact(used.len())).enumerate()
                {
                    let offsets =
                        buckets[query..query + tokens].iter().rev().map(|bucket| bucket - used.start);
                    for ((score, other), offset) in
                        row.iter_mut().zip(by_key.chunks_exact(used.len())).zip(offsets)
                    {
                        *score += own[offset] + other[offset];
                    }
                }
            }
            for row in scores.chunks_exact_mut(tokens) {
                Softmax::new_mut(row).dispatch();
            }
            let weights = NdTensorView::from_data([wanted, tokens], scores.as_slice());
            let read = multiply(weights, self.view(&projected, 0..tokens, Part::Values, head), 1.0);
            for (row, values) in context.chunks_exact_mut(self.width).zip(read.chunks_exact(head_width)) {
                row[head * head_width..][..head_width].copy_from_slice(values);
            }
        }
        context
    }

    fn view<'a>(&self, projected: &'a [f32], rows: Range<usize>, part: Part, head: usize) -> Matrix<'a> {
        let (stride, head_width) = (3 * self.width, self.width / self.heads);
        let start = rows.start * stride + part as usize * self.width + head * head_width;
        NdTensorView::from_slice_with_strides([rows.len(), head_width], &projected[start..], [stride, 1])
            .expect("shapes were checked at load")
    }
}

/// The row of the relative embeddings for each distance from key to query, from `1 - tokens` up.
/// Near distances have a row each, and far ones share rows on a log scale.
pub(super) fn relative_buckets(tokens: usize, span: usize, longest: usize) -> Vec<usize> {
    let exact = (span / 2) as f32;
    let bucket = |distance: f32| {
        if span >= longest || distance.abs() <= exact {
            return distance;
        }
        let share = (distance.abs() / exact).ln() / ((longest - 1) as f32 / exact).ln();
        ((share * (exact - 1.0)).ceil() + exact).copysign(distance)
    };
    let distances = 1 - tokens as i32..tokens as i32;
    distances.map(|distance| ((bucket(distance as f32) + span as f32) as usize).min(2 * span - 1)).collect()
}
