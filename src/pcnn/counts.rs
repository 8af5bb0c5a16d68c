//! The firing counts that choose between coefficients (Qu et al. eq. 2 and 3).
//!
//! A neuron fires about 7 times in 200 steps, and its neighbours tend to fire with it. So neurons
//! are stepped in blocks of 4 × 4, and a block sleeps unless a pulse is in or beside it, or its
//! thresholds may have decayed far enough for one. On waking it catches up on the decay.

use bytemuck::cast;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wide::{f32x4, i8x16, i16x8, i32x4};

use crate::Result;
use crate::error::check_range;
use crate::raster::Plane;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct NetworkConstants {
    /// α_L, 0 to 10: how fast the linking input fades.
    pub link_decay: f32,
    /// β, 0 to 100: how strongly neighbours pull a neuron into firing.
    pub link_strength: f32,
    /// V_L, 0 to 100.
    pub link_gain: f32,
    /// The weight of a diagonal neighbour, 0 to 1. A side neighbour's is 1.
    pub corner_weight: f32,
    /// α_θ, 0 to 10: how fast a neuron recovers from firing.
    pub threshold_decay: f32,
    /// V_θ, 0 to 10 000: how much firing raises the threshold.
    pub threshold_gain: f32,
    /// N, 1 to 1000.
    pub steps: usize,
}

const MAX_STEPS: usize = 1000;

impl NetworkConstants {
    /// The constants that give the paper's figures.
    pub const REFERENCE: Self = Self {
        link_decay: 1.0,
        link_strength: 3.0,
        link_gain: 1.0,
        corner_weight: std::f32::consts::FRAC_1_SQRT_2,
        threshold_decay: 0.2,
        threshold_gain: 20.0,
        steps: 200,
    };

    /// The constants that the paper prints.
    #[allow(clippy::approx_constant, reason = "0.707 is as printed")]
    pub const PRINTED: Self =
        Self { link_decay: 0.06931, link_strength: 0.2, corner_weight: 0.707, ..Self::REFERENCE };

    pub fn validate(&self) -> Result<()> {
        check_range("linkDecay", self.link_decay, 0.0..=10.0)?;
        check_range("linkStrength", self.link_strength, 0.0..=100.0)?;
        check_range("linkGain", self.link_gain, 0.0..=100.0)?;
        check_range("cornerWeight", self.corner_weight, 0.0..=1.0)?;
        check_range("thresholdDecay", self.threshold_decay, 0.0..=10.0)?;
        check_range("thresholdGain", self.threshold_gain, 0.0..=10_000.0)?;
        check_range("steps", self.steps, 1..=MAX_STEPS)
    }
}

impl Default for NetworkConstants {
    fn default() -> Self {
        Self::REFERENCE
    }
}

/// How often each neuron fires. The stimulus is F of eq. 2, from 0 to 1.
pub fn firing_counts(stimulus: &Plane, constants: &NetworkConstants) -> Plane<u16> {
    let mut network = Network::new(stimulus, constants);
    for step in 1..=constants.steps.min(MAX_STEPS) {
        let awake = network.wake();
        network.fire(step, awake);
    }
    network.counts(stimulus.size())
}

/// Sixteen neurons, as four rows.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Block {
    stimulus: [f32x4; 4],
    /// β L.
    linking: [f32x4; 4],
    /// θ, with the rise from the last pulse added ahead of its decay.
    threshold: [f32x4; 4],
    counts: [i16x8; 2],
    /// The step that the state above belongs to.
    step: usize,
}

/// What six adjacent pulses, as the low bits of a byte, add to β L of the middle four neurons.
struct Inputs {
    from_next_row: [f32x4; 64],
    from_own_row: [f32x4; 64],
}

impl Inputs {
    fn new(constants: &NetworkConstants) -> Self {
        // The floor keeps L out of the subnormal numbers, which are slow on many processors.
        let table = |beside: f32, straight: f32, floor: f32| {
            std::array::from_fn(|pulses| {
                let fired = |bit: usize| (pulses >> bit & 1) as f32;
                let input = |x: usize| beside * (fired(x) + fired(x + 2)) + straight * fired(x + 1);
                f32x4::from_array(std::array::from_fn(|x| {
                    constants.link_strength * constants.link_gain * input(x) + floor
                }))
            })
        };
        Self { from_next_row: table(constants.corner_weight, 1.0, 0.0), from_own_row: table(1.0, 0.0, 1e-15) }
    }
}

/// Blocks are stored row by row inside a border of blocks that never wake.
struct Network {
    stride: usize,
    blocks: Vec<Block>,
    /// Each block's last pulses: a byte for each row, with the four neurons in bits 1 to 4.
    pulses: Vec<i32>,
    /// The same with the pulses to the left and right in bits 0 and 5.
    heard: Vec<i32>,
    /// Grows as the thresholds decay. Without a pulse nearby, a block cannot fire below 1.
    readiness: Vec<f32>,
    /// All ones for a block of the image, 0 for the border.
    inside: Vec<i32>,
    awake: Vec<u32>,
    inputs: Inputs,
    /// What L and θ keep over 0, 1, 2 … steps.
    kept: Box<[[f32; 2]; 1024]>,
    threshold_gain: f32,
}

impl Network {
    fn new(stimulus: &Plane, constants: &NetworkConstants) -> Self {
        let stride = (stimulus.width.div_ceil(4) + 1).next_multiple_of(4);
        let count = stride * (stimulus.height.div_ceil(4) + 2);
        let (mut blocks, mut inside) = (vec![Block::default(); count], vec![0; count]);
        for (y, row) in stimulus.rows().enumerate() {
            let first = (y / 4 + 1) * stride;
            let (fours, rest) = row.as_chunks::<4>();
            let last =
                (!rest.is_empty()).then(|| std::array::from_fn(|x| rest.get(x).copied().unwrap_or(0.0)));
            for (index, &four) in (first..).zip(fours.iter().chain(&last)) {
                blocks[index].stimulus[y % 4] = f32x4::from_array(four);
                inside[index] = -1;
            }
        }
        // A neuron without stimulus never fires. This threshold keeps 0 / 0 out of its readiness.
        for block in &mut blocks {
            block.threshold =
                block.stimulus.map(|row| row.simd_eq(f32x4::ZERO) & f32x4::splat(f32::INFINITY));
        }
        let kept = |decay: f32, steps: usize| (-f64::from(decay) * steps as f64).exp() as f32;
        let kept = std::array::from_fn(|steps| {
            [kept(constants.link_decay, steps).max(1e-15), kept(constants.threshold_decay, steps).max(1e-30)]
        });
        Self {
            stride,
            blocks,
            pulses: vec![0; count],
            heard: vec![0; count],
            readiness: vec![f32::INFINITY; count],
            inside,
            awake: vec![0; count],
            inputs: Inputs::new(constants),
            kept: Box::new(kept),
            threshold_gain: constants.threshold_gain,
        }
    }

    /// Lists the blocks that this step can change, and returns how many there are.
    #[inline(never)]
    fn wake(&mut self) -> usize {
        /// For each set of four flags, the positions of those that are set.
        const POSITIONS: [[i32; 4]; 16] = {
            let (mut table, mut entry) = ([[0; 4]; 16], 0);
            while entry < 64 {
                let (flags, bit) = (entry / 4, entry % 4);
                if flags >> bit & 1 == 1 {
                    table[flags][(flags & ((1 << bit) - 1)).count_ones() as usize] = bit as i32;
                }
                entry += 1;
            }
            table
        };
        fn fours(values: &[i32]) -> impl Iterator<Item = i32x4> {
            values.as_chunks().0.iter().map(|&four| i32x4::from_array(four))
        }

        let (stride, pulses) = (self.stride, &self.pulses);
        let beside = pulses.iter().zip(&pulses[1..]).zip(&pulses[2..]);
        for (heard, ((left, own), right)) in self.heard[1..].iter_mut().zip(beside) {
            *heard = own | (left >> 4 & 0x0101_0101) | (right << 4 & 0x2020_2020);
        }

        // Slightly fast, so that rounding never makes a block oversleep.
        let growth = f32x4::splat(1.00001 / self.kept[1][1]);
        let heard =
            fours(&self.heard).zip(fours(&self.heard[stride..])).zip(fours(&self.heard[2 * stride..]));
        let readiness = self.readiness[stride..].as_chunks_mut::<4>().0.iter_mut();
        let (mut first, mut count) = (i32x4::splat(stride as i32), 0);
        for ((((above, own), below), readiness), inside) in
            heard.zip(readiness).zip(fours(&self.inside[stride..]))
        {
            let grown = f32x4::from_array(*readiness) * growth;
            *readiness = grown.to_array();
            let reasons: i32x4 =
                own | above >> 24 | below << 24 | cast::<_, i32x4>(grown.simd_gt(f32x4::ONE));
            let flags = (reasons & inside).simd_eq(i32x4::ZERO).to_bitmask() as usize ^ 15;
            let indices: [u32; 4] = cast(first + i32x4::from_array(POSITIONS[flags & 15]));
            self.awake[count..count + 4].copy_from_slice(&indices);
            count += flags.count_ones() as usize;
            first += i32x4::splat(4);
        }
        count
    }

    /// Takes the first `awake` listed blocks to the step.
    #[inline(never)]
    fn fire(&mut self, step: usize, awake: usize) {
        let (inputs, kept) = (&self.inputs, &self.kept);
        let (stride, count) = (self.stride, self.blocks.len());
        let (pulses, readiness) = (&mut self.pulses[..count], &mut self.readiness[..count]);
        let heard: &[[u8; 4]] = bytemuck::cast_slice(&self.heard[..count]);
        let [link_kept, threshold_kept] = kept[1];
        let rise = f32x4::splat(self.threshold_gain / threshold_kept);
        // Left alone for k steps, a neuron fires if F + F β L dᵏ > θ qᵏ. Bounding dᵏ by d qᵏ⁻¹ if L
        // fades the faster, and else by d, gives a ratio that must pass qᵏ first.
        let fades_faster = link_kept <= threshold_kept;
        let outlasting = f32x4::splat(if fades_faster { 0.0 } else { link_kept });
        let fading = f32x4::splat(if fades_faster { link_kept / threshold_kept } else { 0.0 });

        for &index in &self.awake[..awake] {
            let index = index as usize;
            let block = &mut self.blocks[index];
            let [link_kept, threshold_kept] = kept[(step - block.step) % kept.len()].map(f32x4::splat);
            block.step = step;
            let own = &heard[index];
            let rows = [heard[index - stride][3], own[0], own[1], own[2], own[3], heard[index + stride][0]];
            let rows = rows.map(|pulses| usize::from(pulses) % 64);
            let from_next_row = rows.map(|pulses| inputs.from_next_row[pulses]);

            let mut fired = [f32x4::ZERO; 4];
            let mut ready = f32x4::ZERO;
            for y in 0..4 {
                let input = from_next_row[y] + from_next_row[y + 2] + inputs.from_own_row[rows[y + 1]];
                let linking = block.linking[y] * link_kept + input;
                let threshold = block.threshold[y] * threshold_kept;
                let (stimulus, pull) = (block.stimulus[y], block.stimulus[y] * linking);
                fired[y] = (stimulus + pull).simd_gt(threshold);
                block.linking[y] = linking;
                block.threshold[y] = threshold + (fired[y] & rise);
                ready = ready.fast_max((stimulus + pull * outlasting) / (threshold - pull * fading));
            }
            readiness[index] = ready.fast_reduce_max();

            let fired =
                [[fired[0], fired[1]], [fired[2], fired[3]]].map(|two| i16x8::from_i32x8_saturate(cast(two)));
            block.counts = [block.counts[0] - fired[0], block.counts[1] - fired[1]];
            let bits = i8x16::from_i16x16_saturate(cast(fired)).to_bitmask();
            let halves = (bits | bits << 8) & 0x00ff_00ff;
            pulses[index] = (((halves | halves << 4) & 0x0f0f_0f0f) << 1) as i32;
        }
    }

    fn counts(&self, (width, height): (usize, usize)) -> Plane<u16> {
        let mut data = Vec::with_capacity(width * height + 4 * self.stride);
        for y in 0..height {
            let blocks = &self.blocks[(y / 4 + 1) * self.stride..][..self.stride];
            data.extend(blocks.iter().flat_map(|block| cast::<_, [[u16; 4]; 4]>(block.counts)[y % 4]));
            data.truncate((y + 1) * width);
        }
        Plane::new(width, height, data)
    }
}
