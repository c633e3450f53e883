use super::*;

/// Weights at the very limit that [`Group`] allows, in both directions.
fn extreme_group(random: &mut fastrand::Rng) -> Group {
    let mut group = Group::default();
    for (output, half) in (0..PANEL_OUTPUTS).flat_map(|output| [(output, 0), (output, 2)]) {
        let sign = if random.bool() { 1 } else { -1 };
        for _ in 0..LARGEST_SUM {
            group.0[random.usize(..4)][output][half + random.usize(..2)] += sign;
        }
    }
    group
}

#[test]
fn every_kernel_of_this_processor_gives_the_exact_sums() {
    let mut random = fastrand::Rng::with_seed(1);
    let (length, panel_count) = (3, 7);
    let groups: Vec<Group> = (0..length * panel_count).map(|_| extreme_group(&mut random)).collect();
    let weight = |output: usize, input: usize| {
        let Group(steps) = &groups[output / PANEL_OUTPUTS * length + input / GROUP_INPUTS];
        i32::from(steps[input / 4 % 4][output % PANEL_OUTPUTS][input % 4])
    };
    let panel = |panel: usize| Panel {
        scales: [0.5; _],
        weight_sums: std::array::from_fn(|output| {
            (0..length * GROUP_INPUTS).map(|input| weight(panel * PANEL_OUTPUTS + output, input)).sum()
        }),
        bias: [7.0; _],
    };
    let panels: Vec<Panel> = (0..panel_count).map(panel).collect();
    for count in [1, 5, TILE_TOKENS, 2 * TILE_TOKENS + 2] {
        let tokens: Vec<_> = (0..count).map(|_| Token { scale: 2.0, zero: random.i32(0..256) }).collect();
        let mut inputs = vec![[u8::MAX; GROUP_INPUTS]; count * length];
        random.fill(inputs[length..].as_flattened_mut());
        let mut expected = Vec::new();
        for (token, inputs) in tokens.iter().zip(inputs.chunks(length)) {
            expected.extend((0..panel_count * PANEL_OUTPUTS).map(|output| {
                let inputs = inputs.as_flattened().iter().map(|&byte| i32::from(byte) - token.zero);
                inputs.enumerate().map(|(at, input)| input * weight(output, at)).sum::<i32>() as f32 + 7.0
            }));
        }
        for kernel in Kernel::available() {
            let mut outputs = vec![MaybeUninit::new([f32::NAN; PANEL_OUTPUTS]); count * panel_count];
            let (inputs, tokens, groups, panels) = (&inputs, &tokens, &groups, &panels);
            kernel.multiply(Product { inputs, tokens, groups, panels, outputs: &mut outputs });
            // SAFETY: they had values from the start.
            let outputs: Vec<f32> = outputs.iter().flat_map(|row| unsafe { row.assume_init() }).collect();
            assert_eq!(outputs, expected, "{} with {count} tokens", kernel.name);
        }
    }
}
