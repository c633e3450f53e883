//! The encoder's arithmetic. Every matrix is row-major, with one row for each token.

use std::sync::LazyLock;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::prelude::*;
use rten_tensor::{Matrix, NdTensorView};
use rten_vecmath::{MinMax, Normalize, NormalizeOptions, Quantize, Sum, SumSquareSub};

use super::weights::Weights;

thread_local! {
    static INT8: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
    static FLOAT: GemmExecutor = GemmExecutor::new();
}

/// x86 without VNNI adds pairs of products in 16 bits, which only 7-bit weights can't overflow.
static LARGEST_WEIGHT: LazyLock<f32> =
    LazyLock::new(|| if INT8.with(GemmExecutor::may_saturate) { 63.0 } else { 127.0 });

/// A dense layer with int8 weights, scaled for each output, and u8 inputs, scaled for each token.
pub(super) struct Linear {
    packed: PackedBMatrix<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
    inputs: usize,
}

impl Linear {
    /// Loads the named layers as one, their outputs side by side.
    pub(super) fn load(
        weights: &Weights,
        names: &[String],
        inputs: usize,
        outputs_each: usize,
    ) -> anyhow::Result<Self> {
        let (mut quantised, mut scales, mut bias) = (Vec::new(), Vec::new(), Vec::new());
        for name in names {
            let table = weights.table(&format!("{name}.weight"), inputs)?;
            anyhow::ensure!(
                table.rows == outputs_each,
                "{name} has {} outputs, not {outputs_each}",
                table.rows
            );
            bias.extend(weights.vector(&format!("{name}.bias"), outputs_each)?);
            for output in 0..table.rows {
                let row = table.row(output);
                let (low, high) = MinMax::new(&row).dispatch();
                let scale = high.max(-low).max(f32::MIN_POSITIVE) / *LARGEST_WEIGHT;
                quantised.extend(row.iter().map(|weight| (weight / scale + 0.5f32.copysign(*weight)) as i8));
                scales.push(scale);
            }
        }
        let matrix = NdTensorView::from_data([scales.len(), inputs], quantised.as_slice());
        Ok(Self { packed: INT8.with(|gemm| gemm.prepack_b(matrix.transposed())), scales, bias, inputs })
    }

    pub(super) fn apply(&self, input: &[f32]) -> Vec<f32> {
        let tokens = input.len() / self.inputs;
        let mut quantised: Vec<u8> = Vec::with_capacity(input.len());
        let (mut token_scales, mut zero_points) = (Vec::with_capacity(tokens), Vec::with_capacity(tokens));
        for (row, slots) in
            input.chunks_exact(self.inputs).zip(quantised.spare_capacity_mut().chunks_exact_mut(self.inputs))
        {
            let (low, high) = MinMax::new(row).dispatch();
            let scale = ((high.max(0.0) - low.min(0.0)) / 255.0).max(f32::MIN_POSITIVE);
            let zero_point = (-low.min(0.0) / scale).round() as u8;
            Quantize::new(row, slots, scale.recip(), zero_point).dispatch();
            token_scales.push(scale);
            zero_points.push(zero_point);
        }
        // SAFETY: the loop wrote one whole row for each token.
        unsafe { quantised.set_len(tokens * self.inputs) };

        let size = tokens * self.scales.len();
        let mut buffer = Vec::with_capacity(size);
        let sums = INT8.with(|gemm| {
            gemm.gemm_uninit(
                &mut buffer.spare_capacity_mut()[..size],
                GemmInputA::Unpacked(NdTensorView::from_data([tokens, self.inputs], quantised.as_slice())),
                GemmInputB::Packed(&self.packed),
                GemmUninitOptions {
                    a_quant: Some(QuantParams { zero_point: &zero_points }),
                    ..Default::default()
                },
            )
        });
        let mut output = Vec::with_capacity(size);
        for (row, token_scale) in
            sums.expect("shapes were checked at load").chunks_exact(self.scales.len()).zip(token_scales)
        {
            let columns = row.iter().zip(&self.scales).zip(&self.bias);
            output.extend(columns.map(|((&sum, scale), bias)| sum as f32 * scale * token_scale + bias));
        }
        output
    }
}

/// A dense layer in full precision, for the heads, which are small and decide the result directly.
pub(super) struct FloatLinear {
    weights: Vec<f32>,
    bias: Vec<f32>,
}

impl FloatLinear {
    pub(super) fn load(weights: &Weights, name: &str, inputs: usize) -> anyhow::Result<Self> {
        let table = weights.table(&format!("{name}.weight"), inputs)?;
        Ok(Self { bias: weights.vector(&format!("{name}.bias"), table.rows)?, weights: table.to_vec() })
    }

    pub(super) fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub(super) fn apply(&self, input: &[f32]) -> Vec<f32> {
        let inputs = self.weights.len() / self.outputs();
        let weights = NdTensorView::from_data([self.outputs(), inputs], self.weights.as_slice());
        let mut output = multiply(
            NdTensorView::from_data([input.len() / inputs, inputs], input),
            weights.transposed(),
            1.0,
        );
        for row in output.chunks_exact_mut(self.outputs()) {
            add(row, &self.bias);
        }
        output
    }
}

pub(super) struct LayerNorm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub(super) fn load(weights: &Weights, parent: &str, width: usize, epsilon: f32) -> anyhow::Result<Self> {
        let vector = |part| weights.vector(&format!("{parent}.LayerNorm.{part}"), width);
        Ok(Self { scale: vector("weight")?, bias: vector("bias")?, epsilon })
    }

    pub(super) fn apply(&self, values: &mut [f32]) {
        for row in values.chunks_exact_mut(self.scale.len()) {
            let mean = Sum::new(row).dispatch() / row.len() as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

pub(super) fn add(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}

/// `factor × left × right`.
pub(super) fn multiply(left: Matrix, right: Matrix, factor: f32) -> Vec<f32> {
    let size = left.size(0) * right.size(1);
    let mut product = Vec::with_capacity(size);
    FLOAT.with(|gemm| {
        let options = GemmUninitOptions { alpha: factor, ..Default::default() };
        let slots = &mut product.spare_capacity_mut()[..size];
        gemm.gemm_uninit(slots, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)
            .expect("shapes were checked at load");
    });
    // SAFETY: a successful `gemm_uninit` has written every slot.
    unsafe { product.set_len(size) };
    product
}
