//! Multiplies u8 inputs by int8 weights, with the best instructions that the processor has.
//!
//! The sums are exact, so every kernel gives the same result. They are our own because of [`Group`],
//! which no general matrix library can assume.

#[cfg(target_arch = "aarch64")]
mod arm;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::mem::MaybeUninit;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// The outputs that are computed together.
pub(super) const PANEL_OUTPUTS: usize = 16;
pub(super) const GROUP_INPUTS: usize = 16;
/// A number of tokens that every kernel's tile divides.
pub(super) const TILE_TOKENS: usize = 12;
/// 255 times this fits 16 bits.
pub(super) const LARGEST_SUM: i32 = 128;

/// The weights of 16 inputs for 16 outputs, indexed by input / 4, output and input % 4.
///
/// AVX2 adds eight products in 16 bits before it widens them, which spares three in eight multiplications.
/// They are those of one output whose last index is 0 or 1, and likewise 2 or 3. Among each such eight,
/// neither the positive nor the negative weights may add up to more than [`LARGEST_SUM`].
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Group(pub [[[i8; 4]; PANEL_OUTPUTS]; 4]);

// SAFETY: it is 256 bytes with no padding, and any of them may have any value.
unsafe impl bytemuck::Zeroable for Group {}
unsafe impl bytemuck::Pod for Group {}

/// What turns a panel's sums into outputs.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Panel {
    pub scales: [f32; PANEL_OUTPUTS],
    pub weight_sums: [i32; PANEL_OUTPUTS],
    pub bias: [f32; PANEL_OUTPUTS],
}

/// A token's input is `scale × (byte - zero)`.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub scale: f32,
    pub zero: i32,
}

pub(super) struct Product<'a> {
    /// For each token, one for each of a panel's groups.
    pub inputs: &'a [Inputs],
    pub tokens: &'a [Token],
    /// Panel after panel.
    pub groups: &'a [Group],
    pub panels: &'a [Panel],
    /// For each token, one for each panel. Every kernel writes them all.
    pub outputs: &'a mut [MaybeUninit<[f32; PANEL_OUTPUTS]>],
}

pub(super) type Inputs = [u8; GROUP_INPUTS];
type Sums<const TOKENS: usize> = [[i32; PANEL_OUTPUTS]; TOKENS];

/// Made only for a processor that has the instructions which `run` needs.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    pub name: &'static str,
    run: unsafe fn(Product),
}

impl Kernel {
    pub(super) fn best() -> Self {
        static BEST: LazyLock<Kernel> = LazyLock::new(|| {
            let best = Kernel::available()[0];
            tracing::debug!("the models run on the {} kernel", best.name);
            best
        });
        *BEST
    }

    /// Fastest first.
    fn available() -> Vec<Self> {
        let mut kernels = Vec::new();
        #[cfg(target_arch = "x86_64")]
        kernels.extend(x86::available());
        #[cfg(target_arch = "aarch64")]
        kernels.extend(arm::available());
        kernels.push(Self { name: "portable", run: portable });
        kernels
    }

    pub(super) fn multiply(self, product: Product) {
        // SAFETY: `available` has checked the processor.
        unsafe { (self.run)(product) }
    }
}

/// Some tokens and some panels.
struct Tile<'a, const TOKENS: usize, const PANELS: usize = 1> {
    inputs: [&'a [Inputs]; TOKENS],
    groups: [&'a [Group]; PANELS],
    /// Weights that will be needed soon, to fetch `PANELS` cache lines of for each group. Never read.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    upcoming: *const [i8; 64],
}

impl Product<'_> {
    /// Does `PANELS` at a time from the `first`, and returns how far that got.
    /// Inlined, so that it is compiled with each kernel's instructions.
    #[inline(always)]
    fn by_tiles<const TOKENS: usize, const PANELS: usize>(
        &mut self,
        first: usize,
        several: impl Fn(Tile<TOKENS, PANELS>) -> [Sums<TOKENS>; PANELS],
        three: impl Fn(Tile<3, PANELS>) -> [Sums<3>; PANELS],
        one: impl Fn(Tile<1, PANELS>) -> [Sums<1>; PANELS],
    ) -> usize {
        let (tiled, length) = (self.tokens.len() / TOKENS * TOKENS, self.groups.len() / self.panels.len());
        let in_threes = self.tokens.len() - (self.tokens.len() - tiled) % 3;
        let end = self.panels.len() - (self.panels.len() - first) % PANELS;
        for panel in (first..end).step_by(PANELS) {
            for token in (0..tiled).step_by(TOKENS) {
                self.finish(token, panel, several(self.tile(token, panel, length)));
            }
            for token in (tiled..in_threes).step_by(3) {
                self.finish(token, panel, three(self.tile(token, panel, length)));
            }
            for token in in_threes..self.tokens.len() {
                self.finish(token, panel, one(self.tile(token, panel, length)));
            }
        }
        end
    }

    #[inline(always)]
    fn tile<const TOKENS: usize, const PANELS: usize>(
        &self,
        token: usize,
        panel: usize,
        length: usize,
    ) -> Tile<'_, TOKENS, PANELS> {
        let (mut inputs, mut groups) = ([&self.inputs[..0]; TOKENS], [&self.groups[..0]; PANELS]);
        for (token, inputs) in (token..).zip(&mut inputs) {
            *inputs = &self.inputs[token * length..][..length];
        }
        for (panel, groups) in (panel..).zip(&mut groups) {
            *groups = &self.groups[panel * length..][..length];
        }
        // A group is four cache lines, so four tiles fetch the whole of the next panels.
        let next_panels = groups[PANELS - 1].as_ptr_range().end.cast::<[i8; 64]>();
        Tile { inputs, groups, upcoming: next_panels.wrapping_add(token / TOKENS % 4 * PANELS * length) }
    }

    #[inline(always)]
    fn finish<const TOKENS: usize, const PANELS: usize>(
        &mut self,
        first_token: usize,
        first_panel: usize,
        sums: [Sums<TOKENS>; PANELS],
    ) {
        let (panels, tokens) = (&self.panels[first_panel..][..PANELS], &self.tokens[first_token..][..TOKENS]);
        for (row, &Token { scale, zero }) in tokens.iter().enumerate() {
            let outputs =
                &mut self.outputs[(first_token + row) * self.panels.len() + first_panel..][..PANELS];
            for ((Panel { scales, weight_sums, bias }, sums), outputs) in
                panels.iter().zip(&sums).zip(outputs)
            {
                let mut found = *bias;
                for at in 0..PANEL_OUTPUTS {
                    found[at] += (sums[row][at] - zero * weight_sums[at]) as f32 * (scales[at] * scale);
                }
                outputs.write(found);
            }
        }
    }
}

fn portable(mut product: Product) {
    product.by_tiles(
        0,
        |tile| [portable_tile::<4>(tile)],
        |tile| [portable_tile(tile)],
        |tile| [portable_tile(tile)],
    );
}

/// Shaped so that the compiler can use whatever vectors the target always has.
fn portable_tile<const TOKENS: usize>(tile: Tile<TOKENS>) -> Sums<TOKENS> {
    tile.inputs.map(|inputs| {
        let mut sums = [0; PANEL_OUTPUTS];
        for (inputs, Group(steps)) in inputs.iter().zip(tile.groups[0]) {
            let mut narrow = [[0i16; 4]; PANEL_OUTPUTS];
            for (inputs, weights) in inputs.as_chunks::<4>().0.iter().zip(steps) {
                for (narrow, weights) in narrow.iter_mut().zip(weights) {
                    for at in 0..4 {
                        narrow[at] += i16::from(inputs[at]) * i16::from(weights[at]);
                    }
                }
            }
            for (sum, [a, b, c, d]) in sums.iter_mut().zip(narrow) {
                *sum += i32::from(a + b) + i32::from(c + d);
            }
        }
        sums
    })
}
