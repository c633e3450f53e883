//! Arithmetic on whole vectors. `rten_vecmath` has most of it, but pays for every last bit,
//! where our results are about to be rounded to eight.

use rten_simd::ops::{BitOps, FloatOps, IntOps, NarrowSaturate, NumOps};
use rten_simd::{Isa, Simd, SimdOp, SimdUnaryOp};

use super::kernels::Token;

/// Writes `(value - usual) × factor` for each value.
pub(super) struct Balanced<'a> {
    pub values: &'a [f32],
    pub usual: &'a [f32],
    pub factors: &'a [f32],
    pub result: &'a mut [f32],
}

impl SimdOp for Balanced<'_> {
    /// The lowest and the highest of the results and zero.
    type Output = (f32, f32);

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> (f32, f32) {
        let (ops, Self { values, usual, factors, result }) = (isa.f32(), self);
        let (mut low, mut high) = (ops.zero(), ops.zero());
        let inputs = values.chunks_exact(ops.len()).zip(usual.chunks_exact(ops.len()));
        let outputs = factors.chunks_exact(ops.len()).zip(result.chunks_exact_mut(ops.len()));
        for ((values, usual), (factors, result)) in inputs.zip(outputs) {
            let balanced = ops.mul(ops.sub(ops.load(values), ops.load(usual)), ops.load(factors));
            (low, high) = (ops.min(low, balanced), ops.max(high, balanced));
            ops.store(balanced, result);
        }
        let whole = values.len() / ops.len() * ops.len();
        for at in whole..values.len() {
            result[at] = (values[at] - usual[at]) * factors[at];
        }
        let rest = result[whole..].iter().copied();
        (
            low.to_array().into_iter().chain(rest.clone()).fold(0.0, |a, b| if b < a { b } else { a }),
            high.to_array().into_iter().chain(rest).fold(0.0, |a, b| if b > a { b } else { a }),
        )
    }
}

/// Writes the nearest byte for each value.
pub(super) struct Quantise<'a> {
    pub values: &'a [f32],
    pub token: Token,
    pub bytes: &'a mut [u8],
}

impl SimdOp for Quantise<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, inverse, zero) = (isa.f32(), self.token.scale.recip(), self.token.zero as f32);
        let whole = self.values.len() / isa.u8().len() * isa.u8().len();
        for (values, bytes) in
            self.values.chunks_exact(isa.u8().len()).zip(self.bytes.chunks_exact_mut(isa.u8().len()))
        {
            let mut rounded = [isa.i32().zero(); 4];
            for (rounded, values) in rounded.iter_mut().zip(values.chunks_exact(ops.len())) {
                *rounded =
                    ops.to_int_round(ops.mul_add(ops.load(values), ops.splat(inverse), ops.splat(zero)));
            }
            let [a, b, c, d] = rounded;
            let (low, high) = (isa.i32().narrow_saturate(a, b), isa.i32().narrow_saturate(c, d));
            isa.u8().store(isa.i16().narrow_saturate(low, high), bytes);
        }
        for (value, byte) in self.values[whole..].iter().zip(&mut self.bytes[whole..]) {
            *byte = (value * inverse + zero + 0.5) as u8;
        }
    }
}

/// Two to the power of each lane, which must be from -126 to 0, to about five digits.
#[inline(always)]
pub(super) fn power_of_two<I: Isa>(isa: I, exponent: I::F32) -> I::F32 {
    const FRACTION: [f32; 5] = [1.0, 0.693_124_2, 0.240_240_99, 0.055_906_482, 0.009_582_875];
    // Adding it leaves the nearest whole number in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let (ops, integers) = (isa.f32(), isa.i32());
    let whole = ops.add(exponent, ops.splat(ROUNDER));
    let of_fraction = polynomial(isa, ops.sub(exponent, ops.sub(whole, ops.splat(ROUNDER))), FRACTION);
    integers
        .add(of_fraction.reinterpret_cast(), integers.shift_left::<23>(whole.reinterpret_cast()))
        .reinterpret_cast()
}

/// `x` times the normal distribution's share below `x`, to about four decimals.
pub(super) struct Gelu;

impl SimdUnaryOp<f32> for Gelu {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        const LIMIT: f32 = 4.0;
        /// A minimax fit in `x²` of `(share - 0.5) / x`, up to the limit.
        const SHARE: [f32; 8] = [
            0.398_332,
            -0.065_301_955,
            0.009_170_053,
            -9.164_243e-4,
            6.201_846e-5,
            -2.657_743_2e-6,
            6.406_356e-8,
            -6.510_486e-10,
        ];
        let ops = isa.f32();
        let floored = ops.max(x, ops.splat(-LIMIT));
        let near = ops.min(floored, ops.splat(LIMIT));
        ops.mul(floored, ops.mul_add(near, polynomial(isa, ops.mul(near, near), SHARE), ops.splat(0.5)))
    }
}

#[inline(always)]
fn polynomial<I: Isa, const TERMS: usize>(isa: I, x: I::F32, lowest_first: [f32; TERMS]) -> I::F32 {
    let ops = isa.f32();
    let mut sum = ops.splat(lowest_first[TERMS - 1]);
    for &coefficient in lowest_first[..TERMS - 1].iter().rev() {
        sum = ops.mul_add(sum, x, ops.splat(coefficient));
    }
    sum
}

#[cfg(test)]
mod tests {
    use rten_simd::isa::GenericIsa;

    use super::*;

    #[test]
    fn the_approximations_are_as_near_as_they_say() {
        for x in (-3000..3000).map(|step| step as f32 / 100.0) {
            let exact = rten_vecmath::Gelu {}.scalar_eval(x);
            assert!((Gelu.scalar_eval(x) - exact).abs() < 2e-4, "{x}");
            let isa = GenericIsa::new();
            let power = power_of_two(isa, isa.f32().splat(-x.abs())).to_array()[0];
            assert!((power / (-x.abs()).exp2() - 1.0).abs() < 1e-5, "{x}");
        }
    }

    #[test]
    fn bytes_are_the_same_with_and_without_vectors() {
        let values: Vec<f32> = (0..259).map(|step| step as f32 * 0.5 - 10.1).collect();
        let (token, mut with, mut without) = (Token { scale: 0.5, zero: 19 }, [0; 259], [0; 259]);
        Quantise { values: &values, token, bytes: &mut with }.dispatch();
        Quantise { values: &values, token, bytes: &mut without }.eval(GenericIsa::new());
        let expected = std::array::from_fn(|step| step.saturating_sub(1).min(255) as u8);
        assert_eq!((with, without), (expected, expected));
    }
}
