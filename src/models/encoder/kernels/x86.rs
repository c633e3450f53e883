//! The kernels for AVX-512 VNNI and AVX2.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::{transmute, transmute_copy};

use super::{Group, Inputs, Kernel, Product, Sums, Tile};

pub(super) fn available() -> impl Iterator<Item = Kernel> {
    let has_vnni = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni");
    let vnni = has_vnni.then_some(Kernel { name: "AVX-512 VNNI", run: vnni });
    vnni.into_iter().chain(is_x86_feature_detected!("avx2").then_some(Kernel { name: "AVX2", run: avx2 }))
}

#[target_feature(enable = "avx512f,avx512vnni")]
fn vnni(mut product: Product) {
    let done =
        product.by_tiles(0, |tile| vnni_tile::<6, 3>(tile), |tile| vnni_tile(tile), |tile| vnni_tile(tile));
    product.by_tiles(done, |tile| vnni_tile::<6, 1>(tile), |tile| vnni_tile(tile), |tile| vnni_tile(tile));
}

#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn vnni_tile<const TOKENS: usize, const PANELS: usize>(tile: Tile<TOKENS, PANELS>) -> [Sums<TOKENS>; PANELS] {
    let (mut sums, length) = ([[_mm512_setzero_si512(); TOKENS]; PANELS], tile.groups[0].len());
    assert!(tile.inputs.iter().all(|inputs| inputs.len() == length));
    assert!(tile.groups.iter().all(|groups| groups.len() == length));
    for at in 0..length {
        for step in 0..4 {
            if step < PANELS {
                _mm_prefetch::<_MM_HINT_T1>(tile.upcoming.wrapping_add(at * PANELS + step).cast());
            }
            // SAFETY: both types are 64 plain bytes.
            let weights =
                tile.groups.map(|groups| unsafe { transmute::<[[i8; 4]; 16], __m512i>(groups[at].0[step]) });
            for (token, inputs) in tile.inputs.iter().enumerate() {
                let inputs = _mm512_set1_epi32(four(&inputs[at], step));
                for (sums, weights) in sums.iter_mut().zip(weights) {
                    // SAFETY: it touches only the named registers. Given the intrinsic instead, the
                    // compiler loads far ahead and runs out of them.
                    unsafe {
                        asm!(
                            "vpdpbusd {}, {}, {}",
                            inout(zmm_reg) sums[token],
                            in(zmm_reg) inputs,
                            in(zmm_reg) weights,
                            options(nostack, preserves_flags),
                        );
                    }
                }
            }
        }
    }
    // SAFETY: both types are 64 plain bytes for each token and panel.
    unsafe { transmute_copy(&sums) }
}

#[target_feature(enable = "avx2")]
fn avx2(mut product: Product) {
    product.by_tiles(0, |tile| [avx2_tile::<6>(tile)], |tile| [avx2_tile(tile)], |tile| [avx2_tile(tile)]);
}

#[inline]
#[target_feature(enable = "avx2")]
fn avx2_tile<const TOKENS: usize>(tile: Tile<TOKENS>) -> Sums<TOKENS> {
    let mut sums = [[_mm256_setzero_si256(); 2]; TOKENS];
    assert!(tile.inputs.iter().all(|inputs| inputs.len() == tile.groups[0].len()));
    for (at, Group(steps)) in tile.groups[0].iter().enumerate() {
        _mm_prefetch::<_MM_HINT_T1>(tile.upcoming.wrapping_add(at).cast());
        let mut narrow = [[_mm256_setzero_si256(); 2]; TOKENS];
        for (step, weights) in steps.iter().enumerate() {
            // SAFETY: both types are 64 plain bytes.
            let weights = unsafe { transmute::<[[i8; 4]; 16], [__m256i; 2]>(*weights) };
            for (narrow, inputs) in narrow.iter_mut().zip(&tile.inputs) {
                let inputs = _mm256_set1_epi32(four(&inputs[at], step));
                for half in 0..2 {
                    narrow[half] =
                        in_order(_mm256_add_epi16(narrow[half], _mm256_maddubs_epi16(inputs, weights[half])));
                }
            }
        }
        for (sum, narrow) in sums.as_flattened_mut().iter_mut().zip(narrow.as_flattened()) {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(*narrow, _mm256_set1_epi16(1)));
        }
        if TOKENS > 3 {
            // The narrow sums need every register, so these are kept in memory.
            std::hint::black_box(&mut sums);
        }
    }
    // SAFETY: both types are 64 plain bytes for each token.
    unsafe { transmute_copy(&sums) }
}

/// Left free, the compiler regroups the sums and runs out of registers.
#[inline]
#[target_feature(enable = "avx2")]
fn in_order(mut value: __m256i) -> __m256i {
    // SAFETY: it holds no instruction.
    unsafe { asm!("/* {} */", inout(ymm_reg) value, options(nostack, preserves_flags)) };
    value
}

#[inline(always)]
fn four(inputs: &Inputs, step: usize) -> i32 {
    i32::from_le_bytes(inputs.as_chunks().0[step])
}
