//! The kernel for Arm's dot product instructions.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::mem::transmute;

use super::{Group, Kernel, Product, Sums, Tile, Token};

pub(super) fn available() -> Option<Kernel> {
    is_aarch64_feature_detected!("dotprod").then_some(Kernel { name: "NEON dot product", run: dot_product })
}

/// The instruction takes signed inputs, so they and their zero are lowered by 128.
#[target_feature(enable = "dotprod")]
fn dot_product(product: Product) {
    let tokens: Vec<_> =
        product.tokens.iter().map(|&token| Token { zero: token.zero - 128, ..token }).collect();
    Product { tokens: &tokens, ..product }.by_tiles(
        0,
        |tile| [sums::<4>(tile)],
        |tile| [sums(tile)],
        |tile| [sums(tile)],
    );
}

#[inline]
#[target_feature(enable = "dotprod")]
fn sums<const TOKENS: usize>(tile: Tile<TOKENS>) -> Sums<TOKENS> {
    let mut sums = [[vdupq_n_s32(0); 4]; TOKENS];
    for (at, Group(steps)) in tile.groups[0].iter().enumerate() {
        // SAFETY: both types are 16 plain bytes.
        let inputs = tile.inputs.map(|inputs| unsafe { transmute::<[u8; 16], uint8x16_t>(inputs[at]) });
        let inputs = inputs.map(|inputs| veorq_u8(inputs, vdupq_n_u8(128)));
        add_step::<0, TOKENS>(&mut sums, &steps[0], &inputs);
        add_step::<1, TOKENS>(&mut sums, &steps[1], &inputs);
        add_step::<2, TOKENS>(&mut sums, &steps[2], &inputs);
        add_step::<3, TOKENS>(&mut sums, &steps[3], &inputs);
    }
    // SAFETY: both types are 64 plain bytes.
    sums.map(|sum| unsafe { transmute::<[int32x4_t; 4], [i32; 16]>(sum) })
}

#[inline]
#[target_feature(enable = "dotprod")]
fn add_step<const STEP: usize, const TOKENS: usize>(
    sums: &mut [[int32x4_t; 4]; TOKENS],
    weights: &[[i8; 4]; 16],
    inputs: &[uint8x16_t; TOKENS],
) {
    // SAFETY: both types are 64 plain bytes.
    let weights = unsafe { transmute::<[[i8; 4]; 16], [int8x16_t; 4]>(*weights) };
    for (sums, &inputs) in sums.iter_mut().zip(inputs) {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            // SAFETY: it touches only the named registers. Stable Rust has no intrinsic for it.
            unsafe {
                asm!(
                    "sdot {sum:v}.4s, {weights:v}.16b, {inputs:v}.4b[{step}]",
                    sum = inout(vreg) *sum,
                    weights = in(vreg) weights,
                    inputs = in(vreg) inputs,
                    step = const STEP,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
        }
    }
}
